#ifndef CLIENT_CLI_COMMANDS_H_
#define CLIENT_CLI_COMMANDS_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/cli/records/game_file.h"
#include "client/client.h"

namespace tictactoe::cli {

// The command line. `ttt COMMAND --help` says what each field means. Times are
// in seconds.
struct Arguments {
  client::Options connection;
  bool has_server = false;  // One was named.
  bool json = false;
  Notation notation;

  std::string game_id;
  std::string player_id;
  std::string label;
  bool has_label = false;  // One was given, though it may be empty.
  std::string request_id;
  GivenRules rules;

  // A new game.
  std::vector<std::string> players;
  std::optional<int64_t> seed;
  std::string undo;
  std::optional<double> undo_window;
  double per_move = 0;
  double total = 0;
  double increment = 0;
  double first_move = 0;
  double join_timeout = 0;
  int illegal_move_limit = 0;
  std::string initial_moves;
  std::vector<std::string> metadata;

  // Playing.
  std::string bot = "medium";
  int people = 1;
  bool second = false;
  bool quick = false;
  int seats = 2;
  bool random_seats = false;
  std::string cell;
  std::optional<int> to_move_count;

  // Adjusting the clock.
  bool pause = false;
  bool resume = false;
  double added_time = 0;

  // Ending and deleting.
  bool draw = false;
  bool abort = false;
  std::string note;
  bool match = false;
  std::string uid;

  // Looking.
  std::optional<int64_t> version;
  double time_limit = 1;
  std::string status;
  std::optional<bool> final;
  std::string next_player_id;
  bool newest_first = false;
  std::string cursor;
  bool from_now = false;
  bool follow = false;

  // Files.
  std::string file;
  std::optional<Format> format = Format::kText;  // Unset for JSON.
  std::optional<int> game_number;
  std::string row_field;
  std::string col_field;
  std::set<Assumption> assumed;
};

// One function a command. Each prints its result. An error that is neither a
// refusal nor a failure to connect is the user's.
using Command = absl::Status(const client::Client& client,
                             const Arguments& arguments);

// In play.cc.
Command Play;
// In writes.cc.
Command New, Move, Undo, Resign, Clock, End, Delete;
// In reads.cc.
Command Show, List, Results, Events, Watch, Replay;
// In study.cc.
Command Analyze, Review;
// In transfer.cc.
Command Export, Import;

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_COMMANDS_H_
