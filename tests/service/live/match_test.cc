#include "service/referee/match.h"

#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;

class MatchTest : public LiveTest {
 protected:
  void Round(int number, std::string_view cells) {
    id_ = RoundId("m", number);
    Play(cells);
  }
  Standings Scores() {
    return StandingsAfter(
        Wait(StateOf(keeper().ReadMatch("m", caller_))).value());
  }
};

TEST_F(MatchTest, TheFirstMoveAlternatesAndTheLeaderEndsItEarly) {
  Create(FirstRound("m", 4, Between({"ann", "bob"}), NewUid(), NewUid()));
  Round(1, kXWins);
  EXPECT_TRUE(State().result_is_final);
  Restart();
  Round(2, kDrawn);
  EXPECT_THAT(State().player_ids, ElementsAre("bob", "ann"));
  EXPECT_FALSE(Scores().over);
  EXPECT_EQ(Do({"bob", action::Resign{}}, "m:3"), "OK");
  EXPECT_THAT(Scores().scores, ElementsAre(Score{2, 1}, Score{0, 1}));
  EXPECT_EQ(Scores().winner_id, "ann");
  EXPECT_EQ(Verdict(Find("m:4")), "GAME_NOT_FOUND");
}

TEST_F(MatchTest, LevelAfterTheLastRoundIsADraw) {
  Create(FirstRound("m", 2, Between({"ann", "bob"}), NewUid(), NewUid()));
  Round(1, kXWins);
  Round(2, kXWins);
  EXPECT_TRUE(Scores().over);
  EXPECT_EQ(Scores().winner_id, "");
}

TEST_F(MatchTest, RetentionTakesAMatchWholeAndOnlyWhenAllOfItIsOld) {
  limits_.retention = Seconds(100);
  Restart();
  Create();
  Create(FirstRound("m", 5, Between({"ann", "bob"}), NewUid(), NewUid()));
  Round(1, kXWins);
  Pass(Seconds(60));
  Round(2, "00");
  Pass(Seconds(60));
  live_->Expire();
  EXPECT_EQ(Verdict(Find("game")), "GAME_NOT_FOUND");
  EXPECT_OK(Find("m:1"));
  Pass(Seconds(60));
  live_->Expire();
  EXPECT_EQ(Verdict(Find("m:1")), "GAME_NOT_FOUND");
  EXPECT_EQ(Verdict(Find("m:2")), "GAME_NOT_FOUND");
}

}  // namespace
}  // namespace tictactoe::test
