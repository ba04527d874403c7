#ifndef CLIENT_CLI_FILES_H_
#define CLIENT_CLI_FILES_H_

#include <set>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/records/game_file.h"
#include "tictactoe/v1/game_service.pb.h"

// Between games and the files on the user's disk.
namespace tictactoe::cli {

// A game from a file, which the referee has accepted.
struct Loaded {
  GameFile file;
  Notation notation;  // The file's.
  v1::CreateGameRequest setup;
  v1::GetStateResponse state;  // At the file's end, with its moves.
};

// Reads the arguments' file, and says on standard error what it was taken as.
absl::StatusOr<Loaded> Load(const Arguments& arguments);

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
