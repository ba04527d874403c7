#include "service/live/keeper.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/log/check.h"
#include "base/status_macros.h"
#include "service/live/judge.h"
#include "service/live/log/claims.h"
#include "service/live/operator_log.h"
#include "service/referee/match.h"
#include "service/referee/referee.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

Event Creation(GameSetup setup, std::string_view request_id, absl::Time now) {
  return {now, std::nullopt, std::string(request_id),
          event::Created{std::make_shared<const GameSetup>(std::move(setup))}};
}

// Whether time matters in the game now, or will once its clock runs.
bool IsTimed(const GameState& state) {
  return state.settings().HasClock() || state.Deadline();
}

bool IsMove(const Event& event) {
  return std::holds_alternative<event::Moved>(event.change);
}

}  // namespace

GameKeeper::GameKeeper(Store& store, Uptime& uptime, Access& access,
                       const Limits& limits)
    : store_(store),
      uptime_(uptime),
      access_(access),
      max_events_(limits.max_events_per_game),
      writes_(limits.max_queued_writes),
      registry_(limits.max_loaded_games) {}

Task<absl::StatusOr<GameKeeper::Written>> GameKeeper::Create(
    GameSetup setup, std::string_view request_id, const Caller& caller) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  LockedGame game = co_await registry_.Lock(setup.game_id);
  const Uptime::Arrival arrival(uptime_, game.id());
  const Event creation = Creation(std::move(setup), request_id, arrival.time());
  do {
    if (caller.gone) co_return CallerGone();
    if (!game.loaded()) {
      game.loaded().emplace(creation);
      CO_ASSIGN_OR_RETURN(const Outcome outcome,
                          co_await Commit(game, LastWrite(game.log())));
      if (outcome == Outcome::kStored)
        co_return Written{std::move(game), 1, false};
    }
    if (!game.loaded() || !IsCurrent(game)) {
      const absl::Status loaded = co_await Load(game, caller);
      if (!loaded.ok() && !absl::IsNotFound(loaded)) co_return loaded;
    }
    if (!game.loaded() || game.log().FindRequest("", request_id) != 1)
      CO_RETURN_IF_ERROR(co_await CheckNotSpent(creation));
  } while (!game.loaded());
  CO_RETURN_IF_ERROR(WithVersion(CheckRepeatedCreate(game.log(), creation),
                                 game.state().version));
  CO_RETURN_IF_ERROR(co_await Confirm());
  co_return Written{std::move(game), 1, true};
}

Task<absl::Status> GameKeeper::CheckNotSpent(const Event& creation) {
  if (creation.request_id.empty()) co_return absl::OkStatus();
  const std::string name = SpentName(creation);
  CO_ASSIGN_OR_RETURN(const auto holders, co_await Holders({&name, 1}));
  if (holders[0].empty()) co_return absl::OkStatus();
  co_return AlreadyDeleted(
      std::get<event::Created>(creation.change).setup->round
          ? reason::kMatchNotFound
          : reason::kGameNotFound);
}

Task<absl::StatusOr<LockedGame>> GameKeeper::CreateFull(
    GameSetup setup, std::string_view request_id,
    std::span<const Command> joins) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  LockedGame game = co_await registry_.Lock(setup.game_id);
  const Uptime::Arrival arrival(uptime_, game.id());
  GameLog& log = game.loaded().emplace(
      Creation(std::move(setup), request_id, arrival.time()));
  tictactoe::Write write = LastWrite(log);
  for (const Command& join : joins) {
    CHECK(log.Append(
        Decide(log.state(), join, {arrival.time()}, max_events_).value()));
    // A sequel must not fail, so the creation makes all the claims.
    tictactoe::Write& sequel = write.sequels.emplace_back(LastWrite(log));
    std::ranges::move(std::exchange(sequel.claims, {}),
                      std::back_inserter(write.claims));
    std::ranges::move(std::exchange(sequel.needs_free, {}),
                      std::back_inserter(write.needs_free));
    std::erase(write.claims, std::exchange(sequel.gives_up, ""));
  }
  CO_RETURN_IF_ERROR((co_await Commit(game, std::move(write))).status());
  co_return game;
}

Task<absl::StatusOr<GameKeeper::Written>> GameKeeper::Write(
    std::string_view game_id, const Command& command, const Caller& caller,
    NextMove next) {
  if (caller.gone) co_return CallerGone();
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) {
    co_await TurnedAway(game_id, caller);
    co_return QueueFull();
  }
  const Uptime::Arrival arrival(uptime_, game_id);
  const auto failed = [&](const absl::Status& status) {
    if (absl::IsUnavailable(status))
      uptime_.WriteFailed(game_id, arrival.time());
    return status;
  };
  while (true) {
    {
      LockedGame game = co_await registry_.Lock(game_id);
      const auto outcome =
          co_await Execute(game, command, arrival.time(), caller, next);
      if (!outcome.ok()) co_return failed(outcome.status());
      if (const Done* done = std::get_if<Done>(&*outcome)) {
        CO_RETURN_IF_ERROR(CheckNotRejected(game.log(), done->version));
        co_return Written{std::move(game), done->version, done->repeated};
      }
    }
    CO_RETURN_IF_ERROR(failed(co_await uptime_.NextHeartbeat()));
  }
}

