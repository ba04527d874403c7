#ifndef CLIENT_CLI_COMMANDS_H_
#define CLIENT_CLI_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/records/rules_text.h"

namespace tictactoe::cli {

// The command line. `ttt COMMAND --help` says what each field means.
struct Arguments {
  bool has_server = false;
  bool json = false;
  std::string game_id;
  std::string player_id;
  std::string cell;
  std::string file;
  std::string label;
  std::string status;
  std::string request_id;
  GivenRules rules;
  std::vector<std::string> players;
  std::string bot = "medium";
  std::optional<int64_t> seed;
  int people = 1;
  bool second = false;
  std::string undo;
  double per_move = 0;
  double total = 0;
  double increment = 0;
  double time_limit = 1;
  std::optional<int64_t> version;
  std::optional<int> to_move_count;
  std::optional<bool> final;
};

// One function a command. Each prints its result. An error that is neither a
// refusal nor a failure to connect is the user's.
using Command = absl::Status(const client::Client& client,
                             const Arguments& arguments);

// In commands.cc: one call each, or a stream.
Command New, Move, Undo, Show, List, Watch, Replay, Play;
// In study.cc.
Command Analyze, Review;
// In transfer.cc.
Command Export, Import;

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_COMMANDS_H_
