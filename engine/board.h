#ifndef ENGINE_BOARD_H_
#define ENGINE_BOARD_H_

#include <string>

#include "absl/container/inlined_vector.h"
#include "engine/mark.h"
#include "engine/move.h"

namespace tictactoe::engine {

// A grid of marks. It knows its bounds, and no rule of playing or winning.
class Board {
 public:
  Board(int rows, int cols) : rows_(rows), cols_(cols), cells_(size()) {}

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  int size() const { return rows_ * cols_; }

  bool Contains(Cell cell) const {
    return cell.row >= 0 && cell.row < rows_ && cell.col >= 0 &&
           cell.col < cols_;
  }

  // These require Contains(cell). Indexes run row by row from 0.
  int IndexOf(Cell cell) const { return cell.row * cols_ + cell.col; }
  Mark At(Cell cell) const { return cells_[IndexOf(cell)]; }
  void Set(Cell cell, Mark mark) { cells_[IndexOf(cell)] = mark; }

  // One symbol a cell, such as "X.O".
  std::string RowText(int row) const {
    std::string text(cols_, '.');
    for (int col = 0; col < cols_; ++col) text[col] = Symbol(At({row, col}));
    return text;
  }

  friend bool operator==(const Board&, const Board&) = default;

 private:
  int rows_;
  int cols_;
  absl::InlinedVector<Mark, 48> cells_;
};

}  // namespace tictactoe::engine

#endif  // ENGINE_BOARD_H_
