#include "service/referee/match.h"
#include "tests/service/live/clock_test.h"

namespace tictactoe::test {
namespace {

class AdjustClockTest : public ClockTest {
 protected:
  std::string Pause(std::string_view request_id = "") {
    return Do({"", action::AdjustClock{Adjustment::kPause}, request_id});
  }
  std::string Resume(std::string_view request_id = "") {
    return Do({"", action::AdjustClock{Adjustment::kResume}, request_id});
  }
  std::string Add(std::string_view player_id, absl::Duration time,
                  std::string_view request_id = "") {
    return Do({"",
               action::AdjustClock{Adjustment::kAddTime, "", player_id, time},
               request_id});
  }
  // Until the deadline that a read shows, to the nearest second.
  absl::Duration Shown() {
    return absl::Floor(
        uptime().ClockOf(State())->deadline - uptime().Now() + Seconds(0.5),
        Seconds(1));
  }
};

TEST_F(AdjustClockTest, APauseKeepsWhatThePlayerHadAcrossARestart) {
  CreateWith({.per_move = Seconds(10), .total = Seconds(60)});
  Pass(Seconds(4));
  ASSERT_EQ(Pause(), "OK");
  EXPECT_EQ(State().Deadline(), std::nullopt);
  PassAndSweep(Seconds(100));
  RestartAfter(Seconds(100));
  ASSERT_EQ(Pause(), "OK");
  Pass(Seconds(5));
  ASSERT_EQ(Resume(), "OK");
  EXPECT_EQ(Shown(), Seconds(6));
  EXPECT_EQ(Left(0), Seconds(56));
  Pass(Seconds(2));
  ASSERT_EQ(Resume(), "OK");
  EXPECT_EQ(Shown(), Seconds(4));
  PassAndSweep(Seconds(4));
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
}

TEST_F(AdjustClockTest, AnOutageBeforeAPauseIsGivenBackOnce) {
  CreateWith({.per_move = Seconds(10)});
  Pass(Seconds(4));
  RestartAfter(Seconds(30));
  ASSERT_EQ(Pause(), "OK");
  RestartAfter(Seconds(30));
  ASSERT_EQ(Resume(), "OK");
  EXPECT_EQ(Shown(), Seconds(6));
}

TEST_F(AdjustClockTest, ResumingEndsTheGraceOfAnEarlierOutage) {
  limits_.reconnect_grace = Seconds(150);
  CreateWith({.per_move = Seconds(10)});
  RestartAfter(Seconds(30));
  ASSERT_EQ(Shown(), Seconds(43));
  Pause();
  Pass(Seconds(1));
  Resume();
  EXPECT_EQ(Shown(), Seconds(10));
}

TEST_F(AdjustClockTest, ATurnThatBeginsDuringAPauseIsWhole) {
  CreateWith(
      {.per_move = Seconds(10), .total = Seconds(60), .increment = Seconds(2)});
  Pass(Seconds(3));
  Pause();
  Pass(Seconds(20));
  Play("00");
  Pass(Seconds(20));
  Resume();
  EXPECT_EQ(Left(0), Seconds(59));
  EXPECT_EQ(Left(1), Seconds(60));
  EXPECT_EQ(Shown(), Seconds(10));
}

TEST_F(AdjustClockTest, AnUndoKeepsThePauseAndTheAddedTotal) {
  CreateWith({.total = Seconds(60)});
  Play("00");
  Add("X", Seconds(30));
  Pause();
  Do({"X", action::Undo{}});
  ASSERT_EQ(Do({"O", action::Answer{5, true}}), "OK");
  PassAndSweep(Seconds(200));
  Resume();
  EXPECT_EQ(Shown(), Seconds(90));
}

TEST_F(AdjustClockTest, AddedTimeRaisesTheTotalAndOnlyTheRunningTurn) {
  CreateWith({.per_move = Seconds(10), .total = Seconds(60)});
  ASSERT_EQ(Add("X", Seconds(5)), "OK");
  ASSERT_EQ(Add("O", Seconds(7)), "OK");
  Restart();
  EXPECT_EQ(Shown(), Seconds(15));
  Pass(Seconds(12));
  Play("00");
  EXPECT_EQ(Shown(), Seconds(10));
  EXPECT_EQ(Left(1), Seconds(67));
  Play("11");
  EXPECT_EQ(Shown(), Seconds(10));
}

TEST_F(AdjustClockTest, AddedTimeRaisesTheLimitOfAFirstMove) {
  CreateWith({.first_move = Seconds(10)});
  ASSERT_EQ(Add("X", Seconds(5)), "OK");
  EXPECT_EQ(Shown(), Seconds(15));
}

TEST_F(AdjustClockTest, RefusesWhatWouldChangeNothingOrTooMuch) {
  CreateWith({.per_move = Seconds(10)});
  EXPECT_EQ(Add("O", Seconds(5)), "INVALID_FIELD");
  EXPECT_EQ(Add("nobody", Seconds(5)), "NOT_A_PLAYER");
  EXPECT_EQ(Add("X", kTenYears), "INVALID_FIELD");
  Pass(Seconds(11));
  EXPECT_EQ(Pause(), "GAME_OVER");
  id_ = "untimed";
  Create();
  EXPECT_EQ(Pause(), "INVALID_FIELD");
  id_ = "waiting";
  CreateWith({.per_move = Seconds(10)}, {"X", ""});
  EXPECT_EQ(Pause(), "GAME_NOT_STARTED");
}

TEST_F(AdjustClockTest, ARetryChangesNothing) {
  CreateWith({.per_move = Seconds(10)});
  Pause("p");
  Add("X", Seconds(5), "a");
  Resume("r");
  Restart();
  EXPECT_EQ(Pause("p"), "REPEATED");
  EXPECT_EQ(Add("X", Seconds(5), "a"), "REPEATED");
  EXPECT_EQ(Add("X", Seconds(6), "a"), "REQUEST_ID_REUSED");
  EXPECT_EQ(Shown(), Seconds(15));
}

TEST_F(AdjustClockTest, AGameThatHasAllItsEventsCanStillBeResumed) {
  limits_.max_events_per_game = 2;
  Restart();
  CreateWith({.per_move = Seconds(10)});
  ASSERT_EQ(Pause(), "OK");
  EXPECT_EQ(Add("X", Seconds(1)), "LIMIT_REACHED");
  EXPECT_EQ(Resume(), "OK");
  EXPECT_EQ(Resume(), "LIMIT_REACHED");
}

TEST_F(AdjustClockTest, TheNextRoundHasNeitherThePauseNorTheAddedTime) {
  Settings settings = Between({"X", "O"});
  settings.clock.total = Seconds(60);
  Create(FirstRound("m", 3, settings, NewUid(), NewUid()));
  id_ = "m:1";
  Pause();
  Add("O", Seconds(30));
  Play(kXWins);
  id_ = "m:2";
  EXPECT_EQ(Shown(), Seconds(60));
}

TEST_F(AdjustClockTest, RetentionSparesAPausedGameUntilItHasEnded) {
  limits_.retention = Seconds(100);
  Restart();
  CreateWith({.per_move = Seconds(1000)});
  Pause();
  Pass(Seconds(102));
  live_->Expire();
  ASSERT_EQ(Do({"X", action::Resign{}}), "OK");
  Pass(Seconds(102));
  live_->Expire();
  EXPECT_EQ(Verdict(Find(id_)), "GAME_NOT_FOUND");
}

}  // namespace
}  // namespace tictactoe::test
