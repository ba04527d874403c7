#ifndef ENGINE_WINNING_STRATEGY_H_
#define ENGINE_WINNING_STRATEGY_H_

#include <memory>
#include <vector>

#include "engine/board.h"
#include "engine/move.h"
#include "engine/rule_set.h"
#include "engine/rules.h"

namespace tictactoe::engine {

// A rule set that only says which moves win.
class WinningStrategy : public RuleSet {
 public:
  // `move` has just been put on `board`. Returns whether it wins.
  virtual bool OnMove(const Board& board, Move move) = 0;

  // As Copy.
  virtual std::unique_ptr<WinningStrategy> Clone() const = 0;

  Verdict Judge(const Board& board, Move move) override {
    return OnMove(board, move) ? Verdict::kWin : Verdict::kGoesOn;
  }
  Objection ObjectTo(const Board& /*board*/, Move /*move*/) const final {
    return {};
  }
  std::unique_ptr<RuleSet> Copy() const final { return Clone(); }
  Promises promises() const override { return {.never_objects = true}; }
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
