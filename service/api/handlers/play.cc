// The commands that need more than Handlers::HandleCommand does.

#include <utility>

#include "service/api/handlers.h"
#include "service/live/following/watch.h"
#include "service/referee/refusal.h"

namespace tictactoe {

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::MoveRequest& request,
                                  v1::MoveResponse& response) {
  CO_ASSIGN_OR_RETURN(const Command command, ParseCommand(request));
  Uid uid;
  {
    CO_ASSIGN_OR_RETURN(const GameKeeper::Written written,
                        co_await live_.keeper.Write(request.game_id(), command,
                                                    context.caller));
    const GameState& state = written.game.state();
    response.set_repeated(written.repeated);
    response.set_result(ToProto(written.game.log().ResultAt(written.version)));
    if (!request.wait_for_bots() || !state.BotToMove()) {
      RenderCurrent(state, *response.mutable_game());
      co_return absl::OkStatus();
    }
    uid = state.setup->uid;
  }
  CO_ASSIGN_OR_RETURN(
      const LockedGame game,
      co_await AwaitPerson(live_.keeper, live_.changes, request.game_id(), uid,
                           context.caller));
  RenderCurrent(game.state(), *response.mutable_game());
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::LeaveGameRequest& request,
                                  v1::LeaveGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const Command command, ParseCommand(request));
  CO_ASSIGN_OR_RETURN(
      GameKeeper::Written written,
      co_await live_.keeper.Write(request.game_id(), command, context.caller));
  response.set_repeated(written.repeated);
  // A token that has left sees nothing that came afterwards.
  const int64_t version =
      context.caller.grant ? written.version : written.game.state().version;
  const auto hidden = context.caller.HiddenIn(written.game.state());
  const auto state =
      co_await live_.recent_states.At(std::move(written.game), version);
  RenderCurrent(*state, *response.mutable_game());
  Hide(hidden, *response.mutable_game());
  co_return absl::OkStatus();
}

}  // namespace tictactoe
