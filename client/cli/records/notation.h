#ifndef CLIENT_CLI_RECORDS_NOTATION_H_
#define CLIENT_CLI_RECORDS_NOTATION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/game.h"

// How people write cells: a column's letter and a row's number from 1, or two
// numbers, the row first. Under gravity the column is enough.
namespace tictactoe::cli {

// A cell or a column as it was written. A Notation says where that is.
struct Written {
  std::optional<int> row;
  int col = 0;  // If it was a letter, `a` is 0.
  bool lettered = false;
};

// A cell or a column as the engine counts them. It may be off the board.
struct Spot {
  std::optional<int> row;
  int col = 0;

  engine::Cell On(const engine::Game& game) const {
    return row ? engine::Cell{*row, col} : game.Landing(col);
  }
  friend bool operator==(const Spot&, const Spot&) = default;
};

enum class RowOne : uint8_t { kTop, kBottom };

// One way of counting. By default `b1` is `0,1`, in the top row.
struct Notation {
  Spot Place(Written written, int rows) const;

  // One cell in any form. The error says how to write one.
  absl::StatusOr<Spot> Parse(std::string_view text,
                             const engine::Rules& rules) const;

  // What stands at the board's edges, and what a move is called.
  std::string RowLabel(int row, int rows) const;
  std::string ColumnLabel(int col) const;
  std::string Name(engine::Cell cell, const engine::Rules& rules) const;

  // Such as "a cell, like b1".
  std::string HowToWrite(const engine::Rules& rules) const;

  // Where numbers begin that have no letter. Given, cells are shown as numbers.
  std::optional<int> count_from;
  // Where the first row is, in either form.
  std::optional<RowOne> row_one;
};

// a to z, then aa, ab and so on.
std::string ColumnLetters(int col);

// A whole number without a sign, which programs may write as 2.0 or 2e+00.
std::optional<int> ParseNumber(std::string_view word);

// One or two letters in either case, and perhaps a row number.
std::optional<Written> ParseLettered(std::string_view word);

// One or more lettered cells, such as "h8i9". Empty for any other word.
std::vector<Written> ParseJoined(std::string_view word);

// "X" or "o", if it is one of so many players'. Otherwise kNone.
engine::Mark ParseMark(std::string_view word, int players);

// One cell or column in any form.
std::optional<Written> ParseWritten(std::string_view text);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_NOTATION_H_
