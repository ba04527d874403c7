#ifndef TESTS_ENGINE_BOARDS_H_
#define TESTS_ENGINE_BOARDS_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/log/check.h"
#include "engine/game.h"
#include "tests/support/seed.h"

namespace tictactoe::test {

// The game that a drawing shows. Marks are played in turn, row by row from the
// bottom; one in lower case is played last.
inline engine::Game Drawn(engine::Rules rules,
                          const std::vector<std::string>& rows) {
  rules.rows = static_cast<int>(rows.size());
  rules.cols = static_cast<int>(rows[0].size());
  engine::Game game = engine::Game::Create(rules).value();
  const auto play = [&](char symbol) {
    for (int row = rules.rows - 1; row >= 0; --row) {
      for (int col = 0; col < rules.cols; ++col) {
        if (rows[row][col] == symbol &&
            game.Play(engine::Cell{row, col}) == engine::Legality::kLegal) {
          return true;
        }
      }
    }
    return false;
  };
  for (char mark = 'X'; play(mark) || play(static_cast<char>(mark | 0x20));) {
    mark = engine::Symbol(game.turn());
  }
  int marks = 0;
  for (const std::string& row : rows)
    marks += rules.cols - static_cast<int>(std::ranges::count(row, '.'));
  CHECK_EQ(game.move_count(), marks) << "the drawing cannot be played";
  return game;
}

inline engine::Rules RandomRules(Dice& dice, int max_side, int max_players) {
  engine::Rules rules = {dice.Between(1, max_side), dice.Between(1, max_side)};
  rules.win_length = dice.Between(1, std::max(rules.rows, rules.cols));
  if (dice.OneIn(4)) rules.cols = rules.win_length = rules.rows;
  rules.gravity = dice.OneIn(2);
  rules.exact_length = dice.OneIn(3);
  rules.players = dice.Between(2, max_players);
  return rules;
}

// Columns from 1, one digit a move.
inline engine::Game Dropped(
    std::string_view columns,
    const engine::Rules& rules = engine::Rules::ConnectFour()) {
  engine::Game game = engine::Game::Create(rules).value();
  for (const char digit : columns) {
    CHECK(game.Play(game.Landing(digit - '1')) == engine::Legality::kLegal)
        << columns;
  }
  return game;
}

// legal_moves(), in a copy that outlasts the next move.
inline std::vector<engine::Cell> LegalMoves(const engine::Game& game) {
  std::vector<engine::Cell> cells(game.legal_moves().begin(),
                                  game.legal_moves().end());
  std::ranges::sort(cells);
  return cells;
}

inline void MustPlay(engine::Game& game, engine::Cell cell) {
  CHECK(game.Play(cell) == engine::Legality::kLegal)
      << cell.row << "," << cell.col;
}

inline std::string Drawing(const engine::Board& board) {
  std::string text;
  for (int row = 0; row < board.rows(); ++row)
    text += board.RowText(row) + "\n";
  return text;
}

}  // namespace tictactoe::test

#endif  // TESTS_ENGINE_BOARDS_H_
