#ifndef ENGINE_BOT_GOMOKU_EVALUATION_H_
#define ENGINE_BOT_GOMOKU_EVALUATION_H_

#include "engine/bot/budget.h"
#include "engine/bot/gomoku/position.h"

// What a position is worth to the side to move, where the search goes no
// deeper. Neither side can make five in it. Nothing here is a proof.
namespace tictactoe::bot::gomoku {

inline constexpr int kMaxValue = 10'000;

// The sum of the weights that apply, within ±kMaxValue.
int Evaluate(const Position& position);

// In how many plies the side to move wins by a threat that cannot be answered,
// or 0 if it has none.
int PliesToWinAtOnce(const Position& position);

// The same, allowing a series of fours to lead up to that threat.
int PliesToWinByFours(Position& position, Budget& budget);

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_EVALUATION_H_
