#include "service/referee/match.h"

#include "service/live/watch.h"
#include "tests/service/live/live_test.h"
#include "tests/support/process.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;

class MatchTest : public LiveTest {
 protected:
  void Round(int number, std::string_view cells) {
    id_ = RoundId("m", number);
    Play(cells);
  }
  Standings Table() {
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
  EXPECT_FALSE(Table().over);
  EXPECT_EQ(Do({"bob", action::Resign{}}, "m:3"), "OK");
  EXPECT_THAT(Table().scores, ElementsAre(Score{2, 1}, Score{0, 1}));
  EXPECT_EQ(Table().winner_id, "ann");
  EXPECT_EQ(Verdict(Find("m:4")), "GAME_NOT_FOUND");
}

TEST_F(MatchTest, LevelAfterTheLastRoundIsADraw) {
  Create(FirstRound("m", 2, Between({"ann", "bob"}), NewUid(), NewUid()));
  Round(1, kXWins);
  Round(2, kXWins);
  EXPECT_TRUE(Table().over);
  EXPECT_EQ(Table().winner_id, "");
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
  live_->sweeper.Expire();
  EXPECT_EQ(Verdict(Find("game")), "GAME_NOT_FOUND");
  EXPECT_OK(Find("m:1"));
  Pass(Seconds(60));
  live_->sweeper.Expire();
  EXPECT_EQ(Verdict(Find("m:1")), "GAME_NOT_FOUND");
  EXPECT_EQ(Verdict(Find("m:2")), "GAME_NOT_FOUND");
}

class BotSeatTest : public LiveTest {
 protected:
  static Settings AgainstABot() {
    Settings settings = Between({"ann", "bot"});
    settings.players[1].bot = {bot::Level::kBest};
    return settings;
  }
  GameState AfterBots() {
    return Wait(StateOf(AwaitPerson(keeper(), live_->subscriptions, id_,
                                    State().setup->uid, caller_)))
        .value();
  }
};

TEST_F(BotSeatTest, AnUndoTakesTheBotsReplyBackToo) {
  Create(AgainstABot());
  Play("00");
  EXPECT_EQ(AfterBots().game.board().RowText(1), ".O.");
  EXPECT_EQ(Move("bot", 2, 2), "WRONG_SEAT");
  EXPECT_EQ(Do({"ann", action::OfferDraw{}}), "OFFER_NOT_ALLOWED");
  EXPECT_EQ(Do({"ann", action::Undo{}}), "OK");
  EXPECT_EQ(State().game.move_count(), 0);
}

TEST_F(BotSeatTest, ATurnThatWasOwedAtAStopIsPlayedAfterTheRestart) {
  Create(AgainstABot());
  live_->bot_turns.Stop();
  Play("00");
  Restart();
  EXPECT_TRUE(State().BotToMove());
  PassAndSweep(Seconds(2));
  EXPECT_EQ(AfterBots().game.move_count(), 2);
}

TEST_F(BotSeatTest, ASearchStopsWhenThePositionChanges) {
  limits_.bot_think_time = absl::Hours(1);
  Restart();
  Settings endless = AgainstABot();
  endless.rules = engine::Rules::Gomoku();
  Create(endless);
  Play("77");
  // Well into it: a search that has not begun would be skipped, not stopped.
  ASSERT_TRUE(Eventually([&, start = std::clock()] {
    return live_->bot_turns.thinking() == 1 &&
           std::clock() - start > CLOCKS_PER_SEC / 10;
  }));
  EXPECT_EQ(Do({"ann", action::Undo{}}), "OK");
  // The pool has one thread, so this game needs the other search to have ended.
  id_ = "small";
  Create(AgainstABot());
  Play("00");
  EXPECT_EQ(AfterBots().game.move_count(), 2);
}

}  // namespace
}  // namespace tictactoe::test