Task<> GameKeeper::TurnedAway(std::string_view game_id, const Caller& caller) {
  if (caller.floods()) co_return;
  const Uptime::Arrival arrival(uptime_, game_id);
  // A token must not stop the clock of a game that is closed to it. Its holder
  // has only a few calls under way, so these reads cannot pile up.
  if (caller.grant && caller.overlapped != nullptr) {
    const absl::Status open =
        (co_await Read(game_id, caller, Freshness::kCached)).status();
    if (absl::IsPermissionDenied(open) || absl::IsUnauthenticated(open))
      co_return;
  }
  uptime_.WriteFailed(game_id, arrival.time());
}

// Each round of the loop after the first follows a timeout that was recorded,
// or a copy in memory that turned out to be behind the store.
Task<absl::StatusOr<std::variant<GameKeeper::Done, GameKeeper::TooSoon>>>
GameKeeper::Execute(LockedGame& game, const Command& command,
                    absl::Time arrival, const Caller& caller, NextMove next) {
  while (true) {
    CO_RETURN_IF_ERROR(co_await Open(game, caller, Freshness::kCached));
    const GameState& state = game.state();
    const int64_t version = state.version;
    Moment moment = {std::max(arrival, state.update_time)};
    // With a clock the write goes ahead, since a retry might be too late. That
    // holds for a paused clock too, because another server may have resumed it.
    if (caller.gone && !IsTimed(state)) co_return CallerGone();
    if (!state.Deadline()) {
      moment.time = std::max(moment.time, uptime_.Now());
      // A turn without a limit is timed too.
      if (IsTimed(state) && state.SeatToMove() && !state.clock.paused())
        moment.given_back = uptime_.Read(state, moment.time).given_back;
    } else if (const Uptime::Reading clock = uptime_.Read(state, moment.time);
               moment.time < clock.deadline) {
      moment.given_back = clock.given_back;
    } else if (clock.deadline <= clock.known_until) {
      CO_RETURN_IF_ERROR(co_await RecordTimeout(game, clock));
      continue;
    } else if (IsCurrent(game)) {
      co_return TooSoon();
    } else {
      CO_RETURN_IF_ERROR(co_await Load(game, caller));
      continue;
    }

    const absl::StatusOr<Decision> decision =
        Judge(game.log(), command, caller, moment, max_events_);
    if (decision.ok() && std::holds_alternative<Event>(*decision)) {
      CO_ASSIGN_OR_RETURN(const Outcome outcome,
                          co_await Record(game, std::get<Event>(*decision),
                                          moment.given_back, caller, next));
      if (outcome == Outcome::kStored)
        co_return Done{version + 1, /*repeated=*/false};
    } else if (!IsCurrent(game)) {
      // If a stale copy accepts a command, the append fails. But nothing would
      // catch a wrong refusal, so look at the store first.
      CO_RETURN_IF_ERROR(co_await Load(game, caller));
    } else if (!decision.ok()) {
      // A player who has left learns nothing more about the game.
      if (caller.grant && !CheckNotDeparted(*caller.grant, state).ok())
        co_return decision.status();
      co_return WithLateness(WithVersion(decision.status(), version), state,
                             command, arrival);
    } else {
      CO_RETURN_IF_ERROR(co_await Confirm());
      co_return Done{std::get<Repeat>(*decision).version, /*repeated=*/true};
    }
  }
}

// `now` is read once, so that slow commits cannot keep the loop going.
Task<absl::StatusOr<absl::Time>> GameKeeper::CheckClock(std::string game_id) {
  const Caller server;
  const absl::Time now = uptime_.Now();
  LockedGame game = co_await registry_.Lock(game_id);
  while (true) {
    CO_RETURN_IF_ERROR(co_await Open(game, server, Freshness::kCached));
    const GameState& state = game.state();
    absl::Time again = absl::InfiniteFuture();
    if (const auto stored = state.Deadline(); stored && *stored <= now) {
      const absl::Time at = std::max(now, state.update_time);
      const Uptime::Reading clock = uptime_.Read(state, at);
      const bool run_out = clock.deadline <= at;
      if (clock.known_until < (run_out ? clock.deadline : *stored)) {
        again = uptime_.Now() + kHeartbeatInterval / 2;
      } else if (run_out) {
        CO_RETURN_IF_ERROR(co_await RecordTimeout(game, clock));
        continue;
      } else if (clock.resumes > at) {
        again = clock.resumes;
      } else {
        const Event later = Postponement(state, {at, clock.given_back});
        CO_RETURN_IF_ERROR(
            (co_await Record(game, later, clock.given_back, server)).status());
        continue;
      }
    }
    if (IsCurrent(game)) {
      Announce(state, /*on_duty=*/true);
      co_return again;
    }
    CO_RETURN_IF_ERROR(co_await Load(game, server));
  }
}

