#ifndef CLIENT_CLI_RECORDS_RECORD_H_
#define CLIENT_CLI_RECORDS_RECORD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/records/game_file.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {

// Something that a file says by name, such as an SGF property or a PGN tag.
struct Statement {
  int line = 0;
  std::string name;
  std::string value;
};
using Statements = std::vector<Statement>;

// One game's part of a file.
struct Section {
  Statements statements;
  std::vector<Line> lines;  // All the rest. None is blank.
};

// kPass is a turn in which no stone is placed.
enum class Kind : uint8_t { kMove, kPass, kOut };

// One game as a format's reader found it, not yet judged.
struct Record {
  struct Step {
    int line;
    Written cell;
    engine::Mark mark = engine::Mark::kNone;  // If the file says whose it is.
    std::optional<int> number;                // If the file numbers it.
    Kind kind = Kind::kMove;
  };

  // Which of the file's games to read, from 0. Several need a choice.
  absl::StatusOr<int> Choose(size_t count, std::optional<int> wanted);

  // Takes each name as that player's id, if it can be one.
  void NamePlayers(const std::string& x, const std::string& o);

  std::string format;  // For people, like the remarks.
  std::vector<std::string> remarks;
  int games = 1;
  Statements statements;
  Notation notation;
  Sides sides;
  std::vector<Step> steps;
  std::string note;  // For a ruling.
  // Its rules are playable. Judge adds its steps and its ending.
  GameFile file = {.player_ids = {"X", "O"}};
};

// Plays the record's steps and then its stated results into its `file`, and
// returns the position. The error names the first that is misnumbered, illegal
// or untrue.
absl::StatusOr<engine::Game> Judge(Record& record);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_RECORD_H_
