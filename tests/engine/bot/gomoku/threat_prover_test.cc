#include "engine/bot/gomoku/threat_prover.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "engine/variants/variants.h"
#include "gtest/gtest.h"
#include "tests/engine/bot/gomoku/games.h"

namespace tictactoe::bot::gomoku {
namespace {

using engine::Cell;
using engine::Game;
using engine::Mark;
using engine::Rules;
using Ending = ThreatProver::Ending;

// Plain minimax over Game, with nothing but a memo: whether `winner` wins by
// the time that the game has `last_move` moves.
class Minimax {
 public:
  Minimax(Mark winner, int last_move)
      : winner_(winner), last_move_(last_move) {}

  bool Wins(Game& game) {
    if (game.over() || game.move_count() == last_move_) {
      return game.winner() == winner_;
    }
    std::array<uint64_t, 2> stones = {};
    for (const engine::Move move : game.moves()) {
      stones[engine::SeatOf(move.mark())] |=
          uint64_t{1} << game.board().IndexOf(move.cell());
    }
    if (const auto known = memo_.find(stones); known != memo_.end()) {
      return known->second;
    }
    const auto wins = [&](Cell cell) { return WinsAfter(game, cell); };
    const std::vector<Cell> cells = test::LegalMoves(game);
    const bool result = game.turn() == winner_
                            ? std::ranges::any_of(cells, wins)
                            : std::ranges::all_of(cells, wins);
    return memo_[stones] = result;
  }

  bool WinsAfter(Game& game, Cell cell) {
    test::MustPlay(game, cell);
    const bool wins = Wins(game);
    game.Undo();
    return wins;
  }

 private:
  Mark winner_;
  int last_move_;
  absl::flat_hash_map<std::array<uint64_t, 2>, bool> memo_;
};

class ThreatProverTest : public testing::Test {
 protected:
  std::optional<Ending> Prove(Position& position, int max_effort) {
    Budget budget(Unlimited());
    return ThreatProver(position, table_, budget).Prove(max_effort);
  }

  // Under `rules` but on small boards, which renju's own rules would refuse.
  // Returns how many proofs went beyond an open four.
  int CheckSmallBoards(Rules rules) {
    int long_proofs = 0;
    for (int round = 0; round < test::Setting("PROOFS", 500); ++round) {
      rules.rows = dice_.Between(6, 8);
      rules.cols = dice_.Between(6, 8);
      Game game =
          *Game::Create({rules.rows, rules.cols, 5},
                        engine::DefinitionOf(rules.variant).make(rules));
      Position position(rules);
      test::Scatter(
          game, position, dice_,
          position.empty() - dice_.Between(round % 4 == 0 ? 3 : 10, 13), 8,
          round % 4 == 0 ? Threat::kFive : Threat::kFour);
      if (position.empty() > 13) continue;
      table_.Reset(10);
      const std::optional<Ending> ending = Prove(position, 20);
      if (!ending) continue;
      if (ending->plies > 3) ++long_proofs;
      const bool wins = ending->plies % 2 == 1;
      Minimax minimax(engine::MarkOfSeat(position.side() ^ (wins ? 0 : 1)),
                      game.move_count() + ending->plies);
      EXPECT_TRUE(wins ? minimax.WinsAfter(game, position.CellAt(ending->cell))
                       : minimax.Wins(game))
          << ending->plies << " plies\n"
          << test::Drawing(game.board());
    }
    return long_proofs;
  }

  // The referee's legal moves are the defences. Each of them must leave a
  // shorter proof, and one of the longest is followed to the end.
  void PlayOut(Game game, Position& position, Ending ending) {
    const Mark attacker = game.turn();
    while (true) {
      test::MustPlay(game, position.CellAt(ending.cell));
      if (game.over()) break;
      position.Play(ending.cell);
      std::vector<std::pair<Cell, Ending>> longest;
      for (const Cell defence : test::LegalMoves(game)) {
        ASSERT_NE(position.threat(position.side(), position.IndexOf(defence)),
                  Threat::kFive);
        position.Play(position.IndexOf(defence));
        const std::optional<Ending> next = Prove(position, 12);
        position.Undo();
        ASSERT_TRUE(next && next->plies % 2 == 1 && next->plies < ending.plies)
            << defence.row << "," << defence.col << "\n"
            << test::Drawing(game.board());
        if (!longest.empty() && next->plies > longest[0].second.plies) {
          longest.clear();
        }
        if (longest.empty() || next->plies == longest[0].second.plies) {
          longest.emplace_back(defence, *next);
        }
      }
      const auto [defence, next] = dice_.Pick(longest);
      test::MustPlay(game, defence);
      position.Play(position.IndexOf(defence));
      ending = next;
    }
    EXPECT_EQ(game.winner(), attacker);
  }

