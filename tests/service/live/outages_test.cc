// Each rule of docs/clocks.md, with exact times. tests/simulation mixes them.

#include "service/referee/match.h"
#include "service/referee/refusal.h"
#include "tests/service/live/clock_test.h"

namespace tictactoe::test {
namespace {

using absl::Milliseconds;

class OutagesTest : public ClockTest {
 protected:
  // Until the deadline that a read shows, to the millisecond.
  absl::Duration Shown() {
    return absl::Floor(uptime().ClockOf(State())->deadline - uptime().Now() +
                           absl::Microseconds(500),
                       Milliseconds(1));
  }
  absl::Duration Bank(int seat) {
    return absl::Floor(Left(seat) + absl::Microseconds(500), Milliseconds(1));
  }
  bool TimedOut() { return State().end_reason == EndReason::kTimeout; }
  void BeginMove() {
    Begin(VerdictOf(keeper().Write(id_, move_, caller_)), verdict_);
  }
  MeddledStore& Shared() {
    MeddledStore& store = Meddle();
    store.is_shared = true;
    return store;
  }

  const Command move_ = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict_;
};

TEST_F(OutagesTest, ARestartIsChargedToNobodyAndWritesToNoGame) {
  CreateWith({.total = Seconds(10)});
  Pass(Seconds(2));
  for (const absl::Duration outage : {Seconds(3), Milliseconds(300)}) {
    RestartAfter(outage);
    PassAndSweep(Seconds(1));
  }
  EXPECT_EQ(State().version, 1);
  EXPECT_EQ(Shown(), Seconds(6));
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "", 1}), "OK");
  Restart();
  EXPECT_EQ(Bank(0), Seconds(6));
  EXPECT_EQ(Bank(1), Seconds(10));
}

TEST_F(OutagesTest, ADeadlineThatAnOutageCoveredMovesAndThenFires) {
  CreateWith({.per_move = Seconds(8)});
  Pass(Seconds(5));
  RestartAfter(Seconds(9));
  live_->deadlines.Sweep();
  EXPECT_EQ(State().version, 2);
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(3));
  PassAndSweep(Milliseconds(2999));
  EXPECT_EQ(State().version, 2);
  PassAndSweep(Milliseconds(1));
  EXPECT_TRUE(TimedOut());
}

TEST_F(OutagesTest, TimeGivenBackDoesNotFailARetrysExpectedVersion) {
  CreateWith({.per_move = Seconds(8)});
  Play("00");
  RestartAfter(Seconds(9));
  live_->deadlines.Sweep();
  ASSERT_EQ(State().version, 3);
  EXPECT_EQ(Do({"O", action::Move{1, 1}, "", 1}), "VERSION_MISMATCH");
  EXPECT_EQ(Do({"O", action::Move{1, 1}, "", 2}), "OK");
}

TEST_F(OutagesTest, ADeadlineBeforeAnOutageStandsHoweverLateItIsFound) {
  CreateWith({.per_move = Seconds(8)});
  Pass(Seconds(60));
  RestartAfter(Seconds(600));
  live_->deadlines.Sweep();
  EXPECT_TRUE(TimedOut());
}

TEST_F(OutagesTest, AnOutageLengthensTheUndoWindowToo) {
  Create();
  Play(kXWins);
  RestartAfter(Seconds(100));
  PassAndSweep(Seconds(59));
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(1));
  EXPECT_EQ(Do({"X", action::Undo{}}), "OK");
}

TEST_F(OutagesTest, AFreezeIsChargedToNobody) {
  CreateWith({.total = Seconds(8)});
  Freeze(Seconds(9));
  EXPECT_EQ(Move("X", 0, 0), "OK");
  EXPECT_EQ(Bank(0), Seconds(8));
}

TEST_F(OutagesTest, WhileTheStoreIsAwayNoTimeIsCharged) {
  MeddledStore& store = Meddle();
  CreateWith({.total = Seconds(8)});
  Pass(Seconds(1));
  store.away = true;
  PassAndSweep(Seconds(20));
  store.away = false;
  Beat();
  EXPECT_EQ(Move("X", 0, 0), "OK");
  EXPECT_EQ(Bank(0), Seconds(7));
}

