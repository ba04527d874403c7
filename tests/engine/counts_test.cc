// Numbers that we did not produce, by enumeration through the engine.

#include <map>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "tests/engine/boards.h"
#include "tests/support/expect.h"

namespace tictactoe::engine {
namespace {

using testing::ElementsAre;
using testing::Pair;

// Goes on from a position only if `visit` returns true.
template <typename Visit>
void Enumerate(Game& game, Visit& visit) {
  if (!visit(game)) return;
  for (const Cell cell : test::LegalMoves(game)) {
    test::MustPlay(game, cell);
    Enumerate(game, visit);
    game.Undo();
  }
}

// OEIS A061526 and A061221.
TEST(CountsTest, TicTacToe) {
  std::map<Mark, int> games;
  std::map<int, int> wins_by_length;
  std::set<std::string> positions;
  std::set<std::string> final_positions;
  auto visit = [&](const Game& game) {
    positions.insert(test::Drawing(game.board()));
    if (!game.over()) return true;
    final_positions.insert(test::Drawing(game.board()));
    ++games[game.winner()];
    if (game.status() == GameStatus::kWin) ++wins_by_length[game.move_count()];
    return false;
  };
  Game game;
  Enumerate(game, visit);
  EXPECT_THAT(games,
              ElementsAre(Pair(Mark::kNone, 46'080), Pair(Mark::kX, 131'184),
                          Pair(Mark::kO, 77'904)));
  EXPECT_THAT(wins_by_length,
              ElementsAre(Pair(5, 1'440), Pair(6, 5'328), Pair(7, 47'952),
                          Pair(8, 72'576), Pair(9, 81'792)));
  EXPECT_EQ(positions.size(), 5'478);
  EXPECT_EQ(final_positions.size(), 958);
}

// As OpenSpiel counts them.
TEST(CountsTest, Misere) {
  std::map<Mark, int> games;
  auto visit = [&](const Game& game) {
    if (game.over()) ++games[game.winner()];
    return true;
  };
  Game game = *Game::Create({.variant = Variant::kMisere});
  Enumerate(game, visit);
  EXPECT_THAT(games,
              ElementsAre(Pair(Mark::kNone, 46'080), Pair(Mark::kX, 77'904),
                          Pair(Mark::kO, 131'184)));
}

// As OpenSpiel counts them.
TEST(CountsTest, UltimateSequencesUpToSixMoves) {
  std::vector<size_t> counts(6);
  auto visit = [&](const Game& game) {
    counts[game.move_count()] += game.legal_moves().size();
    return game.move_count() < 5;
  };
  Game game = *Game::Create(Rules::Ultimate());
  Enumerate(game, visit);
  EXPECT_THAT(counts, ElementsAre(81, 720, 6'336, 55'080, 473'256, 4'020'960));
}

// OEIS A212693.
TEST(CountsTest, ConnectFourPositionsUpToTenMoves) {
  std::vector<int> counts(11);
  absl::flat_hash_set<std::array<uint64_t, 2>> seen;
  auto visit = [&](const Game& game) {
    std::array<uint64_t, 2> key = {};
    for (const Move move : game.moves()) {
      key[SeatOf(move.mark())] |= uint64_t{1}
                                  << game.board().IndexOf(move.cell());
    }
    if (!seen.insert(key).second) return false;
    ++counts[game.move_count()];
    return game.move_count() < 10;
  };
  Game game = test::Dropped("");
  Enumerate(game, visit);
  EXPECT_THAT(counts, ElementsAre(1, 7, 49, 238, 1'120, 4'263, 16'422, 54'859,
                                  184'275, 558'186, 1'662'623));
}

}  // namespace
}  // namespace tictactoe::engine
