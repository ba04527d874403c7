#include "client/cli/fetch.h"

#include <algorithm>
#include <vector>

#include "base/status_macros.h"
#include "client/cli/convert.h"
#include "client/cli/files.h"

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

absl::StatusOr<GameFile> FetchFile(const client::Client& client,
                                   const v1::GetStateResponse& state) {
  // Only the events tell when a player went out.
  std::vector<Exit> exits;
  const auto note = [&](const v1::WatchGameResponse& update) {
    if (update.event().has_resigned() || update.event().has_timed_out())
      exits.push_back({update.event().player_id(), update.game().move_count()});
  };
  if (std::ranges::any_of(state.game().players(), &v1::Player::out))
    RETURN_IF_ERROR(ForEachEvent(client, state.game(), note));
  return FileOf(state, exits);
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
