#ifndef ENGINE_BOT_LINE_BOARD_H_
#define ENGINE_BOT_LINE_BOARD_H_

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/bot/mix.h"
#include "engine/game.h"

namespace tictactoe::bot {

// A set of cells on a board of any size, by Board::IndexOf.
class Bitboard {
 public:
  explicit Bitboard(int cells = 0) : words_((cells + 63) / 64) {}

  bool Has(int cell) const { return (words_[cell / 64] >> cell % 64 & 1) != 0; }
  void Flip(int cell) { words_[cell / 64] ^= uint64_t{1} << cell % 64; }

  // Calls `visit` with each cell that is in both sets, in rising order.
  template <typename Visit>
  void ForEachAlsoIn(const Bitboard& other, Visit visit) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t w = words_[i] & other.words_[i]; w != 0; w &= w - 1) {
        visit(static_cast<int>(i) * 64 + std::countr_zero(w));
      }
    }
  }
  template <typename Visit>
  void ForEach(Visit visit) const {
    ForEachAlsoIn(*this, visit);
  }

 private:
  std::vector<uint64_t> words_;
};

// A two-player position under any rules, for searching. It tracks every window
// of win_length cells: a window is open for a side while that side could still
// win with it. Bitboards of the playable cells and of each side's threats, and
// all totals, follow each move in O(win_length²).
class LineBoard {
 public:
  // Sides are 0 and 1, as seats are.
  explicit LineBoard(const engine::Game& game);

  // `cell` is playable. Undo takes the cell that was played last.
  void Play(int cell) { Change(cell, 1); }
  void Undo(int cell) { Change(cell, -1); }

  const engine::Rules& rules() const { return rules_; }
  int side() const { return (size() - empty_) % 2; }
  int size() const { return rules_.rows * rules_.cols; }
  int empty() const { return empty_; }
  const Bitboard& playable() const { return playable_; }
  engine::Cell CellAt(int cell) const {
    return {cell / rules_.cols, cell % rules_.cols};
  }

  // What a Play and its Undo add to a Budget. On small boards nothing, as
  // their node's own cost covers them.
  int move_cost() const {
    return (size() + 384) / 512 + rules_.win_length * rules_.win_length / 64;
  }

  // Two independent hashes of the position.
  const std::array<uint64_t, 2>& hashes() const { return hashes_; }

  // The playable cells with which `side` would win at once.
  struct Wins {
    int count = 0;
    int cell = -1;  // One of them.
  };
  Wins WinsOf(int side) const;

  // Whether playing `cell` would leave `side` one mark short of a line.
  bool MakesThreat(int side, int cell) const {
    return prospects_[side][cell].two_short > 0;
  }

  // What `cell` is worth to `side`; 0 if no open window of theirs crosses it.
  int Pull(int side, int cell) const { return prospects_[side][cell].pull; }

  // The worth of all the open windows of `side`.
  int64_t Strength(int side) const { return strength_[side]; }

  // How many open windows of `side` lack exactly `missing` marks.
  int OpenWindows(int side, int missing) const { return open_[side][missing]; }

 private:
  struct Window {
    int first;
    int step;
    std::array<int16_t, 2> marks = {};
    std::array<int16_t, 2> spoilers = {};  // Closed while above 0.
  };
  // Sums over the open windows that cross a cell.
  struct Prospect {
    int pull = 0;
    int16_t one_short = 0;
    int16_t two_short = 0;
  };

  void AddWindows(engine::Cell step);
  void Change(int cell, int sign);
  void Adjust(Window& window, int side, int marks, int spoilers);
  void Tally(const Window& window, int side, int sign);

  engine::Rules rules_;
  int empty_;
  std::vector<Window> windows_;
  std::vector<std::vector<int>> crossing_;  // For each cell, its windows.
  // Under exact_length, the windows that a mark on the cell would make too
  // long.
  std::vector<std::vector<int>> flanking_;
  Bitboard playable_;
  std::array<Bitboard, 2> threats_;
  std::array<std::vector<Prospect>, 2> prospects_;
  std::array<std::vector<int>, 2> open_;
  std::array<int64_t, 2> strength_ = {};
  std::array<uint64_t, 2> hashes_ = {};
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_LINE_BOARD_H_
