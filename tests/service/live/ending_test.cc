// Games that nobody wins on the board: no-shows, leaving and rulings.

#include "service/referee/match.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;

class EndingTest : public LiveTest {
 protected:
  static Settings Timed(TimeControl clock) {
    Settings settings = Between({"X", "O"});
    settings.clock = clock;
    settings.undo_policy = UndoPolicy::kConsent;
    return settings;
  }

  static Settings Lobby() {
    Settings settings = Between({"ann", "", ""});
    settings.join_timeout = Seconds(30);
    return settings;
  }

  std::string Rule(Ruling ruling, std::string_view winner_id = "",
                   std::string_view request_id = "") {
    return Do({"", action::End{ruling, winner_id}, request_id});
  }

  Standings Scores() {
    return StandingsAfter(
        Wait(StateOf(keeper().ReadMatch("m", caller_))).value());
  }
};

TEST_F(EndingTest, FirstMoveTakesThePlaceOfTheOtherLimitsOnce) {
  Create(Timed({.per_move = Seconds(5),
                .total = Seconds(8),
                .first_move = Seconds(20)}));
  for (const char* cell : {"00", "11"}) {
    PassAndSweep(Seconds(19));
    Play(cell);
  }
  EXPECT_EQ(State().clock.TimeLeft(Seat(1), uptime().Now()), Seconds(8));
  PassAndSweep(Seconds(5));
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
}

TEST_F(EndingTest, ANoShowAbortsTheGameAndIsSparedAnOutage) {
  Create(Timed({.first_move = Seconds(20)}));
  Play("00");
  Pass(Seconds(10));
  RestartAfter(Seconds(100));
  PassAndSweep(Seconds(9));
  EXPECT_FALSE(State().over());
  PassAndSweep(Seconds(2));
  Restart();
  EXPECT_EQ(State().phase(), Phase::kAborted);
  EXPECT_EQ(State().end_reason, EndReason::kNoShow);
  EXPECT_EQ(State().Winner(), std::nullopt);
  EXPECT_EQ(Move("O", 1, 1), "GAME_OVER");
}

TEST_F(EndingTest, AnUndoDoesNotTurnATimeoutIntoANoShow) {
  Create(Timed({.per_move = Seconds(5), .first_move = Seconds(20)}));
  Play("00");
  Do({"X", action::Undo{}});
  Do({"O", action::Answer{3, true}});
  PassAndSweep(Seconds(5));
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
}

TEST_F(EndingTest, ANoShowAbortsAMatchOnlyInItsFirstRound) {
  const Settings settings = Timed({.first_move = Seconds(20)});
  Create(FirstRound("m", 5, settings, NewUid(), NewUid()));
  Create(FirstRound("empty", 5, settings, NewUid(), NewUid()));
  id_ = "m:1";
  Play(kXWins);
  PassAndSweep(Seconds(20));
  EXPECT_TRUE(StandingsAfter(*Find("empty:1")).aborted);
  EXPECT_THAT(StandingsAfter(*Find("empty:1")).scores,
              ElementsAre(Score(), Score()));
  EXPECT_EQ(Verdict(Find("empty:2")), "GAME_NOT_FOUND");
  EXPECT_EQ(Find("m:2")->end_reason, EndReason::kTimeout);
  EXPECT_THAT(Scores().scores, ElementsAre(Score{2, 0}, Score()));
}

TEST_F(EndingTest, AWaitingGameExpiresAndIsSparedAnOutage) {
  Create(Lobby());
  Pass(Seconds(10));
  RestartAfter(Seconds(100));
  PassAndSweep(Seconds(10));
  EXPECT_EQ(Do({"bob", action::Join{}, "", /*expected_version=*/1}), "OK");
  PassAndSweep(Seconds(9));
  EXPECT_TRUE(State().waiting());
  Pass(Seconds(2));
  EXPECT_EQ(Do({"cat", action::Join{}}), "GAME_OVER");
  EXPECT_EQ(Do({"bob", action::Leave{}}), "GAME_OVER");
  EXPECT_EQ(State().end_reason, EndReason::kExpired);
}