TEST_F(OutagesTest, AfterAStartOlderGamesStandStillWhileClientsReconnect) {
  limits_.reconnect_grace = Seconds(150);
  CreateWith({.total = Seconds(10)});
  Pass(Seconds(2));
  RestartAfter(Seconds(20));
  EXPECT_EQ(Shown(), Seconds(23 + 8));
  PassAndSweep(Seconds(12));
  EXPECT_EQ(Move("X", 0, 0), "OK");
  EXPECT_EQ(Bank(0), Seconds(8)) << "no more than X had";
  EXPECT_EQ(Shown(), Seconds(11 + 10)) << "O may still be away";
  id_ = "new";
  CreateWith({.total = Seconds(10)});
  EXPECT_EQ(Shown(), Seconds(10));
}

TEST_F(OutagesTest, TurnLeftIsWhatThePlayerHadWhenTheClockStopped) {
  limits_.reconnect_grace = Seconds(150);
  CreateWith({.per_move = Seconds(10)});
  Pass(Seconds(2));
  EXPECT_EQ(uptime().ClockOf(State())->turn_left, Seconds(10));
  RestartAfter(Seconds(20));
  EXPECT_EQ(uptime().ClockOf(State())->turn_left, Seconds(8));
  Pass(Seconds(23 + 3));
  ASSERT_EQ(Do({.action = action::AdjustClock{Adjustment::kPause}}), "OK");
  Pass(Seconds(9));
  EXPECT_EQ(State().clock.TurnLeft(), Seconds(5));
}

TEST_F(OutagesTest, AMoveRecordsItsTimeLessPausesAndOutages) {
  CreateWith({.per_move = Seconds(4)});
  Pass(Seconds(1));
  RestartAfter(Seconds(7));
  Do({.action = action::AdjustClock{Adjustment::kPause}});
  Pass(Seconds(5));
  Do({.action = action::AdjustClock{Adjustment::kResume}});
  Pass(Seconds(2));
  RestartAfter(Seconds(7));
  Play("00");
  const Event move = Wait(keeper().Read(id_, caller_))->log().EventAt(4);
  EXPECT_EQ(std::get<event::Moved>(move.change).time_used, Seconds(3));
}

TEST_F(OutagesTest, ALateMoveIsToldHowLateItWasWhateverTheReason) {
  CreateWith({.per_move = Seconds(4)});
  RestartAfter(Seconds(7));
  Pass(Seconds(5.5));
  for (const int version : {0, 1}) {
    const Command move = {"X", action::Move{0, 0}, "", version};
    EXPECT_THAT(FactsOf(Wait(keeper().Write(id_, move, caller_)).status()),
                testing::Contains(testing::Pair("late_by", "1.500000")));
  }
}

TEST_F(OutagesTest, AFreezeHasAGraceToo) {
  limits_.reconnect_grace = Seconds(150);
  Restart();
  CreateWith({.per_move = Seconds(3)});
  Freeze(Seconds(4));
  Beat();
  EXPECT_EQ(Shown(), Seconds(4 + 3 + 3));
}

TEST_F(OutagesTest, TheFlagCapsThatGrace) {
  limits_.reconnect_grace = Seconds(5);
  CreateWith({.per_move = Seconds(10)});
  RestartAfter(Seconds(20));
  EXPECT_EQ(Shown(), Seconds(5 + 10));
}

TEST_F(OutagesTest, ASecondKillWithinTheGraceCountsFromTheFirst) {
  limits_.reconnect_grace = Seconds(150);
  CreateWith({.per_move = Seconds(10)});
  RestartAfter(Seconds(20));
  Pass(Seconds(4));
  RestartAfter(Seconds(1));
  EXPECT_EQ(Shown(), Seconds(25 + 3 + 10));
}

TEST_F(OutagesTest, AStartWithTheMachinesClockSetBackGoesOnFromWhereItWas) {
  CreateWith({.per_move = Seconds(8)});
  Pass(Seconds(5));
  RestartAfter(-Seconds(40));
  EXPECT_EQ(Shown(), Seconds(3));
  PassAndSweep(Seconds(4));
  EXPECT_TRUE(TimedOut());
}

TEST_F(OutagesTest, ThatHoldsThoughNoHeartbeatFollowedTheFirstTimedGame) {
  CreateWith({.per_move = Seconds(8)});
  RestartAfter(-Seconds(40));
  EXPECT_EQ(Shown(), Seconds(8));
}

