#ifndef CLIENT_CLI_RECORDS_RECORD_H_
#define CLIENT_CLI_RECORDS_RECORD_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/records/game_file.h"
#include "client/cli/records/notation.h"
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

// kPass is a turn in which no stone is placed. kResult says how the game has
// ended: its mark is the winner's, or kNone for a draw.
enum class Kind : uint8_t { kMove, kPass, kOut, kResult };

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

  // The mark that a word like "X" or "Black" stands for. Otherwise kNone.
  engine::Mark Side(std::string_view word) const;

  // Takes the names as the players' ids, if both can be ids.
  void NamePlayers(const std::string& x, const std::string& o);

  // Plays the steps. The error names the first that is misnumbered or illegal.
  absl::StatusOr<GameFile> Judge();

  std::string format;  // For people, like the remarks.
  std::vector<std::string> remarks;
  int games = 1;
  Statements statements;
  engine::Rules rules;  // Playable.
  Notation notation;
  std::vector<std::string> player_ids = {"X", "O"};
  // Whose score comes first in a result like "1-0".
  engine::Mark first_scorer = engine::Mark::kX;
  // What a table calls the players, in lower case.
  std::map<std::string, engine::Mark> movers;
  std::string label;
  std::vector<Step> steps;
};

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_RECORD_H_