TEST_F(EndingTest, RequestIdsStayWithThePlayerWhoLeft) {
  Create(Lobby());
  EXPECT_EQ(Do({"bob", action::Join{}, "in"}), "OK");
  EXPECT_EQ(Do({"bob", action::Leave{}, "out"}), "OK");
  Restart();
  EXPECT_EQ(Do({"bob", action::Leave{}, "out"}), "REPEATED");
  EXPECT_EQ(Do({"bob", action::Join{}, "in"}), "REPEATED");
  EXPECT_EQ(Do({"bob", action::Leave{}}), "NOT_A_PLAYER");
  EXPECT_EQ(Do({"cat", action::Join{}, "out"}), "OK");
  EXPECT_EQ(Do({"dan", action::Join{}, "in"}), "OK");
  EXPECT_THAT(State().player_ids, ElementsAre("ann", "cat", "dan"));
  EXPECT_EQ(State().Deadline(), std::nullopt);
  EXPECT_EQ(Do({"ann", action::Leave{}}), "GAME_STARTED");
}

TEST_F(EndingTest, ARulingOverturnsAResultThatIsNotFinal) {
  Create({id_, NewUid(), Between({"X", "O"})}, "create");
  Play(kXWins);
  EXPECT_EQ(Rule(Ruling::kWin, "Z"), "NOT_A_PLAYER");
  EXPECT_EQ(Rule(Ruling::kWin, "O", "create"), "REQUEST_ID_REUSED");
  EXPECT_EQ(Rule(Ruling::kWin, "O", "r"), "OK");
  Restart();
  EXPECT_EQ(Rule(Ruling::kWin, "O", "r"), "REPEATED");
  EXPECT_EQ(Rule(Ruling::kWin, "X", "r"), "REQUEST_ID_REUSED");
  EXPECT_EQ(Create({id_, NewUid(), Between({"X", "O"})}, "r"), "GAME_EXISTS");
  EXPECT_EQ(Rule(Ruling::kDraw), "GAME_OVER");
  EXPECT_EQ(State().Winner(), Seat(1));
  EXPECT_EQ(State().phase(), Phase::kFinalWin);
}

TEST_F(EndingTest, AWaitingGameCanOnlyBeAborted) {
  Create(Lobby());
  EXPECT_EQ(Rule(Ruling::kWin, "ann"), "GAME_NOT_STARTED");
  EXPECT_EQ(Rule(Ruling::kDraw), "GAME_NOT_STARTED");
  EXPECT_EQ(Rule(Ruling::kAbort), "OK");
  EXPECT_EQ(State().phase(), Phase::kAborted);
}

TEST_F(EndingTest, ARulingScoresARoundOrAbortsTheMatch) {
  Create(FirstRound("m", 9, Between({"ann", "bob"}), NewUid(), NewUid()));
  id_ = "m:1";
  Rule(Ruling::kWin, "bob");
  id_ = "m:2";
  Rule(Ruling::kDraw);
  id_ = "m:3";
  Rule(Ruling::kAbort);
  EXPECT_THAT(Scores().scores, ElementsAre(Score{0, 1}, Score{1, 1}));
  EXPECT_TRUE(Scores().aborted);
  EXPECT_EQ(Scores().winner_id, "");
}

TEST_F(EndingTest, RetentionCountsFromTheLastDeadlineOn) {
  limits_.retention = Seconds(10);
  Restart();
  Create(Lobby());
  Pass(Seconds(20));
  RestartAfter(Seconds(100));
  live_->Expire();
  ASSERT_OK(Find(id_));
  PassAndSweep(Seconds(11));
  live_->Expire();
  ASSERT_OK(Find(id_));
  Pass(Seconds(12));
  live_->Expire();
  EXPECT_EQ(Verdict(Find(id_)), "GAME_NOT_FOUND");
}

}  // namespace
}  // namespace tictactoe::test
