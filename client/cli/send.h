#ifndef CLIENT_CLI_SEND_H_
#define CLIENT_CLI_SEND_H_

#include <string_view>

#include "client/client.h"
#include "service/referee/command.h"

namespace tictactoe::cli {

// Makes the call that stands for the action, and returns the game after it.
// It is for a ruling, or for anything that a seated player may do.
absl::StatusOr<v1::Game> Send(const client::Client& client,
                              std::string_view game_id,
                              std::string_view player_id, const Action& action);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_SEND_H_
