#ifndef ENGINE_TIC_TAC_TOE_H_
#define ENGINE_TIC_TAC_TOE_H_

#include <cstdint>

#include "engine/game.h"

namespace tictactoe::engine {

enum class MoveResult : uint8_t { kSuccess, kWin, kDraw, kInvalid };

// The classic 3×3 game, for callers that need no more. X moves first.
class TicTacToe {
 public:
  // kInvalid, changing nothing, for a cell off the board or occupied, a move
  // out of turn, or a game that is over. game().Check() tells which.
  MoveResult Move(int row, int col, Mark player) {
    if (game_.Play(engine::Move({row, col}, player)) != Legality::kLegal) {
      return MoveResult::kInvalid;
    }
    if (!game_.over()) return MoveResult::kSuccess;
    return game_.status() == GameStatus::kWin ? MoveResult::kWin
                                              : MoveResult::kDraw;
  }

  // Takes back the last move. False if there is none.
  bool Undo() { return game_.Undo(); }

  const Game& game() const { return game_; }

 private:
  Game game_;
};

}  // namespace tictactoe::engine

#endif  // ENGINE_TIC_TAC_TOE_H_
