#ifndef CLIENT_RECORDS_NOTATION_H_
#define CLIENT_RECORDS_NOTATION_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/game.h"

// How people write cells: `row,col` from 0, or a column letter and a row number
// from 1 at the top, so `b1` is 0,1. Under gravity the column's letter or
// number is enough.
namespace tictactoe::cli {

// A cell as it was written, which may be off the board.
struct Spot {
  std::optional<int> row;
  int col = 0;

  engine::Cell On(const engine::Game& game) const {
    return row ? engine::Cell{*row, col} : game.Landing(col);
  }
  friend bool operator==(const Spot&, const Spot&) = default;
};

// a to z, then aa, ab and so on.
std::string ColumnName(int col);
std::string CellName(engine::Cell cell);

// Digits alone, and few enough of them to fit.
std::optional<int> ParseNumber(std::string_view word);

// One or two letters in either case, and perhaps a row number.
std::optional<Spot> ParseLettered(std::string_view word);

// One cell in any form. The error says how to write one.
absl::StatusOr<Spot> ParseSpot(std::string_view text, bool gravity);

// Someone else's text, with everything that could drive a terminal escaped.
std::string Printable(std::string_view text);

}  // namespace tictactoe::cli

#endif  // CLIENT_RECORDS_NOTATION_H_
