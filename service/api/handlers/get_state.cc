#include <algorithm>
#include <memory>
#include <utility>

#include "service/api/handlers.h"
#include "service/live/following/watch.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr size_t kMostEventBytes = 1'000'000;

Task<absl::StatusOr<LockedGame>> ReadWhenReady(
    LiveService& live, const v1::GetStateRequest& request, Caller& caller) {
  CO_ASSIGN_OR_RETURN(const absl::Duration wait, ParseWait(request.wait()));
  if (wait == absl::ZeroDuration())
    co_return co_await live.keeper.Read(request.game_id(), caller);
  if (request.at_version() != 0)
    co_return InvalidField("wait", "cannot be combined with at_version");
  co_return co_await AwaitGame(
      live.keeper, live.changes, request.game_id(), std::nullopt,
      [&](const GameState& game) {
        return game.version != request.after_version() || game.result_is_final;
      },
      wait, caller);
}

void RenderEvents(const History& events, const GameState& later,
                  v1::GetStateResponse& response) {
  size_t bytes = 0;
  events.ForEach([&](const Event& event, int64_t version) {
    v1::Event& out = *response.add_events();
    Render(event, version, later, out);
    bytes += out.ByteSizeLong() + 3;  // With its tag and length.
    if (bytes > kMostEventBytes) response.mutable_events()->RemoveLast();
    return bytes <= kMostEventBytes;
  });
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::GetStateRequest& request,
                                  v1::GetStateResponse& response) {
  CO_RETURN_IF_ERROR(CheckGameId(request.game_id()));
  CO_RETURN_IF_ERROR(CheckNotNegative("at_version", request.at_version()));
  CO_RETURN_IF_ERROR(
      CheckNotNegative("after_version", request.after_version()));
  CO_ASSIGN_OR_RETURN(LockedGame game,
                      co_await ReadWhenReady(live_, request, context.caller));
  CO_RETURN_IF_ERROR(CheckVersionReached(
      game.state(), std::max(request.at_version(), request.after_version())));
  const int64_t latest = game.state().version;
  const int64_t version =
      request.at_version() != 0 ? request.at_version() : latest;
  const int64_t after = request.include_events()
                            ? std::min(request.after_version(), version)
                            : version;
  const std::vector<std::string> hidden = context.caller.HiddenIn(game.state());
  const History events = game.log().HistoryBetween(after, version);

  // Work on the past is done without the game's lock.
  std::shared_ptr<const GameState> copy;
  const GameState* shown = &game.state();
  if (after != latest) {
    copy = co_await live_.recent_states.At(std::move(game), version);
    shown = copy.get();
    co_await live_.recent_states.StepAsideFor(version - after);
  }
  const GameState& state = *shown;
  Render(state, *response.mutable_game());
  if (version == latest)
    RenderOutages(live_.uptime, state, *response.mutable_game());
  if (request.include_moves()) RenderMoves(state, response);
  if (request.include_legal_moves()) RenderLegalMoves(state, response);
  RenderEvents(events, state, response);
  Hide(hidden, *response.mutable_game());
  for (v1::Event& event : *response.mutable_events()) Hide(hidden, event);
  co_return absl::OkStatus();
}

}  // namespace tictactoe