Task<absl::Status> GameKeeper::RecordTimeout(LockedGame& game,
                                             Allowance clock) {
  const GameState& state = game.state();
  const Event timeout = Timeout(
      state, {std::max(uptime_.Now(), state.update_time), clock.given_back});
  CO_ASSIGN_OR_RETURN(
      const Outcome outcome,
      co_await Record(game, timeout, clock.given_back, Caller()));
  if (outcome == Outcome::kLostRace) co_return absl::OkStatus();
  for (GameListener* listener : listeners_)
    listener->OnDeadline(uptime_.Now() - clock.deadline);
  co_return absl::OkStatus();
}

Task<absl::StatusOr<bool>> GameKeeper::Delete(Deletion deletion,
                                              std::string_view key_name) {
  const Quota::Slot slot = writes_.TryTake();
  if (slot == nullptr) co_return QueueFull();
  deletion.time = uptime_.Now();
  const auto deleted = co_await store_.Delete(deletion);
  if (!deleted.ok()) co_return StoreFailure(deleted.status());
  if (deleted->empty()) CO_RETURN_IF_ERROR(co_await Confirm());
  for (const std::string& game_id : *deleted) {
    LogDeletion(game_id, /*expired=*/deletion.cutoff != absl::InfiniteFuture(),
                key_name);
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
  for (const std::string& game_id : *revoked)
    (co_await registry_.Lock(game_id)).loaded().reset();
  co_return !revoked->empty();
}

Task<absl::StatusOr<GameKeeper::Outcome>> GameKeeper::Record(
    LockedGame& game, const Event& event, absl::Duration given_back,
    const Caller& caller, NextMove next) {
  CHECK(game.loaded()->Append(event));
  tictactoe::Write write = LastWrite(game.log());
  std::vector<Quota::Slot> followers;
  if (IsMove(event)) followers = PlayOn(*game.loaded(), caller, next, write);
  CO_ASSIGN_OR_RETURN(const Outcome outcome,
                      co_await Commit(game, std::move(write)));
  if (outcome == Outcome::kLostRace) co_return outcome;
  LogForOperator(event, game.state(), given_back, caller.key_name);
  for (GameListener* listener : listeners_)
    listener->OnEvent(game.state(), given_back);
  co_return outcome;
}

std::vector<Quota::Slot> GameKeeper::PlayOn(GameLog& log, const Caller& caller,
                                            NextMove next,
                                            tictactoe::Write& write) {
  std::vector<Quota::Slot> slots;
  while (!IsTimed(log.state())) {
    const std::optional<Command> move =
        next(log, static_cast<int>(slots.size()));
    Quota::Slot slot = move ? followers_.TryTake() : nullptr;
    if (slot == nullptr) break;
    const absl::StatusOr<Decision> decision =
        Judge(log, *move, caller, {log.state().update_time}, max_events_);
    const Event* event =
        decision.ok() ? std::get_if<Event>(&*decision) : nullptr;
    if (event == nullptr || !IsMove(*event)) break;
    CHECK(log.Append(*event));
    write.sequels.push_back(LastWrite(log));
    slots.push_back(std::move(slot));
  }
  return slots;
}

tictactoe::Write GameKeeper::LastWrite(const GameLog& log) const {
  return log.WriteFor(log.state().version, uptime_.bot_host());
}

// Stores what the copy in memory has just been given. Unless that succeeds the
// copy is dropped, before anyone has seen it.
Task<absl::StatusOr<GameKeeper::Outcome>> GameKeeper::Commit(
    LockedGame& game, tictactoe::Write write) {
  const GameState& state = game.state();
  const int64_t arrivals = game.arrivals();
  // A match's next round is stored with the end of the last, or not at all.
  std::unique_ptr<const GameLog> next;
  if (HasNextRound(state)) {
    next = std::make_unique<GameLog>(
        Creation(NextRound(state, NewUid()), "", state.update_time));
    write.sequels.push_back(LastWrite(*next));
  }
  const bool owes_bot_move = (next ? next->state() : state).BotToMove();
  absl::Status stored;
  if (IsTimed(state)) stored = uptime_.CheckTimeIsKnown();
  if (stored.ok()) stored = co_await store_.Append(write);
  if (!stored.ok()) {
    game.loaded().reset();
    if (absl::IsAborted(stored) && !write.claims.empty()) co_return stored;
    if (absl::IsAborted(stored)) co_return Outcome::kLostRace;
    // The write may have been stored after all, and then a bot's turn is
    // assigned to this server without its knowing.
    if (owes_bot_move && !absl::IsFailedPrecondition(stored))
      uptime_.ChangeBotHost();
    co_return StoreFailure(stored);
  }
  game.MarkCurrentFor(arrivals);
  for (const GameLog* log : {&game.log(), next.get()}) {
    if (log == nullptr) continue;
    uptime_.Stored(log->state());
    Announce(log->state(), /*on_duty=*/true);
  }
  co_return Outcome::kStored;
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

}  // namespace tictactoe
