#include "service/live/keeper.h"

#include <algorithm>
#include <utility>

#include "absl/log/check.h"
#include "absl/log/log.h"
#include "base/status_macros.h"
#include "service/live/notable.h"
#include "service/referee/match.h"
#include "service/referee/referee.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

Event Creation(GameSetup setup, std::string_view request_id, absl::Time now) {
  return {now, std::nullopt, std::string(request_id),
          event::Created{std::make_shared<const GameSetup>(std::move(setup))}};
}

// For a create that found its id taken: OK if it is a retry.
absl::Status CheckRepeatedCreate(const GameLog& log, const Event& creation) {
  const GameSetup& wanted = *std::get<event::Created>(creation.change).setup;
  const GameSetup& found = *log.state().setup;
  if (log.FindRequest("", creation.request_id) != 1) {
    return wanted.round ? Refuse(reason::kMatchExists, "there is a match ",
                                 wanted.round->match_id, " already")
                        : Refuse(reason::kGameExists, "there is a game ",
                                 wanted.game_id, " already");
  }
  const auto rounds = [](const GameSetup& o) {
    return o.round ? std::pair(o.round->rounds, o.round->openings)
                   : std::pair(0, std::vector<Cells>());
  };
  if (wanted.settings == found.settings && rounds(wanted) == rounds(found)) {
    return absl::OkStatus();
  }
  return Refuse(reason::kRequestIdReused,
                "this request_id was used with other settings");
}

bool IsForCaller(const Caller& caller, const GameState& state) {
  return !caller.grant || IsFor(*caller.grant, *state.setup);
}

// What a command comes to: a new event, or the version of the one it repeats.
using Verdict = std::variant<Event, int64_t>;

absl::StatusOr<Verdict> Judge(const GameLog& log, const Command& command,
                              const Caller& caller, Moment moment,
                              int64_t max_events) {
  const GameState& state = log.state();
  const auto* move = std::get_if<action::Move>(&command.action);
  if (move != nullptr && !move->row && !state.settings().rules.gravity) {
    return InvalidField("row", "is required in a game without gravity");
  }
  // Look for a repeat before checking the turn: if the first attempt landed, it
  // is now the opponent's move and the retry would be refused.
  const int64_t earlier =
      log.FindRequest(command.player_id, command.request_id);
  // A token that has left may still learn that its leaving went through.
  if (caller.grant && (earlier == 0 || !std::holds_alternative<action::Leave>(
                                           command.action))) {
    RETURN_IF_ERROR(CheckNotDeparted(*caller.grant, state));
  }
  if (earlier == 0) return Decide(state, command, moment, max_events);
  if (Repeats(command.action, log.EventAt(earlier))) return earlier;
  return Refuse(reason::kRequestIdReused,
                "this request_id was used for another action, at version ",
                earlier);
}

}  // namespace

GameKeeper::GameKeeper(Store& store, Uptime& uptime, const Limits& limits)
    : store_(store),
      uptime_(uptime),
      max_events_(limits.max_events_per_game),
      writes_(limits.max_queued_writes),
      registry_(limits.max_loaded_games),
      pages_(store) {}

Task<absl::StatusOr<GameKeeper::Written>> GameKeeper::Create(
    GameSetup setup, std::string_view request_id, const Caller& caller) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  LockedGame game = co_await registry_.Lock(setup.game_id);
  const Event creation = Creation(std::move(setup), request_id, uptime_.Now());
  do {
    if (caller.gone) co_return CallerGone();
    if (!game.loaded()) {
      game.loaded().emplace(creation);
      CO_ASSIGN_OR_RETURN(
          const bool stored,
          co_await Commit(game, creation, absl::ZeroDuration()));
      if (stored) co_return Written{std::move(game), 1, false};
    }
    if (!game.loaded() || !IsCurrent(game)) {
      const absl::Status loaded = co_await Load(game, caller);
      if (!loaded.ok() && !absl::IsNotFound(loaded)) co_return loaded;
    }
  } while (!game.loaded());
  CO_RETURN_IF_ERROR(WithVersion(CheckRepeatedCreate(game.log(), creation),
                                 game.state().version));
  CO_RETURN_IF_ERROR(co_await Confirm());
  co_return Written{std::move(game), 1, true};
}

Task<absl::StatusOr<GameKeeper::Written>> GameKeeper::Write(
    std::string_view game_id, const Command& command, const Caller& caller) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  const Uptime::Arrival arrival(uptime_);
  LockedGame game = co_await registry_.Lock(game_id);
  while (true) {
    CO_ASSIGN_OR_RETURN(const Moment moment,
                        co_await Settle(game, arrival.time(), caller));
    CO_ASSIGN_OR_RETURN(const std::optional<Done> done,
                        co_await Execute(game, command, moment, caller));
    if (done) co_return Written{std::move(game), done->version, done->repeated};
  }
}

