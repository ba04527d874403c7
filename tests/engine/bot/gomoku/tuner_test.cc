#include "engine/bot/gomoku/evaluation.h"
#include "engine/bot/gomoku/moves.h"
#include "engine/bot/gomoku/tuner/fit.h"
#include "engine/bot/gomoku/tuner/self_play.h"
#include "gtest/gtest.h"
#include "tests/engine/bot/gomoku/games.h"

namespace tictactoe::bot::gomoku {
namespace {

int Total(const Sum& sum) {
  int total = 0;
  for (const Term term : sum) {
    total += Weights::Tuned()[term.weight] * term.times;
  }
  return total;
}

TEST(TunerTest, FitsTheSumsThatTheSearchUses) {
  test::Dice dice;
  for (int moves = 1; moves < 30; ++moves) {
    engine::Game game = *engine::Game::Create(engine::Rules::Gomoku());
    Position position(game);
    test::Scatter(game, position, dice, moves, 9, Threat::kFour);
    EXPECT_EQ(std::clamp(Total(ValueSum(position)), -kMaxValue, kMaxValue),
              Evaluate(position));
    for (const int cell : Promising(position, 5, 0)) {
      EXPECT_EQ(Total(UrgencySum(position, cell)), Urgency(position, cell));
    }
  }
}

TEST(TunerTest, FindsTheOddsAndLeavesOtherWeightsAlone) {
  const std::vector<Example> examples = {{{{{0, 2}}, {}}, 0.731F}};  // e to 1.
  const Weights::Numbers fitted = Fit({0, 77}, examples, 800);
  EXPECT_NEAR(2 * fitted[0], kWeightScale, 20);
  EXPECT_EQ(fitted[1], 77);
}

TEST(TunerTest, LearnsFromItsOwnGames) {
  Table table;
  Lessons lessons;
  for (int seed = 0; seed < 4; ++seed) {
    PlayItself(Weights::Tuned(), 300, seed, table, lessons);
  }
  for (const std::vector<Example>& examples :
       {lessons.values, lessons.urgencies}) {
    ASSERT_GT(examples.size(), 20);
    EXPECT_LT(Loss(Fit({}, examples, 20), examples), Loss({}, examples));
  }
}

}  // namespace
}  // namespace tictactoe::bot::gomoku
