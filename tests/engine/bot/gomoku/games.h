#ifndef TESTS_ENGINE_BOT_GOMOKU_GAMES_H_
#define TESTS_ENGINE_BOT_GOMOKU_GAMES_H_

#include <array>
#include <string>
#include <vector>

#include "engine/bot/gomoku/position.h"
#include "engine/game.h"
#include "tests/engine/boards.h"
#include "tests/support/seed.h"

namespace tictactoe::test {

inline constexpr std::array<engine::Rules, 3> kFiveInARow = {
    engine::Rules::Gomoku(),
    {15, 15, 5, /*gravity=*/false, /*exact_length=*/true},
    engine::Rules::Renju()};

// A drawing of the upper left of the board.
inline engine::Game DrawnCorner(const engine::Rules& rules,
                                std::vector<std::string> rows) {
  rows.resize(rules.rows);
  for (std::string& row : rows) row.resize(rules.cols, '.');
  return Drawn(rules, rows);
}

// Up to `moves` random ones within a square of `side` cells, none of which
// makes `too_much` of a threat. `position` follows `game`.
inline void Scatter(engine::Game& game, bot::gomoku::Position& position,
                    Dice& dice, int moves, int side,
                    bot::gomoku::Threat too_much) {
  const int rows = std::min(side, game.rules().rows);
  const int cols = std::min(side, game.rules().cols);
  const engine::Cell corner = {dice.Between(0, game.rules().rows - rows),
                               dice.Between(0, game.rules().cols - cols)};
  for (int tries = 30 * moves; moves > 0 && tries > 0; --tries) {
    const engine::Cell cell = {corner.row + dice.Between(0, rows - 1),
                               corner.col + dice.Between(0, cols - 1)};
    const int index = position.IndexOf(cell);
    if (!position.IsEmpty(index) ||
        position.threat(position.side(), index) >= too_much ||
        game.Play(cell) != engine::Legality::kLegal) {
      continue;
    }
    if (game.over()) {
      game.Undo();
    } else {
      position.Play(index);
      --moves;
    }
  }
}

}  // namespace tictactoe::test

#endif  // TESTS_ENGINE_BOT_GOMOKU_GAMES_H_
