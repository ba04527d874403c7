#include "engine/bot/gomoku/position.h"

#include <string_view>

#include "engine/bot/gomoku/evaluation.h"
#include "gtest/gtest.h"
#include "tests/engine/bot/gomoku/games.h"

namespace tictactoe::bot::gomoku {
namespace {

using engine::Cell;
using engine::Game;
using engine::Rules;

// What X makes at the '*'. The line is empty beyond the drawing.
Shape ShapeOf(std::string_view drawing, LineRule rule = LineRule::kFiveOrMore) {
  const int middle = static_cast<int>(drawing.find('*'));
  int line = 0;
  for (int i = 0; i < std::ssize(drawing); ++i) {
    if (drawing[i] == 'X') line += kOwn * Place(i - middle);
    if (drawing[i] == 'O') line += kBlocked * Place(i - middle);
  }
  return ShapesUnder(rule)[line];
}

TEST(ShapeTest, IsNamedAfterWhatItCanBecome) {
  EXPECT_EQ(ShapeOf("OXX*XO"), Shape::kDead);
  EXPECT_EQ(ShapeOf("O*"), Shape::kClosedOne);
  EXPECT_EQ(ShapeOf("*"), Shape::kOne);
  EXPECT_EQ(ShapeOf("OX*"), Shape::kClosedTwo);
  EXPECT_EQ(ShapeOf("X..*"), Shape::kNarrowTwo);
  EXPECT_EQ(ShapeOf("X.*"), Shape::kTwo);
  EXPECT_EQ(ShapeOf("X*"), Shape::kWideTwo);
  EXPECT_EQ(ShapeOf("O.XX*.O"), Shape::kClosedThree);
  EXPECT_EQ(ShapeOf("XX.*"), Shape::kThree);
  EXPECT_EQ(ShapeOf("XX*"), Shape::kWideThree);
  EXPECT_EQ(ShapeOf("XXX.*"), Shape::kFour);
  EXPECT_EQ(ShapeOf("XXX*"), Shape::kOpenFour);
  EXPECT_EQ(ShapeOf("XX*XX"), Shape::kFive);
}

TEST(ShapeTest, DependsOnWhatSixInARowIs) {
  EXPECT_EQ(ShapeOf("XXXXX*"), Shape::kFive);
  EXPECT_EQ(ShapeOf("XXXXX*", LineRule::kExactlyFive), Shape::kDead);
  EXPECT_EQ(ShapeOf("XXXXX*", LineRule::kRenju), Shape::kFoul);
  EXPECT_EQ(ShapeOf("X.XXX*", LineRule::kExactlyFive), Shape::kFour);
  EXPECT_EQ(ShapeOf("X.X*X.X", LineRule::kExactlyFive), Shape::kOpenFour);
  EXPECT_EQ(ShapeOf("X.X*X.X", LineRule::kRenju), Shape::kFoul);
}

TEST(PositionTest, KnowsTheRefereesFivesAndFouls) {
  test::Dice dice;
  int fives = 0;
  int fouls = 0;
  int false_double_threes = 0;
  for (int round = 0; round < 300; ++round) {
    Rules rules = test::kFiveInARow[std::min(round % 6, 2)];
    if (rules != Rules::Renju()) {
      rules.rows = dice.Between(1, 12);
      rules.cols = dice.Between(5, 12);
    }
    Game game = *Game::Create(rules);
    Position position(rules);
    test::Scatter(game, position, dice, 2 * dice.Between(10, 45) + round / 250,
                  12, Threat::kFive);
    for (int i = 0; i < game.board().size(); ++i) {
      const Cell cell = {i / rules.cols, i % rules.cols};
      const int index = position.IndexOf(cell);
      if (!position.IsEmpty(index)) continue;
      const bool legal =
          game.Check({cell, game.turn()}) == engine::Legality::kLegal;
      ASSERT_EQ(position.Allows(index), legal) << i << "\n"
                                               << test::Drawing(game.board());
      fouls += legal ? 0 : 1;
      if (legal &&
          position.prospect(position.side(), index).foul != Foul::kNo) {
        ++false_double_threes;
      }
      const bool five =
          position.threat(position.side(), index) == Threat::kFive;
      fives += five ? 1 : 0;
      // A move of renju is slow, so only some are tried.
      if (!legal || (!five && !dice.OneIn(20))) continue;
      test::MustPlay(game, cell);
      ASSERT_EQ(game.status() == engine::GameStatus::kWin, five)
          << test::Drawing(game.board());
      game.Undo();
    }
  }
  EXPECT_GT(fives, 50);
  EXPECT_GT(fouls, 50);
  EXPECT_GT(false_double_threes, 0);
}

TEST(PositionTest, UndoLeavesNoTrace) {
  test::Dice dice;
  for (const Rules& rules : test::kFiveInARow) {
    Game game = *Game::Create(rules);
    Position position(rules);
    test::Scatter(game, position, dice, 60, 10, Threat::kFive);
    position.Play(Position::kNoCell);
    position.Undo();
    while (game.Undo()) {
      position.Undo();
      const Position fresh(game);
      ASSERT_EQ(position.hashes(), fresh.hashes());
      ASSERT_EQ(position.surely_allowed(), fresh.surely_allowed());
      ASSERT_EQ(Evaluate(position), Evaluate(fresh));
      int cells = 0;
      position.ForEach(0, Threat::kNone, [&](int cell) {
        ++cells;
        EXPECT_EQ(position.pattern(0, cell), fresh.pattern(0, cell));
        EXPECT_EQ(position.pattern(1, cell), fresh.pattern(1, cell));
      });
      ASSERT_EQ(cells, position.empty());
    }
  }
}

TEST(PositionTest, TheValueDoesNotGrowWithTheBoard) {
  const auto value = [](int side) {
    Position position(Rules{side, side, 5});
    for (const Cell cell : {Cell{12, 12}, {13, 13}, {12, 14}}) {
      position.Play(position.IndexOf(cell));
    }
    return Evaluate(position);
  };
  EXPECT_EQ(value(25), value(100));
}

}  // namespace
}  // namespace tictactoe::bot::gomoku
