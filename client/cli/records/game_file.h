#ifndef CLIENT_CLI_RECORDS_GAME_FILE_H_
#define CLIENT_CLI_RECORDS_GAME_FILE_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/records/ending.h"
#include "client/cli/records/notation.h"
#include "client/cli/records/rules_text.h"
#include "engine/game.h"

// Games in files. docs/ttt.md lists the formats.
namespace tictactoe::cli {

// A legal game, finished or not.
struct GameFile {
  // A move, or without a cell the player going out.
  struct Step {
    int seat = 0;
    std::optional<engine::Cell> cell;

    friend bool operator==(const Step&, const Step&) = default;
  };

  friend bool operator==(const GameFile&, const GameFile&) = default;

  engine::Rules rules;
  std::vector<std::string> player_ids;  // Empty for an open seat.
  std::string label;
  std::vector<Step> steps;
  int initial_moves = 0;  // So many of the first steps cannot be undone.
  // Unset if the game is not over, or its steps alone give its result.
  std::optional<Ending> ending;
};

// What the steps lead to.
absl::StatusOr<engine::Game> PositionOf(const GameFile& file);

// The readings that the user may choose, of a file that has two.
enum class Assumption : uint8_t {
  kOneGame,
  kCells,
  kColumns,
  kBlackWon,
  kWhiteWon
};

// What the user has said about a file. Errors name these as flags.
struct ReadOptions {
  GivenRules rules;
  Notation notation;        // Unless the format fixes it.
  std::optional<int> game;  // Which of several, from 1.
  std::string row_field;    // Of a table.
  std::string col_field;
  std::set<Assumption> assumed;
};

struct Reading {
  GameFile file;
  Notation notation;  // The file's.
  // The format, the rules and the way of counting that it was taken to have.
  std::string taken_as;
};

// Tells the format by the content. An error names the cause and its line.
absl::StatusOr<Reading> ReadGame(std::string_view bytes,
                                 const ReadOptions& options);

enum class Format : uint8_t { kText, kSgf, kPsq };

// ReadGame gets the file back from each, but the label only from kText. Fails
// if the format has no room for the board, the players or the result.
absl::StatusOr<std::string> WriteGame(const GameFile& file, Format format);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_GAME_FILE_H_
