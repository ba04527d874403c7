// The two streams.

#include <memory>
#include <utility>

#include "base/proto_time.h"
#include "service/api/handlers.h"
#include "service/live/following/games_watch.h"
#include "service/live/following/watch.h"
#include "service/referee/refusal.h"

namespace tictactoe {

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::WatchGameRequest& request,
                                  Stream<v1::WatchGameResponse>& stream) {
  CO_RETURN_IF_ERROR(CheckGameId(request.game_id()));
  CO_RETURN_IF_ERROR(
      CheckNotNegative("after_version", request.after_version()));
  CO_ASSIGN_OR_RETURN(const absl::Duration heartbeat,
                      ParseHeartbeat(request.heartbeat()));
  Watch watch(live_.keeper, live_.changes, live_.recent_states, live_.uptime,
              request.game_id(), context.caller);
  Watch::Request start = {.uid = ParseUid(request.uid()),
                          .report_deadlines = request.report_deadlines()};
  if (request.has_after_version())
    start.after_version = request.after_version();
  if (request.has_after_time()) {
    if (request.after_version() == 0)
      co_return InvalidField("after_time", "needs an after_version above 0");
    start.after_time = TimeOf(request.after_time());
  }
  CO_RETURN_IF_ERROR(co_await watch.Start(start));
  stream.Open();
  while (true) {
    CO_ASSIGN_OR_RETURN(std::optional<Watch::Update> update,
                        co_await watch.Next(heartbeat));
    if (!update) co_return absl::OkStatus();
    auto message = std::make_unique<v1::WatchGameResponse>();
    message->set_heartbeat(update->state == nullptr);
    if (update->state != nullptr) {
      Render(*update->state, *message->mutable_game());
      Hide(update->hidden, *message->mutable_game());
    }
    if (const std::optional<Allowance>& clock = update->clock)
      RenderDeadline(clock->deadline, clock->turn_left,
                     *message->mutable_game());
    if (update->event) {
      Render(*update->event, *update->state, *message->mutable_event());
      Hide(update->hidden, *message->mutable_event());
    }
    update.reset();  // The reader may take its time.
    if (!co_await stream.Send(std::move(message))) co_return CallerGone();
  }
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::WatchGamesRequest& request,
                                  Stream<v1::WatchGamesResponse>& stream) {
  CO_RETURN_IF_ERROR(CheckText("player_id", request.player_id()));
  CO_RETURN_IF_ERROR(CheckText("label", request.label()));
  if (request.player_id().empty() && request.label().empty())
    co_return InvalidField("player_id", "or label is required");
  CO_ASSIGN_OR_RETURN(const absl::Duration heartbeat,
                      ParseHeartbeat(request.heartbeat()));
  GamesWatch watch(
      live_.keeper, live_.openings, live_.changes, live_.recent_states,
      live_.uptime,
      {request.player_id(), context.caller.LabelFor(request.label()),
       request.report_deadlines(), request.report_deletions()},
      context.caller);
  stream.Open();
  while (true) {
    CO_ASSIGN_OR_RETURN(GamesWatch::Update update,
                        co_await watch.Next(heartbeat));
    auto message = std::make_unique<v1::WatchGamesResponse>();
    message->set_caught_up(update.caught_up);
    message->set_deleted_game_id(update.deleted_game_id);
    message->set_heartbeat(!update.caught_up && update.state == nullptr &&
                           update.deleted_game_id.empty());
    if (update.state != nullptr) {
      RenderCurrent(*update.state, *message->mutable_game());
      Hide(update.hidden, *message->mutable_game());
    }
    update.state.reset();  // The reader may take its time.
    if (!co_await stream.Send(std::move(message))) co_return CallerGone();
  }
}

}  // namespace tictactoe
