#include <map>

#include "engine/bot/bot.h"
#include "engine/bot/line_prover.h"
#include "tests/engine/boards.h"
#include "tests/support/expect.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;
using engine::Game;
using engine::Mark;
using engine::Rules;
using testing::AnyOf;

// A hundredth of what the default think time allows, or so.
Cell Choose(Bot& bot, const Game& game, Level level, uint64_t seed = 0) {
  return bot.ChooseMove(game, level, seed, NodeLimit(50'000));
}

// How many lines of play beat the bot that has `mark`.
int Defeats(Bot& bot, Game& game, Mark mark, Level level, uint64_t seed) {
  if (game.over())
    return game.winner() != Mark::kNone && game.winner() != mark ? 1 : 0;
  int defeats = 0;
  for (const Cell cell : game.turn() == mark
                             ? std::vector{Choose(bot, game, level, seed)}
                             : test::LegalMoves(game)) {
    test::MustPlay(game, cell);
    defeats += Defeats(bot, game, mark, level, seed);
    game.Undo();
  }
  return defeats;
}

TEST(BotTest, BestSeesTheForkEvenWithNoTime) {
  const Game game = test::Drawn({}, {"X..", ".O.", "..X"});
  const Cell cell =
      Bot().ChooseMove(game, Level::kBest, 0, [](int64_t) { return 1.0; });
  EXPECT_EQ((cell.row + cell.col) % 2, 1) << "only an edge holds";
}

TEST(BotTest, BestNeverLosesTicTacToeAndTheOthersCan) {
  Bot bot;
  Game game;
  EXPECT_EQ(Defeats(bot, game, Mark::kX, Level::kBest, 0), 0);
  EXPECT_EQ(Defeats(bot, game, Mark::kO, Level::kBest, 0), 0);
  for (const Level level : {Level::kEasy, Level::kMedium}) {
    int beatable_seeds = 0;
    for (int seed = 0; seed < 20; ++seed) {
      if (Defeats(bot, game, Mark::kO, level, seed) > 0) ++beatable_seeds;
    }
    EXPECT_GE(beatable_seeds, 5);
  }
}

std::vector<Cell> WinningCells(const Game& game, Mark mark) {
  std::vector<Cell> cells;
  const auto rule = engine::InARowStrategy(game.rules());
  engine::Board board(game.board().rows(), game.board().cols());
  for (const engine::Move move : game.moves()) {
    board.Set(move.cell(), move.mark());
    rule->OnMove(board, move);
  }
  for (const Cell cell : game.legal_moves()) {
    board.Set(cell, mark);
    if (rule->OnMove(board, {cell, mark})) cells.push_back(cell);
    board.Set(cell, Mark::kNone);
    rule->OnUndo({cell, mark});
  }
  return cells;
}

TEST(BotTest, WinsInOneAndBlocksASingleThreatOnAnyBoardWithoutTime) {
  test::Dice dice;
  Bot bot;
  int checked = 0;
  for (int round = 0; round < 150; ++round) {
    Game game = *Game::Create(test::RandomRules(dice, 14, 2));
    for (int left = 3; !game.over() && left > 0;
         test::MustPlay(game, dice.Pick(game.legal_moves()))) {
      std::vector<Cell> wanted = WinningCells(game, game.turn());
      if (wanted.empty()) {
        wanted =
            WinningCells(game, game.turn() == Mark::kX ? Mark::kO : Mark::kX);
        if (wanted.size() != 1) continue;
      }
      --left;
      ++checked;
      for (const Level level : {Level::kEasy, Level::kMedium, Level::kBest}) {
        ASSERT_THAT(wanted, testing::Contains(bot.ChooseMove(game, level, round,
                                                             NodeLimit(1))))
            << test::Drawing(game.board());
      }
    }
  }
  EXPECT_GT(checked, 100);
}

Game Gomoku(std::vector<std::string> rows) {
  rows.resize(15);
  for (std::string& row : rows) row.resize(15, '.');
  return test::Drawn(Rules::Gomoku(), rows);
}

TEST(BotTest, BestWinsGomokuByContinuousFours) {
  Game game = Gomoku({"O.............O",  //
                      "...............",  //
                      "..OXXX.........",  //
                      "......X........",  //
                      "......X.XXO....",  //
                      "...............",  //
                      "...............",  //
                      "......O........",  //
                      "...............",  //
                      "O.............O"});
  Bot bot;
  EXPECT_EQ(bot.Analyze(game, false, NodeLimit(50'000)).best.outcome,
            Outcome::kWin);
  while (!game.over()) {
    test::MustPlay(game, Choose(bot, game, Level::kBest));
    const bool forcing =
        game.turn() == Mark::kX || !WinningCells(game, Mark::kX).empty();
    ASSERT_TRUE(forcing) << test::Drawing(game.board());
  }
  EXPECT_EQ(game.winner(), Mark::kX);
  EXPECT_GE(game.move_count(), 14 + 5);
}

TEST(BotTest, BestAnswersOpenThrees) {
  Bot bot;
  EXPECT_THAT(
      Choose(bot, Gomoku({"O.............O", "", "", "", "", ".....XXX"}),
             Level::kBest),
      AnyOf(Cell{5, 4}, Cell{5, 8}));
  EXPECT_THAT(
      Choose(bot, Gomoku({"", "", "", "", "", ".....XX.X", "", "", "..OO"}),
             Level::kBest),
      AnyOf(Cell{5, 4}, Cell{5, 7}, Cell{5, 9}));
}

TEST(BotTest, BestMovingFirstWinsConnectFour) {
  test::Dice dice;
  Bot bot;
  for (int round = 0; round < test::Setting("BOOK_GAMES", 8); ++round) {
    const auto defence = static_cast<Level>(round % 4);
    Game game = test::Dropped("");
    const int seed = dice.Between(0, 1'000'000);
    while (!game.over()) {
      // Under a third of what the default think time allows.
      test::MustPlay(game, game.turn() == Mark::kX
                               ? bot.ChooseMove(game, Level::kBest, 0,
                                                NodeLimit(2'000'000))
                               : Choose(bot, game, defence, seed));
    }
    EXPECT_EQ(game.winner(), Mark::kX) << test::Drawing(game.board());
  }
}

TEST(BotTest, RandomIsUniform) {
  Bot bot;
  const Game game = test::Drawn({}, {"X..", ".O.", "..."});
  std::map<Cell, int> counts;
  for (int seed = 0; seed < 14'000; ++seed)
    ++counts[Choose(bot, game, Level::kRandom, seed)];
  EXPECT_EQ(counts.size(), 7);
  for (const auto& [cell, count] : counts)
    EXPECT_NEAR(count, 2000, 170);  // Four sigma.
}

TEST(BotTest, ASeedRepeatsAGame) {
  const auto play = [](Level level, uint64_t seed) {
    Bot bot;
    Game game = *Game::Create(Rules::Gomoku());
    while (!game.over())
      test::MustPlay(game, bot.ChooseMove(game, level, seed, NodeLimit(1)));
    return test::Drawing(game.board());
  };
  for (const Level level : {Level::kRandom, Level::kEasy, Level::kMedium}) {
    EXPECT_EQ(play(level, 1), play(level, 1));
    EXPECT_NE(play(level, 1), play(level, 2));
  }
}

TEST(BudgetTest, EveryMoveThatIsTriedOnALargeBoardIsPaidFor) {
  // A node there has ten thousand children, of which most need no search.
  const engine::Game game = *engine::Game::Create({100, 100, 50});
  Table table(Table::kMinBits);
  LineBoard board(game);
  Budget budget(NodeLimit(100'000));
  LineProver prover(board, table, budget);
  Proof proof = Proof::Nothing(board.empty());
  EXPECT_FALSE(prover.Probe(WinNow(board.empty()) - 50, proof));
}

TEST(BudgetTest, WithNoTimeAtAllBestStillWinsAndBlocks) {
  test::Dice dice;
  Bot bot;
  int forced = 0;
  for (int round = 0; round < 60; ++round) {
    engine::Game game = *engine::Game::Create(
        round < 30 ? engine::Rules::ConnectFour() : engine::Rules{9, 9, 4});
    while (!game.over()) {
      const LineBoard board(game);
      const int wins = board.WinsOf(board.side()).count;
      const LineBoard::Wins threats = board.WinsOf(1 - board.side());
      if (wins > 0 || threats.count == 1) {
        ++forced;
        const engine::Cell cell = bot.ChooseMove(game, Level::kBest, round,
                                                 [](int64_t) { return 1.0; });
        ASSERT_EQ(game.Play(cell), engine::Legality::kLegal);
        ASSERT_TRUE(wins > 0 ? game.status() == engine::GameStatus::kWin
                             : cell == board.CellAt(threats.cell));
      } else {
        ASSERT_EQ(game.Play(dice.Pick(game.legal_moves())),
                  engine::Legality::kLegal);
      }
    }
  }
  EXPECT_GT(forced, 100);
}

}  // namespace
}  // namespace tictactoe::bot
