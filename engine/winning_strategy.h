#ifndef ENGINE_WINNING_STRATEGY_H_
#define ENGINE_WINNING_STRATEGY_H_

#include <memory>
#include <vector>

#include "engine/board.h"
#include "engine/move.h"
#include "engine/rules.h"

namespace tictactoe::engine {

// The rule of winning. An instance serves one Game, which tells it of every
// move and take-back, so it may keep running totals.
class WinningStrategy {
 public:
  virtual ~WinningStrategy() = default;

  // `move` has just been put on `board`. Returns whether it wins.
  virtual bool OnMove(const Board& board, Move move) = 0;

  // `move`, the last one, has just been taken off the board.
  virtual void OnUndo(Move /*move*/) {}

  // The cells with which `move` won. Asked only while OnMove's true stands.
  virtual std::vector<Cell> WinningLine(const Board& board,
                                        Move move) const = 0;

  // A copy with the same totals, for a copy of the Game.
  virtual std::unique_ptr<WinningStrategy> Clone() const = 0;
};

// A whole row, column or diagonal of a square board, by counters: O(1) a move.
std::unique_ptr<WinningStrategy> FullLineStrategy(const Rules& rules);

// `win_length` in a row, by a look around the last move: O(win_length) a move.
// Its line is the whole run, from its upper or left end.
std::unique_ptr<WinningStrategy> InARowStrategy(const Rules& rules);

// The cheaper of the two that is right for `rules`.
std::unique_ptr<WinningStrategy> DefaultStrategy(const Rules& rules);

}  // namespace tictactoe::engine

#endif  // ENGINE_WINNING_STRATEGY_H_
