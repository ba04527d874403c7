#include <iostream>
#include <string>

#include "engine/bot/bot.h"
#include "gtest/gtest.h"
#include "tests/engine/boards.h"
#include "tests/support/seed.h"

namespace tictactoe::bot {
namespace {

using engine::Game;
using engine::Mark;
using engine::Rules;

struct Ladder {
  std::string name;
  Rules rules;
  int nodes;  // For each of BEST's moves.
};

// The points of `level` against the one below, in one game.
double Play(const Ladder& ladder, int level, Mark stronger, int seed,
            Bot& bot) {
  Game game = *Game::Create(ladder.rules);
  while (!game.over()) {
    const auto mover =
        static_cast<Level>(game.turn() == stronger ? level : level - 1);
    test::MustPlay(game,
                   bot.ChooseMove(game, mover, seed, NodeLimit(ladder.nodes)));
  }
  if (game.winner() == Mark::kNone) return 0.5;
  return game.winner() == stronger ? 1 : 0;
}

using LadderTest = testing::TestWithParam<Ladder>;

// --test_env=LADDER_GAMES=100 gives the figures in docs/bots.md.
TEST_P(LadderTest, EachLevelScoresSeventyPercentAgainstTheOneBelow) {
  test::Dice dice;
  Bot bot;
  for (const int level : {1, 2, 3}) {
    // BEST is slow, and wins by the most.
    const int games = test::Setting("LADDER_GAMES", level == 3 ? 6 : 30);
    double points = 0;
    for (int round = 0; round < games; ++round) {
      points += Play(GetParam(), level, engine::MarkOfSeat(round % 2),
                     dice.Between(0, 1'000'000), bot);
    }
    std::cout << GetParam().name << " level " << level << ": "
              << 100 * points / games << "%\n";
    EXPECT_GE(points / games, 0.7);
  }
}

constexpr auto kMisere = engine::Variant::kMisere;

INSTANTIATE_TEST_SUITE_P(
    All, LadderTest,
    testing::Values(Ladder{"ConnectFour", Rules::ConnectFour(), 50'000},
                    Ladder{"Gomoku", Rules::Gomoku(), 20'000},
                    Ladder{"Renju", Rules::Renju(), 20'000},
                    Ladder{"Ultimate", Rules::Ultimate(), 200'000},
                    Ladder{"MisereConnectFour",
                           {6, 7, 4, true, false, 2, kMisere},
                           500'000},
                    Ladder{"MisereSevenBySeven",
                           {7, 7, 4, false, false, 2, kMisere},
                           100'000}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace tictactoe::bot
