// People store seeds to repeat games, so what EASY and MEDIUM make of a seed
// must not change. The numbers come from the released code.

#include <cstdint>

#include "engine/bot/bot.h"
#include "gtest/gtest.h"
#include "tests/engine/boards.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;
using engine::Game;
using engine::Rules;

// Of ten games of `level` against itself, with the seeds 0 to 9.
uint64_t Fingerprint(const Rules& rules, Level level) {
  Bot bot;
  uint64_t fingerprint = 0;
  for (int seed = 0; seed < 10; ++seed) {
    Game game = *Game::Create(rules);
    while (!game.over() && game.move_count() < 60) {
      const Cell cell = bot.ChooseMove(game, level, seed, NodeLimit(1));
      fingerprint =
          (fingerprint * 1009 + game.board().IndexOf(cell) + 1) % 1'000'000'007;
      test::MustPlay(game, cell);
    }
  }
  return fingerprint;
}

void ExpectFingerprints(const Rules& rules, uint64_t easy, uint64_t medium) {
  EXPECT_EQ(Fingerprint(rules, Level::kEasy), easy);
  EXPECT_EQ(Fingerprint(rules, Level::kMedium), medium);
}

TEST(SeedsTest, EasyAndMediumKeepTheirReleasedMoves) {
  ExpectFingerprints(Rules::TicTacToe(), 353656554, 127306190);
  ExpectFingerprints(Rules::ConnectFour(), 334092675, 643268604);
  ExpectFingerprints(Rules::Gomoku(), 203010102, 826004585);
  ExpectFingerprints({15, 15, 5, /*gravity=*/false, /*exact_length=*/true},
                     219353241, 804330486);
  ExpectFingerprints({7, 19, 5}, 239624449, 909872032);
}

}  // namespace
}  // namespace tictactoe::bot
