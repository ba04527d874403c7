#ifndef CLIENT_CLI_FETCH_H_
#define CLIENT_CLI_FETCH_H_

#include <string_view>

#include "client/cli/board.h"
#include "client/client.h"

// Reading a game and its past from a server.
namespace tictactoe::cli {

absl::StatusOr<v1::Game> FetchGame(const client::Client& client,
                                   std::string_view game_id);
absl::StatusOr<v1::GetStateResponse> FetchWithMoves(
    const client::Client& client, std::string_view game_id);

// With its moves and all its events.
absl::StatusOr<v1::GetStateResponse> FetchHistory(const client::Client& client,
                                                  std::string_view game_id);

// The notes on the game's legal moves. They only help, so a failure gives none.
Notes FetchNotes(const client::Client& client, const v1::Game& game);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_FETCH_H_
