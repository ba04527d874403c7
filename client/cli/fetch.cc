#include "client/cli/fetch.h"

#include "base/status_macros.h"
#include "client/cli/convert.h"

namespace tictactoe::cli {

absl::StatusOr<v1::Game> FetchGame(const client::Client& client,
                                   std::string_view game_id) {
  ASSIGN_OR_RETURN(const auto state,
                   client.GetState(About<v1::GetStateRequest>(game_id)));
  return state.game();
}

absl::StatusOr<v1::GetStateResponse> FetchWithMoves(
    const client::Client& client, std::string_view game_id) {
  auto request = About<v1::GetStateRequest>(game_id);
  request.set_include_moves(true);
  return client.GetState(request);
}

absl::StatusOr<v1::GetStateResponse> FetchHistory(const client::Client& client,
                                                  std::string_view game_id) {
  ASSIGN_OR_RETURN(auto history, FetchWithMoves(client, game_id));
  RETURN_IF_ERROR(ForEachEvent(client, history.game(), [&](const auto& update) {
    *history.add_events() = update.event();
  }));
  return history;
}

Notes FetchNotes(const client::Client& client, const v1::Game& game) {
  if (game.rules().variant() == v1::VARIANT_UNSPECIFIED ||
      game.status() != v1::GAME_STATUS_IN_PROGRESS) {
    return {};
  }
  auto request = About<v1::GetStateRequest>(game.game_id());
  request.set_at_version(game.version());
  request.set_include_legal_moves(true);
  const absl::StatusOr<v1::GetStateResponse> state = client.GetState(request);
  return state.ok() ? NotesOnLegalMoves(*state) : Notes();
}

absl::Status ForEachEvent(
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