  // In plies, or 0.
  int Length(const Rules& rules, const std::vector<std::string>& rows) {
    Position position(test::DrawnCorner(rules, rows));
    table_.Reset(12);
    return Prove(position, 4).value_or(Ending{}).plies;
  }

  test::Dice dice_;
  Table table_;
};

TEST_F(ThreatProverTest, AgreesWithMinimaxOnSmallBoards) {
  for (const Rules& rules : test::kFiveInARow) {
    EXPECT_GT(CheckSmallBoards(rules), 10);
  }
}

TEST_F(ThreatProverTest, WinsAgainstEveryDefenceOnAFullSizedBoard) {
  for (const Rules& rules : test::kFiveInARow) {
    for (int left = test::Setting("PROOFS", 500) / 20; left > 0;) {
      Game game = *Game::Create(rules);
      Position position(rules);
      test::Scatter(game, position, dice_, dice_.Between(10, 40), 9,
                    Threat::kFour);
      table_.Reset(16);
      const std::optional<Ending> ending = Prove(position, 6);
      if (!ending || ending->plies % 2 == 0 || ending->plies < 5) continue;
      --left;
      ASSERT_NO_FATAL_FAILURE(PlayOut(game, position, *ending));
    }
  }
}

TEST_F(ThreatProverTest, ADoubleThreeWinsUnlessItIsForbidden) {
  const std::vector<std::string> rows = {"O.............O",  //
                                         "",                 //
                                         "",                 //
                                         "....XX",           //
                                         "......X",          //
                                         "......X",          //
                                         "",                 //
                                         "",                 //
                                         "",                 //
                                         "O.............O"};
  EXPECT_EQ(Length(Rules::Gomoku(), rows), 5);
  EXPECT_NE(Length(Rules::Renju(), rows), 5);
}

TEST_F(ThreatProverTest, AFourWinsIfItsBlockIsForbidden) {
  // O's four, at 4,3, can be blocked only at 4,4, where X would have six.
  const std::vector<std::string> rows = {"..........X",  //
                                         "....X",        //
                                         "....X",        //
                                         "....X",        //
                                         "OOO",          //
                                         "....X",        //
                                         "....X",        //
                                         "",             //
                                         "",             //
                                         "O.............O"};
  EXPECT_EQ(Length(Rules::Renju(), rows), 3);
  EXPECT_NE(Length(test::kFiveInARow[1], rows), 3);
}

TEST_F(ThreatProverTest, AFourDoesNotWinIfItLeavesOnlyFouls) {
  // The block would be six, and a player with no legal move draws.
  const Game game = test::Drawn({.win_length = 5}, {"XOXOX",  //
                                                    "OXOOX",  //
                                                    "OOO..",  //
                                                    "XXOXX",  //
                                                    "OXXOX",  //
                                                    "XOOXX",  //
                                                    "OXXOO"});
  Position position(Rules{7, 5, 5, false, false, 2, engine::Variant::kRenju});
  for (const engine::Move move : game.moves()) {
    position.Play(position.IndexOf(move.cell()));
  }
  EXPECT_FALSE(Prove(position, 20).has_value());
}

TEST_F(ThreatProverTest, ACounterFourBreaksADoubleThree) {
  // O's four at 3,7 stops one of X's threes, and gains the time for the other.
  std::vector<std::string> rows = {"..........O",  //
                                   ".........O",   //
                                   "........O",    //
                                   "....XXX",      //
                                   "....X",        //
                                   "....X",        //
                                   "",             //
                                   "",             //
                                   "",             //
                                   "O"};
  EXPECT_NE(Length(Rules::Gomoku(), rows), 4);
  rows[0] = "O";
  EXPECT_EQ(Length(Rules::Gomoku(), rows), 4);
}

}  // namespace
}  // namespace tictactoe::bot::gomoku