Task<absl::Status> GameKeeper::Attend(std::string game_id) {
  const Caller server;
  const absl::Time arrival = uptime_.Now();
  LockedGame game = co_await registry_.Lock(game_id);
  while (true) {
    CO_ASSIGN_OR_RETURN(const Moment moment,
                        co_await Settle(game, arrival, server));
    if (std::optional<Event> later = Postponement(game.state(), moment)) {
      CO_RETURN_IF_ERROR((co_await Record(game, *later, moment)).status());
    } else if (IsCurrent(game)) {
      break;
    } else {
      CO_RETURN_IF_ERROR(co_await Load(game, server));
    }
  }
  Announce(game.state(), /*on_duty=*/true);
  co_return absl::OkStatus();
}

// Records what was overdue at `arrival`, and returns the moment to judge at.
Task<absl::StatusOr<Moment>> GameKeeper::Settle(LockedGame& game,
                                                absl::Time arrival,
                                                const Caller& caller) {
  while (true) {
    CO_RETURN_IF_ERROR(co_await Open(game, caller, Freshness::kCached));
    const GameState& state = game.state();
    if (!state.Deadline())
      co_return Moment{std::max(uptime_.Now(), state.update_time)};
    CO_ASSIGN_OR_RETURN(const Moment moment,
                        co_await uptime_.MomentFor(state, arrival, caller));
    std::optional<Event> overdue = Overdue(state, moment);
    if (!overdue) co_return moment;
    CO_RETURN_IF_ERROR((co_await Record(game, *overdue, moment)).status());
  }
}

// Unset if the copy in memory was behind the store: settle it, and ask again.
Task<absl::StatusOr<std::optional<GameKeeper::Done>>> GameKeeper::Execute(
    LockedGame& game, const Command& command, Moment moment,
    const Caller& caller) {
  const int64_t version = game.state().version;
  absl::StatusOr<Verdict> verdict =
      Judge(game.log(), command, caller, moment, max_events_);
  if (verdict.ok() && std::holds_alternative<Event>(*verdict)) {
    CO_ASSIGN_OR_RETURN(
        const bool stored,
        co_await Record(game, std::get<Event>(*verdict), moment));
    if (!stored) co_return std::nullopt;
    co_return Done{version + 1, /*repeated=*/false};
  }
  // The store checks what a stale copy accepts, but not what it refuses.
  if (!IsCurrent(game)) {
    CO_RETURN_IF_ERROR(co_await Load(game, caller));
    co_return std::nullopt;
  }
  if (!verdict.ok()) co_return WithVersion(verdict.status(), version);
  CO_RETURN_IF_ERROR(co_await Confirm());
  co_return Done{std::get<int64_t>(*verdict), /*repeated=*/true};
}

Task<absl::StatusOr<LockedGame>> GameKeeper::Read(std::string_view game_id,
                                                  const Caller& caller,
                                                  Freshness freshness) {
  LockedGame game = co_await registry_.Lock(game_id);
  CO_RETURN_IF_ERROR(co_await Open(game, caller, freshness));
  if (caller.grant)
    CO_RETURN_IF_ERROR(CheckNotDeparted(*caller.grant, game.state()));
  co_return game;
}

Task<absl::StatusOr<LockedGame>> GameKeeper::ReadMatch(
    std::string_view match_id, const Caller& caller) {
  const absl::StatusOr<int> rounds = co_await store_.Count(RoundsOf(match_id));
  if (!rounds.ok()) co_return StoreFailure(rounds.status());
  for (int number = *rounds;; ++number) {
    auto round = co_await Read(RoundId(match_id, number), caller);
    if (absl::IsNotFound(round.status())) {
      co_return caller.grant ? TokensGameDeleted() : MatchNotFound(match_id);
    }
    if (!round.ok() || !HasNextRound(round->state())) co_return round;
  }
}

Task<absl::StatusOr<std::vector<std::string>>> GameKeeper::Holders(
    std::span<const std::string> claims) {
  auto holders = co_await store_.Holders(claims);
  if (!holders.ok()) co_return StoreFailure(holders.status());
  co_return holders;
}

Task<absl::StatusOr<bool>> GameKeeper::Delete(Deletion deletion) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  const auto deleted = co_await store_.Delete(deletion);
  if (!deleted.ok()) co_return StoreFailure(deleted.status());
  if (deleted->empty()) CO_RETURN_IF_ERROR(co_await Confirm());
  for (const std::string& game_id : *deleted) {
    LogDeletion(game_id, /*expired=*/deletion.cutoff != absl::InfiniteFuture());
    LockedGame game = co_await registry_.Lock(game_id);
    game.loaded().reset();
    for (GameListener* listener : listeners_) listener->OnDeleted(game_id);
  }
  co_return !deleted->empty();
}

Task<absl::StatusOr<bool>> GameKeeper::Revoke(Revoking revoking) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  const auto revoked = co_await store_.Revoke(revoking);
  if (!revoked.ok()) co_return StoreFailure(revoked.status());
  if (revoked->empty())
    (co_await registry_.Lock(revoking.guard.game_id)).loaded().reset();
  for (const std::string& game_id : *revoked) {
    LockedGame game = co_await registry_.Lock(game_id);
    game.loaded().reset();
    for (GameListener* listener : listeners_) listener->OnRevoked(game_id);
  }
  co_return !revoked->empty();
}

