#ifndef ENGINE_BOT_GOMOKU_TUNER_FIT_H_
#define ENGINE_BOT_GOMOKU_TUNER_FIT_H_

#include <cstdint>
#include <span>
#include <vector>

#include "engine/bot/gomoku/weights.h"

namespace tictactoe::bot::gomoku {

// A sum of weights, as how many times each of them counts.
struct Term {
  uint16_t weight;
  uint16_t times;
};
using Sum = std::vector<Term>;

// A choice between sums, each the logarithm of its odds, and the `chance` that
// the first should have. The rest of the chance is the second's. To win or to
// lose is such a choice, and so is the best move against the others.
struct Example {
  std::vector<Sum> options;  // Two or more.
  float chance = 1;
};

// The mean cross-entropy, in nats: lower is better.
double Loss(const Weights::Numbers& numbers, std::span<const Example> examples);

// Lowers that by gradient descent from `numbers`. A weight that no example
// mentions stays as it is.
Weights::Numbers Fit(const Weights::Numbers& numbers,
                     std::span<const Example> examples, int steps);

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_TUNER_FIT_H_
