#include <algorithm>
#include <string>
#include <vector>

#include "engine/game.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/boards.h"
#include "tests/support/seed.h"

namespace tictactoe::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(VariantsTest, EachFillsInItsBoardAndRefusesAnother) {
  EXPECT_EQ(Rules::Resolve({}, 0, 0, 0, Variant::kRenju), Rules::Renju());
  EXPECT_EQ(Rules::Resolve(Rules::Gomoku(), 0, 0, 0, Variant::kRenju),
            Rules::Renju());
  EXPECT_EQ(Rules::Resolve({}, 9, 0, 0, Variant::kUltimate), Rules::Ultimate());
  EXPECT_EQ(Rules::Resolve({}, 19, 0, 0, Variant::kRenju).Validate().message(),
            "rows must be 15 in renju, not 19");
  Rules rules = Rules::Ultimate();
  rules.gravity = true;
  EXPECT_EQ(rules.Validate().message(),
            "gravity must be false in ultimate, not true");
  EXPECT_EQ(
      (Rules{.players = 3, .variant = Variant::kMisere}).Validate().message(),
      "players must be 2 in misere, not 3");
}

TEST(MisereTest, WhoeverMakesTheLineLoses) {
  Rules rules = Rules::ConnectFour();
  rules.variant = Variant::kMisere;
  Game game = test::Dropped("1212121", rules);
  EXPECT_EQ(game.winner(), Mark::kO);
  EXPECT_THAT(game.WinningLine(),
              ElementsAre(Cell{2, 0}, Cell{3, 0}, Cell{4, 0}, Cell{5, 0}));
  ASSERT_TRUE(game.Undo());
  EXPECT_FALSE(game.over());
  EXPECT_EQ(game.turn(), Mark::kX);
}

// The drawing stands in the top left corner, with X to play at its `*`. Far
// below, O has as many more marks as that takes.
std::pair<Game, Move> Renju(std::vector<std::string> rows) {
  rows.resize(15);
  Cell star;
  int lead = 0;
  for (int row = 0; row < 15; ++row) {
    rows[row].resize(15, '.');
    lead += static_cast<int>(std::ranges::count(rows[row], 'X') -
                             std::ranges::count(rows[row], 'O'));
    if (const size_t col = rows[row].find('*'); col != std::string::npos) {
      star = {row, static_cast<int>(col)};
      rows[row][col] = '.';
    }
  }
  for (int i = 0; i < lead; ++i)
    rows[14 - i / 8 * 2][size_t{2} * (i % 8)] = 'O';
  return {test::Drawn(Rules::Renju(), rows), Move(star, Mark::kX)};
}

std::string_view Ruling(const std::vector<std::string>& rows) {
  const auto [game, move] = Renju(rows);
  EXPECT_EQ(game.Check(move) == Legality::kLegal,
            std::ranges::count(game.legal_moves(), move.cell()) == 1);
  return game.Explain(move);
}

TEST(RenjuTest, NamesEachFoul) {
  EXPECT_THAT(Ruling({"XXX*XX"}), HasSubstr("overline"));
  EXPECT_THAT(Ruling({"X.X*X.X"}), HasSubstr("two fours"));
  EXPECT_THAT(Ruling({"XXX*.",  //
                      "...X",   //
                      "...X",   //
                      "...X"}),
              HasSubstr("two fours"));
  EXPECT_THAT(Ruling({"",       //
                      "..XX*",  //
                      "",       //
                      "....X",  //
                      "....X"}),
              HasSubstr("two open threes"));
}

TEST(RenjuTest, AFourAndAThreeAreAllowed) {
  EXPECT_THAT(Ruling({"",       //
                      ".XXX*",  //
                      "....X",  //
                      "....X"}),
              HasSubstr("legal"));
}

