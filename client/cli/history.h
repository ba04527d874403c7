#ifndef CLIENT_CLI_HISTORY_H_
#define CLIENT_CLI_HISTORY_H_

#include <string_view>

#include "client/cli/convert.h"
#include "client/client.h"

// Reading a game's past from a server.
namespace tictactoe::cli {

inline absl::StatusOr<v1::GetStateResponse> FetchWithMoves(
    const client::Client& client, std::string_view game_id) {
  auto request = About<v1::GetStateRequest>(game_id);
  request.set_include_moves(true);
  return client.GetState(request);
}

// Calls `visit` for each event from the first up to the game's version.
inline absl::Status ForEachEvent(
    const client::Client& client, const v1::Game& game,
    absl::FunctionRef<void(const v1::WatchGameResponse&)> visit) {
  auto request = About<v1::WatchGameRequest>(game.game_id());
  request.set_after_version(0);
  return client.WatchGame(request, [&](const v1::WatchGameResponse& message) {
    visit(message);
    return message.game().version() < game.version();
  });
}

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_HISTORY_H_
