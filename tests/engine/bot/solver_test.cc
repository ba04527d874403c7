#include <map>

#include "engine/bot/bot.h"
#include "tests/engine/boards.h"
#include "tests/support/expect.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;
using engine::Game;
using engine::Rules;

// Plain minimax over Game, with nothing but a memo.
class Minimax {
 public:
  int AfterMove(Game& game, Cell cell) {
    const int win = WinNow(game.board().size() - game.move_count());
    test::MustPlay(game, cell);
    const int score =
        game.status() == engine::GameStatus::kWin ? win : -Score(game);
    game.Undo();
    return score;
  }

  int Score(Game& game) {
    if (game.over()) return 0;
    const auto [known, is_new] =
        memo_.emplace(test::Drawing(game.board()), -1000);
    if (!is_new) return known->second;
    for (const Cell cell : test::LegalMoves(game)) {
      known->second = std::max(known->second, AfterMove(game, cell));
    }
    return known->second;
  }

 private:
  std::map<std::string, int> memo_;
};

void ExpectScore(const Evaluation& evaluation, int score, int empty) {
  const Outcome decisive = score > 0 ? Outcome::kWin : Outcome::kLoss;
  EXPECT_EQ(evaluation.outcome, score == 0 ? Outcome::kDraw : decisive);
  EXPECT_EQ(evaluation.plies, PliesToEnd(score, empty));
}

// Plays at random, around wins where it can, until `empty` cells are left.
void CheckRandomPosition(Bot& bot, test::Dice& dice, const Rules& rules,
                         int empty) {
  Game game = *Game::Create(rules);
  for (int tries = 0;
       tries < 500 && game.board().size() - game.move_count() > empty;
       ++tries) {
    test::MustPlay(game, dice.Pick(game.legal_moves()));
    if (game.over()) game.Undo();
  }
  if (game.board().size() - game.move_count() > empty) return;
  empty = game.board().size() - game.move_count();
  SCOPED_TRACE(testing::Message()
               << "k=" << rules.win_length << " gravity=" << rules.gravity
               << " exact=" << rules.exact_length << "\n"
               << test::Drawing(game.board()));
  Minimax minimax;
  const Analysis analysis = bot.Analyze(game, /*each_move=*/true, Unlimited());
  ExpectScore(analysis.best, minimax.Score(game), empty);
  EXPECT_EQ(minimax.AfterMove(game, analysis.best.cell), minimax.Score(game));
  EXPECT_EQ(analysis.moves.size(), game.legal_moves().size());
  for (const Evaluation& move : analysis.moves) {
    ExpectScore(move, minimax.AfterMove(game, move.cell), empty);
  }
}

TEST(SolverTest, AgreesWithMinimaxOnRandomRules) {
  test::Dice dice;
  Bot bot;
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const Rules rules = test::RandomRules(dice, 6, 2);
    CheckRandomPosition(bot, dice, rules,
                        dice.Between(1, rules.gravity ? 12 : 8));
  }
}

TEST(SolverTest, AgreesWithMinimaxOnEverySizeOfConnectFour) {
  test::Dice dice;
  Bot bot;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const Rules rules = {dice.Between(1, 7), dice.Between(4, 8), 4,
                         /*gravity=*/true};
    CheckRandomPosition(bot, dice, rules, dice.Between(1, 13));
  }
}

Outcome OutcomeOfEmptyBoard(const Rules& rules) {
  return Bot()
      .Analyze(*Game::Create(rules), /*each_move=*/false, Unlimited())
      .best.outcome;
}

// John Tromp's results, by columns and rows.
TEST(SolverTest, SmallConnectFourBoards) {
  for (const auto& [cols, rows] :
       {std::pair{4, 4}, {5, 4}, {7, 4}, {4, 5}, {5, 5}, {6, 5}, {7, 5}}) {
    EXPECT_EQ(OutcomeOfEmptyBoard({rows, cols, 4, true}), Outcome::kDraw)
        << cols << "x" << rows;
  }
  for (const auto& [cols, rows] : {std::pair{6, 4}, {8, 4}, {6, 6}}) {
    EXPECT_EQ(OutcomeOfEmptyBoard({rows, cols, 4, true}), Outcome::kLoss)
        << cols << "x" << rows;
  }
}

TEST(SolverTest, KnownMnkGames) {
  for (const Rules& rules : {Rules{3, 3, 3}, {4, 3, 4}, {4, 4, 4}, {5, 5, 4}}) {
    EXPECT_EQ(OutcomeOfEmptyBoard(rules), Outcome::kDraw)
        << rules.rows << "," << rules.cols;
  }
  EXPECT_EQ(OutcomeOfEmptyBoard({4, 3, 3}), Outcome::kWin);
  EXPECT_EQ(OutcomeOfEmptyBoard({4, 4, 3}), Outcome::kWin);
}

// The first line of each of Pascal Pons' sets but the hardest.
TEST(SolverTest, PonsScores) {
  Bot bot;
  for (const auto& [columns, score] :
       std::map<std::string, int>{{"2252576253462244111563365343671351441", -1},
                                  {"5554224333234511764415115", 4},
                                  {"274552224131661", 0},
                                  {"32164625", 11},
                                  {"32751571231557", -3}}) {
    const Proof proof = bot.Solve(test::Dropped(columns), Unlimited());
    EXPECT_TRUE(proof.exact());
    EXPECT_EQ(proof.low, score) << columns;
  }
}

TEST(SolverTest, WhatIsNotProvenIsUnknownWithALegalGuess) {
  Bot bot;
  for (const Rules& rules :
       {Rules::ConnectFour(), Rules::Gomoku(), Rules{100, 100, 5}}) {
    const Game game = *Game::Create(rules);
    const Analysis analysis =
        bot.Analyze(game, /*each_move=*/true, NodeLimit(20'000));
    EXPECT_EQ(analysis.best.outcome, Outcome::kUnknown);
    EXPECT_EQ(analysis.best.plies, 0);
    EXPECT_EQ(game.Check({analysis.best.cell, game.turn()}),
              engine::Legality::kLegal);
    EXPECT_EQ(analysis.moves.size(), game.legal_moves().size());
  }
}

}  // namespace
}  // namespace tictactoe::bot
