#ifndef CLIENT_CLI_FILES_H_
#define CLIENT_CLI_FILES_H_

#include <set>
#include <span>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/records/game_file.h"
#include "tictactoe/v1/game_service.pb.h"

// Between games and the files on the user's disk.
namespace tictactoe::cli {

// A player who resigned or ran out of time, after so many moves.
struct Exit {
  std::string player_id;
  int move_count;
};

// `state` has its moves, and `exits` are in order.
GameFile FileOf(const v1::GetStateResponse& state, std::span<const Exit> exits);

// The file's game before its first step.
v1::CreateGameRequest SetupOf(const GameFile& file);

// Reads the arguments' file, and says on standard error what it was taken as.
absl::StatusOr<Reading> Load(const Arguments& arguments);

// Fails if something has this path.
absl::Status CheckUnused(const std::string& path);

// Writes games, over no file but those that it made itself.
class Saver {
 public:
  // As SGF or psq if the path ends so, and otherwise as text.
  absl::Status Save(const GameFile& file, const std::string& path);

 private:
  std::set<std::string> own_paths_;
};

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_FILES_H_
