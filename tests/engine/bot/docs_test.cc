#include "docs/rules_example.inc"
#include "gtest/gtest.h"

namespace {

TEST(DocsTest, TheWorkedExampleOfARuleDoesWhatItSays) {
  EXPECT_EQ(Solve().outcome, bot::Outcome::kWin);
  EXPECT_EQ(Solve().plies, 6);
  const engine::Game game =
      *engine::Game::Create({}, std::make_unique<HotCorners>());
  EXPECT_EQ(game.Explain({{1, 1}, engine::Mark::kX}),
            "nobody may open in the middle");
  EXPECT_EQ(game.legal_moves().size(), 8);
}

}  // namespace
