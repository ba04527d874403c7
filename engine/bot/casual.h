#ifndef ENGINE_BOT_CASUAL_H_
#define ENGINE_BOT_CASUAL_H_

#include <cstdint>

#include "engine/game.h"

// The levels that are meant to be beaten. Each is a function of the position
// and `dice`, a random number, alone.
namespace tictactoe::bot {

// Any legal move, all equally likely.
engine::Cell RandomMove(const engine::Game& game, uint64_t dice);

// Wins and blocks, and otherwise plays some promising cell without looking
// ahead.
engine::Cell EasyMove(const engine::Game& game, uint64_t dice);

// Looks at the replies to its moves, but now and then plays as EasyMove does.
engine::Cell MediumMove(const engine::Game& game, uint64_t dice);

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_CASUAL_H_
