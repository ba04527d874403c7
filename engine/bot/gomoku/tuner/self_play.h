#ifndef ENGINE_BOT_GOMOKU_TUNER_SELF_PLAY_H_
#define ENGINE_BOT_GOMOKU_TUNER_SELF_PLAY_H_

#include <cstdint>
#include <vector>

#include "engine/bot/gomoku/position.h"
#include "engine/bot/gomoku/tuner/fit.h"
#include "engine/bot/table.h"

namespace tictactoe::bot::gomoku {

// The weights that Evaluate and Urgency add up.
Sum ValueSum(const Position& position);
Sum UrgencySum(const Position& position, int cell);

// What games have to teach.
struct Lessons {
  std::vector<Example> values;     // How positions turned out.
  std::vector<Example> urgencies;  // Which moves the search chose.
};

// Plays one game of gomoku from a random opening, searching `nodes` a move, and
// adds to `lessons`. `table` holds nothing from other rules or weights.
void PlayItself(const Weights& weights, int nodes, uint64_t seed, Table& table,
                Lessons& lessons);

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_TUNER_SELF_PLAY_H_
