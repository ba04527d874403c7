#ifndef ENGINE_MOVE_H_
#define ENGINE_MOVE_H_

#include <compare>

#include "absl/strings/str_format.h"
#include "engine/mark.h"

namespace tictactoe::engine {

// A place on a board or off it. Both count from 0; row 0 is at the top.
struct Cell {
  int row = 0;
  int col = 0;

  friend auto operator<=>(Cell, Cell) = default;

  template <typename Sink>
  friend void AbslStringify(Sink& sink, Cell cell) {
    absl::Format(&sink, "%d,%d", cell.row, cell.col);
  }
};

// A mark put on a cell. Immutable.
class Move {
 public:
  constexpr Move(Cell cell, Mark mark) : cell_(cell), mark_(mark) {}

  constexpr Cell cell() const { return cell_; }
  constexpr Mark mark() const { return mark_; }

  friend bool operator==(Move, Move) = default;

 private:
  Cell cell_;
  Mark mark_;
};

}  // namespace tictactoe::engine

#endif  // ENGINE_MOVE_H_