TEST_F(OutagesTest, AServerStartsNoClockBeforeItHasLearnedTheTime) {
  MeddledStore& store = Meddle();
  CreateWith({.per_move = Seconds(8)});
  const Settings timed = State().settings();
  Pass(Seconds(1));
  store.away = true;
  RestartAfter(-Seconds(40));
  store.away = false;
  id_ = "untimed";
  EXPECT_EQ(Create(), "OK");
  id_ = "timed";
  EXPECT_EQ(Create(timed), "STORE_UNAVAILABLE");
  Beat();
  EXPECT_EQ(Create(timed), "OK");
  EXPECT_EQ(Shown(), Seconds(8));
}

TEST_F(OutagesTest, AFailedWriteStopsItsOwnTurnsClockUntilARetryCanLand) {
  MeddledStore& store = Meddle();
  CreateWith({.per_move = Seconds(8)});
  Pass(Seconds(7));
  store.locked = true;
  for (int attempt = 0; attempt < 10; ++attempt) {
    ASSERT_EQ(Move("X", 0, 0), "STORE_UNAVAILABLE");
    PassAndSweep(Seconds(2));
  }
  store.locked = false;
  Restart();
  EXPECT_EQ(Shown(), Seconds(18 + 3 - 2 + 1));
  EXPECT_EQ(Move("X", 0, 0), "OK");
  EXPECT_EQ(Shown(), Seconds(8));
}

TEST_F(OutagesTest, ATimeoutThatCannotBeStoredGivesNoTime) {
  MeddledStore& store = Meddle();
  CreateWith({.per_move = Seconds(8)});
  store.locked = true;
  PassAndSweep(Seconds(20));
  store.locked = false;
  PassAndSweep(Seconds(1));
  EXPECT_TRUE(TimedOut());
}

TEST_F(OutagesTest, AFullQueueStopsTheClockUnlessThePlayerFloods) {
  limits_.max_queued_writes = 1;
  MeddledStore& store = Meddle();
  CreateWith({.per_move = Seconds(8)});
  store.held_id = "other";
  Begin(VerdictOf(keeper().Create({"other", NewUid(), Between({"a", "b"})}, "",
                                  caller_)),
        verdict_);
  std::atomic<bool> overlapped = true;
  caller_.overlapped = &overlapped;
  EXPECT_EQ(Move("X", 0, 0), "LIMIT_REACHED");
  EXPECT_EQ(Shown(), Seconds(8));
  overlapped = false;
  EXPECT_EQ(Move("X", 0, 0), "LIMIT_REACHED");
  EXPECT_EQ(Shown(), Seconds(3 + 8));
  store.release.Notify();
}

TEST_F(OutagesTest, AMoveThatWaitsCostsNeitherPlayerEvenIfItsCallerGoes) {
  MeddledStore& store = Meddle();
  CreateWith({.total = Seconds(3)});
  Restart();
  Pass(Seconds(1));
  store.hold_next_load = true;
  BeginMove();
  PassAndSweep(Seconds(5));
  caller_.gone = true;
  store.release.Notify();
  caller_.gone = false;
  EXPECT_EQ(verdict_, "OK");
  EXPECT_EQ(State().game.move_count(), 1);
  EXPECT_EQ(Bank(0), Seconds(2));
  EXPECT_EQ(Shown(), Seconds(3));
}

TEST_F(OutagesTest, ASlowEndOfARoundIsNotChargedToTheNext) {
  MeddledStore& store = Meddle();
  Settings settings = Between({"X", "O"});
  settings.clock.per_move = Seconds(3);
  Create(FirstRound("m", 3, settings, NewUid(), NewUid(), {}));
  store.held_id = "m:1";
  const Command resign = {"X", action::Resign{}};
  Begin(VerdictOf(keeper().Write("m:1", resign, caller_)), verdict_);
  Pass(Seconds(2));
  store.release.Notify();
  id_ = "m:2";
  EXPECT_EQ(Shown(), Seconds(3));
}

TEST_F(OutagesTest, AServerNamesTheWritesThatItHasHeldForLong) {
  MeddledStore& store = Shared();
  CreateWith({.per_move = Seconds(3)});
  store.held_id = id_;
  const absl::Time arrival = uptime().Now();
  BeginMove();
  Pass(Seconds(2));
  EXPECT_THAT(store.last_beat.report.held,
              testing::ElementsAre(HeldWrite{id_, arrival}));
  EXPECT_EQ(store.last_beat.report.settled, store.last_beat.report.time);
  store.release.Notify();
  Beat();
  EXPECT_THAT(store.last_beat.report.held, testing::IsEmpty());
}

