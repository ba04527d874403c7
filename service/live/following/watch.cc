#include "service/live/following/watch.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "service/async/clock.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

absl::Status EventsLost(const GameState& state) {
  return WithVersion(Refuse(reason::kVersionNotReached,
                            "the database has lost events that you have seen; "
                            "read the game again"),
                     state.version);
}

// Reads the game again. A new game with the same id counts as a deletion.
Task<absl::StatusOr<LockedGame>> ReadAgain(
    GameKeeper& keeper, std::string_view game_id, const Seen& seen,
    const Caller& caller,
    GameKeeper::Freshness freshness = GameKeeper::Freshness::kHeard) {
  const std::optional<Grant>& grant = caller.grant;
  if (grant) CO_RETURN_IF_ERROR(co_await keeper.access().Admit(*grant));
  const Caller server;
  absl::StatusOr<LockedGame> game =
      co_await keeper.Read(game_id, server, freshness);
  if (game.ok() ? game->state().setup->uid != seen.uid
                : absl::IsNotFound(game.status())) {
    co_return Refuse(reason::kGameNotFound, "game ", game_id, " was deleted");
  }
  if (game.ok() && grant) {
    CO_RETURN_IF_ERROR(keeper.access().Check(*grant, game->log()));
    CO_RETURN_IF_ERROR(CheckNotDeparted(*grant, game->state()));
  }
  if (game.ok() && (game->state().version < seen.version ||
                    game->log().TailAt(seen.version) != seen.tail))
    co_return EventsLost(game->state());
  co_return game;
}

}  // namespace

Task<absl::Status> Watch::Start(Request request) {
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await keeper_.Read(game_id_, caller_));
  const GameState& state = game.state();
  if (request.uid && *request.uid != state.setup->uid)
    co_return GameNotFound(game_id_ + " with that uid");
  const int64_t version = request.after_version.value_or(state.version);
  CO_RETURN_IF_ERROR(CheckVersionReached(state, version));
  if (request.after_time &&
      game.log().EventAt(version).time != *request.after_time)
    co_return EventsLost(state);
  seen_ = Seen::In(game.log(), version);
  owes_current_ = !request.after_version.has_value();
  report_deadlines_ = request.report_deadlines;
  shown_deadline_ = state.Deadline();
  at_the_end_ =
      !owes_current_ && version == state.version && state.result_is_final;
  co_return absl::OkStatus();
}

Task<absl::StatusOr<std::optional<Watch::Update>>> Watch::Next(
    absl::Duration heartbeat) {
  if (at_the_end_) co_return std::nullopt;
  const absl::Time beat = SteadyNow() + heartbeat;
  CO_ASSIGN_OR_RETURN(std::optional<Update> update, co_await Fetch());
  while (!update) {
    if (SteadyNow() >= beat) {
      CO_RETURN_IF_ERROR(waiter_.MayGoOn());
      co_return Update();
    }
    CO_RETURN_IF_ERROR(co_await waiter_.Woken(beat - SteadyNow()));
    CO_ASSIGN_OR_RETURN(update, co_await Fetch());
  }
  CO_RETURN_IF_ERROR(co_await waiter_.StepAside());
  at_the_end_ = update->state->result_is_final;
  co_return update;
}

Task<absl::StatusOr<std::optional<Watch::Update>>> Watch::Fetch() {
  CO_ASSIGN_OR_RETURN(LockedGame game,
                      co_await ReadAgain(keeper_, game_id_, seen_, caller_));
  const GameLog& log = game.log();
  Update update = {.hidden = caller_.HiddenIn(log.state())};
  int64_t version = log.state().version;
  if (!owes_current_ && seen_.version < version) {
    version = seen_.version + 1;
    update.event = log.EventAt(version);
  }
  if (version == log.state().version)
    update.clock = uptime_.ClockOf(log.state());
  if (update.clock) {
    const bool moved = std::exchange(shown_deadline_, update.clock->deadline) !=
                       update.clock->deadline;
    owes_current_ |= moved && report_deadlines_;
  }
  if (!std::exchange(owes_current_, false) && !update.event)
    co_return std::nullopt;
  seen_ = Seen::In(log, version);
  update.state = co_await states_.At(std::move(game), version);
  co_return update;
}

Task<absl::StatusOr<LockedGame>> AwaitGame(
    GameKeeper& keeper, Changes& changes, std::string_view game_id,
    std::optional<Uid> uid, std::function<bool(const GameState&)> ready,
    absl::Duration wait, Caller& caller) {
  const absl::Time until = SteadyNow() + wait;
  Changes::Waiter waiter(changes, GameTopic(game_id), caller);
  std::optional<Seen> seen;
  if (uid) seen = {*uid};
  // Only the store knows what other servers did before the waiter was made.
  for (auto freshness = GameKeeper::Freshness::kCurrent;;
       freshness = GameKeeper::Freshness::kHeard) {
    {
      absl::StatusOr<LockedGame> game =
          co_await (seen ? ReadAgain(keeper, game_id, *seen, caller, freshness)
                         : keeper.Read(game_id, caller));
      if (!game.ok() || ready(game->state()) || SteadyNow() >= until)
        co_return game;
      seen = Seen::In(game->log(), game->state().version);
    }
    CO_RETURN_IF_ERROR(co_await waiter.Woken(until - SteadyNow()));
  }
}

}  // namespace tictactoe
