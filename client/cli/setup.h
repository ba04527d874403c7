#ifndef CLIENT_CLI_SETUP_H_
#define CLIENT_CLI_SETUP_H_

#include <string>
#include <vector>

#include "client/cli/commands.h"

// Starting games as the command line describes them.
namespace tictactoe::cli {

// Each seat is a name, "open" or "bot:LEVEL".
absl::StatusOr<v1::CreateGameRequest> SetupOf(
    const Arguments& arguments, const std::vector<std::string>& seats);

absl::StatusOr<v1::JoinOrCreateGameRequest> QuickMatchOf(
    const Arguments& arguments);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_SETUP_H_