TEST_F(OutagesTest, AWriteOnAnotherServerHoldsUpOnlyItsOwnGamesTimeout) {
  MeddledStore& store = Shared();
  for (const char* id : {"free", "held"}) {
    id_ = id;
    CreateWith({.per_move = Seconds(3)});
  }
  const absl::Time arrival = uptime().Now() + Seconds(2);
  Pass(Seconds(4));
  const absl::Time now = uptime().Now();
  store.other_server = {now, now, now, {{"held", arrival}}};
  PassAndSweep(Seconds(1));
  BeginMove();
  EXPECT_EQ(verdict_, std::nullopt) << "a late move waits too";
  EXPECT_FALSE(TimedOut()) << "but it does not keep the game's lock";
  EXPECT_EQ(Find("free")->end_reason, EndReason::kTimeout);
  store.other_server->held.clear();
  Beat();
  EXPECT_EQ(verdict_, "GAME_OVER");
}

TEST_F(OutagesTest, WhatAServerHeldWhenItDiedCountsAsFailed) {
  MeddledStore& store = Shared();
  CreateWith({.per_move = Seconds(3)});
  const absl::Time arrival = uptime().Now() + Seconds(2);
  Pass(Seconds(4));
  const absl::Time now = uptime().Now();
  store.other_server = {now, now, now, {{id_, arrival}}};
  PassAndSweep(Seconds(3));
  EXPECT_EQ(Shown(), Seconds(2 + 3 - 3 + 1));
}

class SilentServerTest : public OutagesTest {
 protected:
  SilentServerTest() {
    limits_.reconnect_grace = Seconds(150);
    shared_ = &Shared();
    Pass(Seconds(2));
    CreateWith({.per_move = Seconds(3)});
    Pass(Seconds(1));
  }
  void OtherReports(bool stopped = false) {
    const absl::Time now = uptime().Now();
    shared_->other_server = {now, now, now, {}, stopped};
  }

  MeddledStore* shared_;
};

TEST_F(SilentServerTest, StopsEveryClockForAWhileHoweverLongItStaysAway) {
  OtherReports();
  PassAndSweep(Seconds(10));
  EXPECT_EQ(Shown(), Seconds(5 + 2));
  PassAndSweep(Seconds(6.5));
  EXPECT_FALSE(TimedOut());
  PassAndSweep(Seconds(1));
  EXPECT_TRUE(TimedOut());
}

TEST_F(SilentServerTest, ACleanStopStopsNoClock) {
  OtherReports(/*stopped=*/true);
  PassAndSweep(Seconds(2));
  EXPECT_TRUE(TimedOut());
}

TEST_F(SilentServerTest, OneThatComesBackReportsItsOwnSilence) {
  Freeze(Seconds(1.5));
  OtherReports();
  Beat();
  Beat();
  EXPECT_EQ(Shown(), Seconds(1.5 + 3 + 2));
}

TEST_F(SilentServerTest, OneThatFlapsProtectsEachTurnButNotForEver) {
  const auto flap = [&](int times) {
    for (; times > 0; --times) {
      OtherReports();
      PassAndSweep(Seconds(4));
    }
  };
  for (const char* cell : {"00", "11", "22"}) {
    flap(10);
    Play(cell);
  }
  flap(13);
  EXPECT_TRUE(TimedOut());
}

TEST_F(OutagesTest, WhileNothingIsNearFewHeartbeatsAreStored) {
  MeddledStore& store = Meddle();
  CreateWith({.per_move = absl::Hours(72)});
  Pass(Seconds(1));
  int stored = 0;
  for (int tick = 0; tick < 60; ++tick) {
    Pass(Seconds(0.5));
    stored += store.last_beat.routine ? 0 : 1;
  }
  EXPECT_EQ(stored, 3);

  id_ = "fast";
  CreateWith({.per_move = Seconds(3)});
  Pass(Seconds(1));
  RestartAfter(Seconds(20));
  EXPECT_EQ(Shown(), Seconds(2));
}

}  // namespace
}  // namespace tictactoe::test
