#include "engine/bot/bot.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/bot/gomoku/games.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;
using engine::Game;
using engine::Mark;
using engine::Rules;
using gomoku::Position;
using gomoku::Threat;

double NoTime(int64_t /*nodes*/) { return 1; }

TEST(GomokuTest, WithNoTimeEveryLevelWinsBlocksAndKeepsToTheRules) {
  test::Dice dice;
  Bot bot;
  int forced = 0;
  for (int round = 0; round < 90; ++round) {
    Game game = *Game::Create(test::kFiveInARow[round / 30]);
    Position position(game);
    test::Scatter(game, position, dice, dice.Between(30, 70), 10,
                  Threat::kFive);
    const int side = position.side();
    std::vector<Cell> wanted;
    for (const int winner : {side, 1 - side}) {
      if (!wanted.empty() || position.Count(winner, Threat::kFive) == 0)
        continue;
      position.ForEach(winner, Threat::kFive, [&](int cell) {
        if (position.Allows(cell)) wanted.push_back(position.CellAt(cell));
      });
    }
    if (wanted.empty()) {
      wanted = test::LegalMoves(game);
    } else {
      ++forced;
    }
    for (const Level level : {Level::kEasy, Level::kMedium, Level::kBest}) {
      ASSERT_THAT(wanted,
                  testing::Contains(bot.ChooseMove(game, level, round, NoTime)))
          << test::Drawing(game.board());
    }
  }
  EXPECT_GT(forced, 20);
}

TEST(GomokuTest, RatherLosesRenjuThanBlockWithAFoul) {
  const Game game = test::DrawnCorner(Rules::Renju(), {"",       //
                                                       "....X",  //
                                                       "....X",  //
                                                       "....X",  //
                                                       "OOOO",   //
                                                       "....X",  //
                                                       "....X",  //
                                                       "",       //
                                                       "O"});
  Bot bot;
  for (const Level level : {Level::kEasy, Level::kMedium, Level::kBest}) {
    const Cell cell = bot.ChooseMove(game, level, 0, NodeLimit(1000));
    EXPECT_EQ(game.Check({cell, Mark::kX}), engine::Legality::kLegal);
  }
  const Evaluation best = bot.Analyze(game, false, NodeLimit(10'000)).best;
  EXPECT_EQ(best.outcome, Outcome::kLoss);
  EXPECT_EQ(best.plies, 2);
}

TEST(GomokuTest, AnalyzeCountsThePliesOfAShortWinUnderEachRule) {
  Bot bot;
  for (const Rules& rules : test::kFiveInARow) {
    const Game game = test::DrawnCorner(
        rules, {"O......O......O", "", "", "", "", ".....XXX"});
    const Analysis analysis = bot.Analyze(game, true, NodeLimit(50'000));
    EXPECT_EQ(analysis.best.outcome, Outcome::kWin);
    EXPECT_EQ(analysis.best.plies, 3);
    EXPECT_THAT(analysis.best.cell, testing::AnyOf(Cell{5, 4}, Cell{5, 8}));
    EXPECT_EQ(analysis.moves.size(), game.legal_moves().size());
  }
}

TEST(GomokuTest, BestPlaysToTheEndOnBoardsOfAnyShape) {
  Bot bot;
  for (const Rules& rules :
       {Rules{1, 40, 5}, {40, 1, 5}, {3, 17, 5}, {6, 6, 5}}) {
    Game game = *Game::Create(rules);
    while (!game.over()) {
      test::MustPlay(game,
                     bot.ChooseMove(game, Level::kBest, 0, NodeLimit(2000)));
    }
    EXPECT_EQ(game.status(), engine::GameStatus::kDraw);
  }
}

TEST(GomokuTest, BestAnswersAThreeInTheFarCornerOfALargeBoard) {
  const Game game = *Game::Replay(
      {300, 300, 5},
      std::vector<Cell>{{297, 294}, {0, 0}, {297, 295}, {9, 9}, {297, 296}});
  int64_t spent = 0;
  const Cell cell = Bot().ChooseMove(game, Level::kBest, 0, [&](int64_t nodes) {
    spent = nodes;
    return static_cast<double>(nodes) / 50'000;
  });
  EXPECT_THAT(cell, testing::AnyOf(Cell{297, 293}, Cell{297, 297}));
  EXPECT_LT(spent, 55'000);
}

}  // namespace
}  // namespace tictactoe::bot
