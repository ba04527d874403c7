#ifndef ENGINE_STEPS_H_
#define ENGINE_STEPS_H_

#include <array>

#include "engine/move.h"

namespace tictactoe::engine {

// One step along a row, a column and each diagonal.
inline constexpr std::array<Cell, 4> kSteps = {
    {{0, 1}, {1, 0}, {1, 1}, {1, -1}}};

constexpr Cell Walk(Cell from, Cell step, int times) {
  return {from.row + step.row * times, from.col + step.col * times};
}

}  // namespace tictactoe::engine

#endif  // ENGINE_STEPS_H_