TEST(RenjuTest, AThreeCountsOnlyIfItMayBecomeAnOpenFour) {
  EXPECT_THAT(Ruling({"",       //
                      ".OXX*",  //
                      "",       //
                      "....X",  //
                      "....X"}),
              HasSubstr("legal"))
      << "it is blocked";
  EXPECT_THAT(Ruling({"",         //
                      "..XX*",    //
                      ".XXX.XX",  //
                      "....X",    //
                      "....X"}),
              HasSubstr("legal"))
      << "its gap would make an overline";
}

TEST(RenjuTest, AFiveWinsWhateverElseItMakes) {
  auto [game, move] = Renju({"XXX*XX",  //
                             "...X",    //
                             "...X",    //
                             "...X",    //
                             "...X"});
  ASSERT_EQ(game.Play(move), Legality::kLegal);
  EXPECT_EQ(game.winner(), Mark::kX);
  EXPECT_THAT(game.WinningLine(), testing::Each(testing::Field(&Cell::col, 3)));
}

TEST(RenjuTest, OWinsWithAnOverline) {
  auto [game, move] = Renju({"OOO.OO", "", "X.X.X.X.X.*"});
  ASSERT_EQ(game.Play(move), Legality::kLegal);
  test::MustPlay(game, {0, 3});
  EXPECT_EQ(game.winner(), Mark::kO);
  EXPECT_EQ(game.WinningLine().size(), 6);
}

TEST(UltimateTest, AMoveNamesTheNextSmallBoardAndAClosedOneFreesTheChoice) {
  Game game = *Game::Replay(Rules::Ultimate(),
                            std::vector<Cell>{{0, 1}, {0, 3}, {0, 2}});
  EXPECT_EQ(game.Play(Cell{4, 4}), Legality::kWrongBoard);
  EXPECT_THAT(game.Explain({{4, 4}, Mark::kO}), HasSubstr("top right"));
  test::MustPlay(game, {0, 6});
  test::MustPlay(game, {0, 0});
  EXPECT_THAT(game.rule_set().SmallBoards(), ElementsAre("X..", "...", "..."));
  EXPECT_EQ(game.legal_moves().size(), 72 - 2);
  EXPECT_THAT(game.Explain({{1, 1}, Mark::kO}), HasSubstr("closed"));
}

TEST(UltimateTest, EndsWithALineOfWonBoardsOrWithAllClosed) {
  test::Dice dice;
  int draws = 0;
  for (int round = 0; round < 200; ++round) {
    Game game = *Game::Create(Rules::Ultimate());
    while (!game.over()) test::MustPlay(game, dice.Pick(game.legal_moves()));
    const std::vector<std::string> small = game.rule_set().SmallBoards();
    if (game.status() == GameStatus::kDraw) {
      ++draws;
      EXPECT_THAT(small, testing::Each(testing::Not(HasSubstr("."))));
      continue;
    }
    ASSERT_EQ(game.WinningLine().size(), 3);
    for (const Cell cell : game.WinningLine()) {
      EXPECT_EQ((Cell{cell.row % 3, cell.col % 3}), (Cell{1, 1}));
      EXPECT_EQ(small[cell.row / 3][cell.col / 3], Symbol(game.winner()));
    }
  }
  EXPECT_GT(draws, 10);
}

TEST(VariantsTest, UndoRestoresEveryStateOfEachVariant) {
  test::Dice dice;
  for (const Rules& rules : {Rules{5, 6, 4, true, false, 2, Variant::kMisere},
                             Rules::Renju(), Rules::Ultimate()}) {
    for (int round = 0; round < 10; ++round) {
      Game game = *Game::Create(rules);
      std::vector<Game> past;
      while (!game.over()) {
        past.push_back(game);
        test::MustPlay(game, dice.Pick(game.legal_moves()));
      }
      for (; game.Undo(); past.pop_back()) {
        ASSERT_EQ(game.turn(), past.back().turn());
        ASSERT_TRUE(
            std::ranges::equal(game.legal_moves(), past.back().legal_moves()));
        ASSERT_EQ(game.rule_set().SmallBoards(),
                  past.back().rule_set().SmallBoards());
      }
    }
  }
}

}  // namespace
}  // namespace tictactoe::engine
