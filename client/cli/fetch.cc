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
  auto request = About<v1::GetStateRequest>(game_id);
  request.set_include_moves(true);
  request.set_include_events(true);
  ASSIGN_OR_RETURN(auto history, client.GetState(request));
  // A long history comes in parts, while the game may go on.
  request.set_include_moves(false);
  request.set_at_version(history.game().version());
  while (history.events_size() < history.game().version()) {
    request.set_after_version(history.events_size());
    ASSIGN_OR_RETURN(const auto more, client.GetState(request));
    if (more.game().uid() != history.game().uid() || more.events().empty())
      return absl::AbortedError(
          "the game was replaced while it was being read");
    history.mutable_events()->MergeFrom(more.events());
  }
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

}  // namespace tictactoe::cli