// Has the game in memory, for a caller who is still there and may see it.
Task<absl::Status> GameKeeper::Open(LockedGame& game, const Caller& caller,
                                    Freshness freshness) {
  if (caller.gone) co_return CallerGone();
  const bool will_do =
      game.loaded() && (IsCurrent(game) || (freshness == Freshness::kCached &&
                                            IsForCaller(caller, game.state())));
  if (!will_do) CO_RETURN_IF_ERROR(co_await Load(game, caller));
  if (!caller.grant) co_return absl::OkStatus();
  if (!IsForCaller(caller, game.state()))
    co_return WithVersion(TokensGameDeleted(), game.state().version);
  co_return CheckNotRevoked(*caller.grant, game.log().revocations());
}

Task<absl::Status> GameKeeper::Load(LockedGame& game, const Caller& caller) {
  std::optional<GameLog>& log = game.loaded();
  const int64_t arrivals = game.arrivals();
  const LogEnd known = log ? log->log_end() : LogEnd();
  const absl::StatusOr<StoredGame> stored =
      co_await store_.Load(game.id(), known);
  if (absl::IsNotFound(stored.status())) {
    log.reset();
    // A match's token may simply be ahead of the rounds.
    const bool had_it = caller.grant && !caller.grant->for_match;
    co_return had_it ? TokensGameDeleted() : GameNotFound(game.id());
  }
  if (!stored.ok()) co_return StoreFailure(stored.status());

  absl::Status replayed;
  if (log && known.uid == stored->log_end.uid) {
    replayed = log->CatchUp(*stored);
  } else if (absl::StatusOr<GameLog> whole = GameLog::Replay(*stored);
             whole.ok()) {
    log.emplace(*std::move(whole));
  } else {
    replayed = whole.status();
  }
  if (!replayed.ok()) {
    log.reset();
    LOG_EVERY_N_SEC(ERROR, 10) << replayed.message();
    co_return StoreFailure(replayed);
  }
  game.MarkCurrentFor(arrivals);
  if (known != stored->log_end) Announce(log->state(), /*on_duty=*/false);
  co_return absl::OkStatus();
}

Task<absl::StatusOr<bool>> GameKeeper::Record(LockedGame& game,
                                              const Event& event,
                                              Moment moment) {
  CHECK(game.loaded()->Append(event));
  return Commit(game, event, moment.given_back);
}

// Stores `event`, the log's last. Unless that succeeds the copy in memory is
// dropped, before anyone has seen it. False means that another write won.
Task<absl::StatusOr<bool>> GameKeeper::Commit(LockedGame& game,
                                              const Event& event,
                                              absl::Duration given_back) {
  const GameState& state = game.state();
  const int64_t arrivals = game.arrivals();
  const tictactoe::Write write =
      game.log().WriteFor(state.version, uptime_.id());
  // A match's next round is stored with the end of the last, or not at all.
  std::unique_ptr<GameLog> next;
  std::unique_ptr<tictactoe::Write> sequel;
  if (HasNextRound(state)) {
    next = std::make_unique<GameLog>(
        Creation(NextRound(state, NewUid()), "", state.update_time));
    sequel =
        std::make_unique<tictactoe::Write>(next->WriteFor(1, uptime_.id()));
  }
  const absl::Status stored = co_await store_.Append(write, sequel.get());
  if (!stored.ok()) {
    game.loaded().reset();
    if (absl::IsAborted(stored) && !write.claims.empty()) co_return stored;
    if (absl::IsAborted(stored)) co_return false;
    if (absl::IsFailedPrecondition(stored)) {
      uptime_.FoundLocked(write.uid);
    } else if (write.bot_host || (sequel != nullptr && sequel->bot_host)) {
      // It may be stored after all, with a turn of which no listener has heard.
      uptime_.ChangeId();
    }
    co_return StoreFailure(stored);
  }
  game.MarkCurrentFor(arrivals);
  LogIfNotable(event, state, given_back);
  Announce(state, /*on_duty=*/true);
  if (next != nullptr) Announce(next->state(), /*on_duty=*/true);
  co_return true;
}

Task<absl::Status> GameKeeper::Confirm() {
  const absl::Status confirmed = co_await store_.Confirm();
  co_return confirmed.ok() ? confirmed : StoreFailure(confirmed);
}

absl::Status GameKeeper::QueueFull() const {
  return LimitReached(writes_.limit(), "writes are queued",
                      "max_queued_writes");
}

void GameKeeper::Announce(const GameState& state, bool on_duty) {
  for (GameListener* listener : listeners_) listener->OnState(state, on_duty);
}

absl::Status CheckVersionReached(const GameState& state, int64_t version) {
  if (version <= state.version) return absl::OkStatus();
  return WithVersion(Refuse(reason::kVersionNotReached,
                            "the game is at version ", state.version),
                     state.version);
}

}  // namespace tictactoe
