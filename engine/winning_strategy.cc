#include "engine/winning_strategy.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "engine/steps.h"

namespace tictactoe::engine {
namespace {

// The base of a final class, which spares each move a second virtual call.
template <typename Self>
class BuiltIn : public WinningStrategy {
 public:
  Verdict Judge(const Board& board, Move move) final {
    [[clang::always_inline]] return static_cast<Self*>(this)->OnMove(board,
                                                                     move)
        ? Verdict::kWin
        : Verdict::kGoesOn;
  }

  std::unique_ptr<WinningStrategy> Clone() const final {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }

 private:
  BuiltIn() = default;
  friend Self;
};

class InARow final : public BuiltIn<InARow> {
 public:
  explicit InARow(const Rules& rules)
      : length_(rules.win_length),
        exact_(rules.exact_length),
        width_(rules.rows * (rules.cols + 1) < 64 ? rules.cols + 1 : 0) {}

  bool OnMove(const Board& board, Move move) override {
    if (width_ > 0 && !HasRun(Flip(move))) return false;
    // Spelled out so that each direction is compiled with constant steps.
    return WinsAlong(board, move, kSteps[0]) ||
           WinsAlong(board, move, kSteps[1]) ||
           WinsAlong(board, move, kSteps[2]) ||
           WinsAlong(board, move, kSteps[3]);
  }

  void OnUndo(Move move) override {
    if (width_ > 0) Flip(move);
  }

  std::vector<Cell> WinningLine(const Board& board, Move move) const override {
    std::vector<Cell> line;
    for (const Cell step : kSteps) {
      if (!WinsAlong(board, move, step)) continue;
      const int after = Run(board, move, step, 1);
      for (int i = -Run(board, move, step, -1); i <= after; ++i) {
        line.push_back(Walk(move.cell(), step, i));
      }
      break;
    }
    return line;
  }

 private:
  // On a small board each player's marks also fit one word, with a spare column
  // against wrapping. That rules out most moves without a branch to mispredict.
  uint64_t Flip(Move move) {
    const int bit = move.cell().row * width_ + move.cell().col;
    return marks_[SeatOf(move.mark())] ^= uint64_t{1} << bit;
  }

  bool HasRun(uint64_t marks) const {
    uint64_t across = marks, down = marks, falling = marks, rising = marks;
    for (int run = 1; run < length_; ++run) {
      across &= across >> 1;
      down &= down >> width_;
      falling &= falling >> width_ >> 1;
      rising &= rising >> (width_ - 1);
    }
    return (across | down | falling | rising) != 0;
  }

  // The mover's marks next to the move on one side, up to length_ of them.
  [[gnu::always_inline]] int Run(const Board& board, Move move, Cell step,
                                 int side) const {
    int run = 0;
    for (Cell cell = Walk(move.cell(), step, side);
         board.Contains(cell) && board.At(cell) == move.mark() && run < length_;
         cell = Walk(cell, step, side)) {
      ++run;
    }
    return run;
  }

  [[gnu::always_inline]] bool WinsAlong(const Board& board, Move move,
                                        Cell step) const {
    const int run = Run(board, move, step, -1) + 1 + Run(board, move, step, 1);
    return exact_ ? run == length_ : run >= length_;
  }

  int length_;
  bool exact_;
  int width_;  // Of a row in marks_; 0 if the board is too large.
  std::array<uint64_t, kMaxPlayers> marks_ = {};
};

class FullLine final : public BuiltIn<FullLine> {
 public:
  explicit FullLine(const Rules& rules)
      : side_(rules.rows),
        counts_(static_cast<size_t>(rules.players) * Lines()) {}

  bool OnMove(const Board& /*board*/, Move move) override {
    return Count(move, 1) == side_;
  }

  void OnUndo(Move move) override { Count(move, -1); }

  std::vector<Cell> WinningLine(const Board& board, Move move) const override {
    return InARow({.win_length = side_}).WinningLine(board, move);
  }

 private:
  size_t Lines() const { return 2 * side_ + 2; }

  // Adds to the mover's count on each line through the move, and returns the
  // highest. A diagonal that misses the move gets 0, which saves a branch.
  int Count(Move move, int change) {
    const auto [row, col] = move.cell();
    uint16_t* counts = &counts_[SeatOf(move.mark()) * Lines()];
    return std::max({counts[0] += row == col ? change : 0,
                     counts[1] += row + col == side_ - 1 ? change : 0,
                     counts[2 + row] += change,
                     counts[2 + side_ + col] += change});
  }

  int side_;
  // For each player: the two diagonals, the rows, the columns.
  absl::InlinedVector<uint16_t, 16> counts_;
};

}  // namespace

std::unique_ptr<WinningStrategy> FullLineStrategy(const Rules& rules) {
  return std::make_unique<FullLine>(rules);
}

std::unique_ptr<WinningStrategy> InARowStrategy(const Rules& rules) {
  return std::make_unique<InARow>(rules);
}

std::unique_ptr<WinningStrategy> DefaultStrategy(const Rules& rules) {
  const bool full = rules.rows == rules.cols && rules.win_length == rules.rows;
  return full ? FullLineStrategy(rules) : InARowStrategy(rules);
}

}  // namespace tictactoe::engine
