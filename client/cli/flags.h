#ifndef CLIENT_CLI_FLAGS_H_
#define CLIENT_CLI_FLAGS_H_

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace tictactoe::cli {

// The command to run with `arguments`; null if printing the help or the version
// was all that was asked for.
absl::StatusOr<Command*> ParseCommandLine(int argc, char** argv,
                                          Arguments& arguments);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_FLAGS_H_
