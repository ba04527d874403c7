// The calls that go on until they are stopped.

#include <string>

#include "client/client.h"
#include "client/cpp/connection.h"
#include "client/cpp/known_games.h"

namespace tictactoe::client {

absl::Status Client::WatchGame(
    v1::WatchGameRequest request,
    absl::FunctionRef<bool(const v1::WatchGameResponse&)> on_message,
    const std::stop_token& stop) const {
  std::string uid;
  bool replaced = false;
  absl::Status status = connection_->Stream<v1::WatchGameResponse>(
      [&](grpc::ClientContext& context) {
        return connection_->stub->WatchGame(&context, request);
      },
      [&](const v1::WatchGameResponse& message) {
        if (message.heartbeat()) return on_message(message);
        replaced = !uid.empty() && uid != message.game().uid();
        uid = message.game().uid();
        request.set_after_version(message.game().version());
        return !replaced && on_message(message);
      },
      stop);
  // While we were away the game was deleted, and another took its id.
  if (replaced ||
      (!uid.empty() && ReasonOf(status) == v1::REASON_VERSION_NOT_REACHED))
    return Refused(grpc::NOT_FOUND, "GAME_NOT_FOUND", "the game was deleted");
  return status;
}

absl::Status Client::WatchGames(
    const v1::WatchGamesRequest& request,
    absl::FunctionRef<bool(const v1::WatchGamesResponse&)> on_message,
    const std::stop_token& stop) const {
  KnownGames known(request.player_id());
  absl::Status failure;
  bool opening = true;
  const auto pass_on = [&](const v1::WatchGamesResponse& message) {
    return (message.has_game() && !known.IsNews(message.game())) ||
           on_message(message);
  };
  const auto report_deletion = [&](const std::string& game_id) {
    v1::WatchGamesResponse message;
    message.set_deleted_game_id(game_id);
    return !request.report_deletions() || on_message(message);
  };
  const auto look_up = [&](const std::string& game_id, const std::string& uid) {
    v1::GetStateRequest lookup;
    lookup.set_game_id(game_id);
    const auto state =
        connection_->Call(&Stub::GetState, lookup, absl::ZeroDuration(), stop);
    if (state.ok() && state->game().uid() == uid) {
      v1::WatchGamesResponse message;
      *message.mutable_game() = state->game();
      return pass_on(message);
    }
    known.Forget(uid);
    if (!absl::IsNotFound(state.status())) failure = state.status();
    return failure.ok() && report_deletion(game_id);
  };
  const absl::Status status = connection_->Stream<v1::WatchGamesResponse>(
      [&](grpc::ClientContext& context) {
        known.StartOver();
        opening = true;
        return connection_->stub->WatchGames(&context, request);
      },
      [&](const v1::WatchGamesResponse& message) {
        if (message.caught_up() || (!opening && known.HasDoubled())) {
          for (const auto& [game_id, uid] : known.Missing()) {
            if (!look_up(game_id, uid)) return false;
          }
          known.StartOver();
          opening = false;
        }
        if (!message.deleted_game_id().empty())
          known.Close(message.deleted_game_id());
        // Reported later, the deletion would seem to be the new game's.
        if (known.Replaces(message.game())) {
          known.Close(message.game().game_id());
          if (!report_deletion(message.game().game_id())) return false;
        }
        return pass_on(message);
      },
      stop);
  return failure.ok() ? status : failure;
}

absl::Status Client::FollowResults(
    v1::ListResultsRequest request,
    absl::FunctionRef<bool(const v1::ListResultsResponse&)> on_page,
    const std::stop_token& stop) const {
  return connection_->Follow(
      &Stub::ListResults, request,
      [&](const v1::ListResultsResponse& page) {
        return page.games().empty() || on_page(page);
      },
      stop);
}

absl::Status Client::FollowEvents(
    v1::ListEventsRequest request,
    absl::FunctionRef<bool(const v1::ListEventsResponse&)> on_page,
    const std::stop_token& stop) const {
  return connection_->Follow(
      &Stub::ListEvents, request,
      [&](const v1::ListEventsResponse& page) {
        request.clear_from_now();
        return page.next_cursor() == request.cursor() || on_page(page);
      },
      stop);
}

}  // namespace tictactoe::client
