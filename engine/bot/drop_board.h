#ifndef ENGINE_BOT_DROP_BOARD_H_
#define ENGINE_BOT_DROP_BOARD_H_

#include <array>
#include <cstdint>

#include "engine/game.h"

namespace tictactoe::bot {

// The geometry of four in a row under gravity, on a board that fits one word.
// A column takes rows + 1 bits, from the bottom up. The spare bit on top, the
// column's lid, is never set in a position, so no line wraps around.
struct DropBoard {
  using Bits = uint64_t;
  static constexpr int kMaxCols = 8;

  static bool Fits(const engine::Rules& rules) {
    return rules.gravity && rules.win_length == 4 && !rules.exact_length &&
           rules.players == 2 && rules.cols <= kMaxCols && rules.rows < 16 &&
           (rules.rows + 1) * rules.cols <= 64;
  }

  explicit DropBoard(const engine::Rules& rules)
      : rows(rules.rows), cols(rules.cols) {
    for (int col = 0; col < cols; ++col) {
      for (int row = 0; row < rows; ++row) {
        column[col] |= BitOf({row, col});
        (row % 2 == 0 ? upper : lower) |= BitOf({row, col});
      }
      bottom |= BitOf({rows - 1, col});
    }
    cells = upper | lower;
    lids = bottom << rows;
  }

  Bits BitOf(engine::Cell cell) const {
    return Bits{1} << (cell.col * (rows + 1) + rows - 1 - cell.row);
  }

  // The next free cell of each column, given all the stones.
  Bits Playable(Bits stones) const { return (stones + bottom) & cells; }

  // In each column, the cells up to and including the lowest of `stops`.
  Bits UpTo(Bits stops) const {
    return ((stops | lids) ^ ((stops | lids) - bottom)) & cells;
  }

  // The whole of each column that holds one of `bits`.
  Bits ColumnsOf(Bits bits) const {
    const Bits marked = ((bits | lids) - bottom) & lids;
    return marked - (marked >> rows);
  }

  // The cells, free or not, that would give `own` four in a row.
  Bits Threats(Bits own) const {
    const Bits vertical = (own << 1) & (own << 2) & (own << 3);
    return (vertical | Gaps(own, rows) | Gaps(own, rows + 1) |
            Gaps(own, rows + 2)) &
           cells;
  }

  // Not 0 if `own` holds four in a row.
  Bits Fours(Bits own) const {
    return Run(own, 1) | Run(own, rows) | Run(own, rows + 1) |
           Run(own, rows + 2);
  }

  // Different for every position.
  Bits Key(Bits own, Bits stones) const { return own + stones + bottom; }

  // Flips a position or a key from left to right.
  Bits Mirror(Bits bits) const {
    const Bits one_column = (Bits{2} << rows) - 1;
    Bits mirrored = 0;
    for (int col = 0; col < cols; ++col, bits >>= rows + 1) {
      mirrored = mirrored << (rows + 1) | (bits & one_column);
    }
    return mirrored;
  }

  int rows;
  int cols;
  std::array<Bits, kMaxCols> column = {};
  Bits bottom = 0;
  Bits lids = 0;
  Bits cells = 0;
  Bits upper = 0;  // The top row and every second one below it.
  Bits lower = 0;  // The other rows.

 private:
  static Bits Gaps(Bits own, int step) {
    const Bits before = own << step;
    const Bits after = own >> step;
    const Bits two_before = before & (before << step);
    const Bits two_after = after & (after >> step);
    return (two_before & ((two_before << step) | after)) |
           (two_after & ((two_after >> step) | before));
  }

  static Bits Run(Bits own, int step) {
    const Bits pairs = own & (own >> step);
    return pairs & (pairs >> 2 * step);
  }
};

// A position on a DropBoard.
struct DropPosition {
  static DropPosition Of(const DropBoard& board, const engine::Game& game) {
    DropPosition position = {.empty = game.board().size() - game.move_count()};
    for (const engine::Move move : game.moves()) {
      position.stones |= board.BitOf(move.cell());
      if (move.mark() == game.turn()) position.own |= board.BitOf(move.cell());
    }
    return position;
  }

  DropPosition After(DropBoard::Bits move) const {
    return {own ^ stones, stones | move, empty - 1};
  }

  DropBoard::Bits own = 0;     // Of the player to move.
  DropBoard::Bits stones = 0;  // Of both.
  int empty = 0;
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_DROP_BOARD_H_
