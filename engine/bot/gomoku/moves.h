#ifndef ENGINE_BOT_GOMOKU_MOVES_H_
#define ENGINE_BOT_GOMOKU_MOVES_H_

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "engine/bot/gomoku/position.h"

// Which moves there are for the side to move, and in what order to try them.
namespace tictactoe::bot::gomoku {

// In king's moves, and at most kFar, as it is from kNoCell.
inline int Distance(const Position& position, int cell, int other) {
  if (other == Position::kNoCell) return kFar;
  const engine::Cell a = position.CellAt(cell);
  const engine::Cell b = position.CellAt(other);
  return std::min(kFar,
                  std::max(std::abs(a.row - b.row), std::abs(a.col - b.col)));
}

// The higher, the likelier that `cell` is the best move.
int Urgency(const Position& position, int cell);

// Up to `count` legal moves, the most urgent first; `seed` decides between
// equals. Only a five if there is one, and else only the block of one. At least
// one if any move is legal.
std::vector<int> Promising(Position& position, int count, uint64_t seed);

// Empty cells, which may be fouls. Keep one for each ply: it reuses its memory.
class MoveList {
 public:
  // These replace the list. None is for a position in which a side can make
  // five, since that leaves no choice.

  // The moves that make at least the `least` threat.
  void FindThreats(const Position& position, Threat least);
  // When the opponent threatens an open four: the moves that stop it, and
  // fours. After any other the opponent makes it.
  void FindDefences(const Position& position);
  // The defences if they are called for, and else the cells that make a two or
  // more for either side.
  void FindSensible(const Position& position);
  void FindAll(const Position& position);

  // Puts `cell` ahead of the others, if it is in the list.
  void Prefer(int cell);

  // Takes out the most urgent move. kNoCell when none is left.
  int Next();

  int size() const { return static_cast<int>(moves_.size()); }

 private:
  struct Move {
    int urgency;
    int cell;
  };

  void Add(const Position& position, int cell) {
    moves_.push_back({Urgency(position, cell), cell});
  }

  std::vector<Move> moves_;
};

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_MOVES_H_
