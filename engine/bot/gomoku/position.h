#ifndef ENGINE_BOT_GOMOKU_POSITION_H_
#define ENGINE_BOT_GOMOKU_POSITION_H_

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/bot/gomoku/weights.h"
#include "engine/game.h"

namespace tictactoe::bot::gomoku {

// A position of five in a row, for searching. It keeps each side's pattern on
// every empty cell, the cells by threat, and the sum of their values. A move
// updates only the cells on its four lines, whatever the size of the board.
//
// Sides are 0 and 1, as seats are. A cell is a number of this class's own.
class Position {
 public:
  static constexpr int kNoCell = 0;

  // Five in a row for two, without gravity: ordinary, exact or renju.
  static bool Fits(const engine::Rules& rules);

  // The rules fit. `weights` outlives this.
  explicit Position(const engine::Rules& rules,
                    const Weights& weights = Weights::Tuned());
  explicit Position(const engine::Game& game,
                    const Weights& weights = Weights::Tuned());

  // `cell` is empty, or kNoCell to pass. No move before it has made five.
  void Play(int cell);
  void Undo();

  int side() const { return static_cast<int>(moves_.size() % 2); }
  int empty() const { return empty_; }
  const Weights& weights() const { return weights_; }
  // Two independent hashes of the stones and the turn.
  const std::array<uint64_t, 2>& hashes() const { return hashes_; }
  // The move `plies` ago, from 1. kNoCell for a pass, or if there was none.
  int Played(int plies) const {
    return plies > std::ssize(moves_) ? kNoCell : moves_.end()[-plies];
  }

  // Every cell is below this, and so is the border around them.
  int size() const { return static_cast<int>(points_.size()); }
  int IndexOf(engine::Cell cell) const {
    return (cell.row + kReach) * stride_ + cell.col + kReach;
  }
  engine::Cell CellAt(int cell) const {
    return {points_[cell].row, points_[cell].col};
  }
  engine::Cell middle() const { return middle_; }
  int step(int direction) const { return steps_[direction]; }
  // False for the border, which is kReach steps wide.
  bool IsEmpty(int cell) const { return points_[cell].empty; }

  // Whether `side` can commit fouls.
  bool restricted(int side) const { return renju_ && side == 0; }
  // Whether the side to move may play the empty `cell`. Changes nothing.
  bool Allows(int cell) {
    return !restricted(side()) || prospect(0, cell).foul == Foul::kNo ||
           !IsFoul(cell);
  }

  // How many empty cells are sure to be no foul for X.
  int surely_allowed() const { return empty_ - doubtful_; }

  // These are about an empty cell.
  Pattern pattern(int side, int cell) const {
    return points_[cell].patterns[side];
  }
  const Weights::Prospect& prospect(int side, int cell) const {
    return prospects_[side][pattern(side, cell).code()];
  }
  Threat threat(int side, int cell) const {
    return prospect(side, cell).threat;
  }
  // What that would be with the other side's stone `offset` steps away.
  Threat ThreatIfBlocked(int side, int cell, int direction, int offset) const;

  // How many cells make exactly `threat` for `side`.
  int Count(int side, Threat threat) const {
    return counts_[side][static_cast<int>(threat)];
  }
  // Whether the side to move has an open three, or as much, to answer.
  bool FacesOpenFour() const {
    return Count(1 - side(), Threat::kOpenFour) > 0;
  }
  // A cell that makes exactly `threat`. There must be one.
  int Find(int side, Threat threat) const;
  // Calls `visit` with each cell where a side makes at least its `least`
  // threat. It may play moves, if it takes them back.
  template <typename Visit>
  void ForEach(int side, Threat least, Visit visit) const {
    for (int block = 0; block < std::ssize(blocks_); ++block) {
      VisitBits(block, AtLeast(block, side, least), visit);
    }
  }
  template <typename Visit>
  void ForEachOfEitherSide(Threat least, Visit visit) const {
    for (int block = 0; block < std::ssize(blocks_); ++block) {
      VisitBits(block, AtLeast(block, 0, least) | AtLeast(block, 1, least),
                visit);
    }
  }
  // What a node adds to a Budget: more than 1 where those scans are long.
  int node_cost() const { return 1 + size() / 1024; }

  // The sum of Prospect::value over the empty cells.
  int Value(int side, Role role) const { return values_[side][role]; }

 private:
  struct Point {
    std::array<std::array<Line, 2>, kDirections> lines = {};  // Then by side.
    std::array<Pattern, 2> patterns = {};
    int16_t row = 0;
    int16_t col = 0;
    bool empty = false;
  };
  // A bit for each of 64 cells, by side and threat.
  using Block = std::array<std::array<uint64_t, kThreats>, 2>;

  uint64_t AtLeast(int block, int side, Threat least) const {
    uint64_t bits = 0;
    for (int threat = static_cast<int>(least); threat < kThreats; ++threat) {
      bits |= blocks_[block][side][threat];
    }
    return bits;
  }
  template <typename Visit>
  static void VisitBits(int block, uint64_t bits, Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
      visit(64 * block + std::countr_zero(bits));
    }
  }

  void AddCell(engine::Cell cell, const engine::Rules& rules);
  // Puts a stone of `owner` on `cell` (+1), or takes the last one off (-1).
  void Change(int cell, int owner, int sign);
  void Tally(int cell, int side, int sign);
  Shape ShapeWith(int side, int cell, int direction, int offset,
                  int digit) const;
  bool IsFoul(int cell);

  const Weights& weights_;
  bool renju_;
  int reach_;  // How far along a line a stone matters.
  engine::Cell middle_;
  int stride_;
  std::array<int, kDirections> steps_;
  std::array<const Shape*, 2> shapes_ = {};
  std::array<const Weights::Prospect*, 2> prospects_ = {};

  std::vector<Point> points_;
  std::vector<Block> blocks_;
  std::array<std::array<int, kThreats>, 2> counts_ = {};
  std::array<std::array<int, 2>, 2> values_ = {};
  int doubtful_ = 0;
  std::vector<int> moves_;
  int empty_;
  std::array<uint64_t, 2> hashes_ = {};
};

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_POSITION_H_
