// The part of the keeper that loads games and reads them.

#include <utility>

#include "absl/log/log.h"
#include "base/status_macros.h"
#include "service/live/keeper.h"
#include "service/referee/match.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

bool IsForCaller(const Caller& caller, const GameState& state) {
  return !caller.grant || IsFor(*caller.grant, state);
}

}  // namespace

Task<absl::StatusOr<LockedGame>> GameKeeper::Read(std::string_view game_id,
                                                  const Caller& caller,
                                                  Freshness freshness) {
  LockedGame game = co_await registry_.Lock(game_id);
  if (caller.gone) co_return CallerGone();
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
      co_return caller.grant ? NotFor(*caller.grant) : MatchNotFound(match_id);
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

// Loads the game if need be, and checks that the caller's token may see it.
Task<absl::Status> GameKeeper::Open(LockedGame& game, const Caller& caller,
                                    Freshness freshness) {
  if (caller.grant) CO_RETURN_IF_ERROR(co_await access_.Admit(*caller.grant));
  const bool will_do =
      game.loaded() && (freshness == Freshness::kCached || !game.outdated()) &&
      (IsCurrent(game) ||
       (freshness != Freshness::kCurrent && IsForCaller(caller, game.state())));
  if (!will_do) CO_RETURN_IF_ERROR(co_await Load(game, caller));
  co_return caller.grant ? access_.Check(*caller.grant, game.log())
                         : absl::OkStatus();
}

Task<absl::Status> GameKeeper::Load(LockedGame& game, const Caller& caller) {
  const absl::Status status = co_await Fetch(game);
  if (status.ok()) co_return status;
  const std::optional<Grant>& grant = caller.grant;
  // Nobody can tell whose scope a damaged game is in.
  if (grant && grant->wide() && absl::IsDataLoss(status))
    co_return NotFor(*grant);
  if (!absl::IsNotFound(status)) co_return StoreFailure(status);
  // A match's token may be asking for a round that has not begun.
  co_return grant && grant->scope != Scope::kMatch ? NotFor(*grant)
                                                   : GameNotFound(game.id());
}

// Brings the copy in memory up to date. Its errors are the store's.
Task<absl::Status> GameKeeper::Fetch(LockedGame& game) {
  std::optional<GameLog>& log = game.loaded();
  const int64_t arrivals = game.arrivals();
  const int64_t heard = game.TakeHeard();
  const LogEnd known = log ? log->log_end() : LogEnd();
  const absl::StatusOr<StoredGame> stored =
      co_await store_.Load(game.id(), known);
  if (absl::IsNotFound(stored.status())) {
    log.reset();
    co_return stored.status();
  }
  if (!stored.ok()) {
    game.PutBackHeard(heard);
    co_return stored.status();
  }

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
    if (absl::IsAborted(replayed)) {
      store_.ReportLoss(replayed.message());
      co_return co_await Fetch(game);
    }
    LOG_EVERY_N_SEC(ERROR, 10) << replayed.message();
    co_return replayed;
  }
  game.MarkCurrentFor(arrivals);
  if (known != stored->log_end) Announce(log->state(), /*on_duty=*/false);
  co_return absl::OkStatus();
}

absl::Status CheckVersionReached(const GameState& state, int64_t version) {
  if (version <= state.version) return absl::OkStatus();
  return WithVersion(Refuse(reason::kVersionNotReached,
                            "the game is at version ", state.version),
                     state.version);
}

}  // namespace tictactoe
