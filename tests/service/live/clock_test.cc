#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

class ClockTest : public LiveTest {
 protected:
  void CreateWith(TimeControl clock,
                  const std::vector<std::string>& players = {"X", "O"}) {
    Settings settings = Between(players);
    settings.rules.rows = settings.rules.cols = 5;
    settings.undo_policy = UndoPolicy::kConsent;
    settings.clock = clock;
    Create(settings);
  }
  absl::Duration Left(int seat) {
    return *State().clock.TimeLeft(Seat(seat), uptime().Now());
  }
};

TEST_F(ClockTest, ADeadlineFiresForAGameThatIsNotLoaded) {
  CreateWith({.per_move = Seconds(10)});
  Restart();
  PassAndSweep(Seconds(10));
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
  EXPECT_EQ(State().Winner(), Seat(1));
}

TEST_F(ClockTest, ALateMoveFirstRecordsTheTimeout) {
  CreateWith({.per_move = Seconds(10)});
  Pass(Seconds(11));
  EXPECT_EQ(Move("X", 0, 0), "GAME_OVER");
  EXPECT_EQ(State().phase(), Phase::kFinalWin);
}

TEST_F(ClockTest, StartsWhenTheSeatsAreFullAndGoesOnWithoutWhoeverIsOut) {
  CreateWith({.per_move = Seconds(10)}, {"a", "b", ""});
  PassAndSweep(Seconds(100));
  EXPECT_EQ(State().Deadline(), std::nullopt);
  Do({"c", action::Join{}});
  PassAndSweep(Seconds(10));
  EXPECT_TRUE(State().is_out(Seat(0)));
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(10));
}

TEST_F(ClockTest, RemovingIncrementsLeavesOneOrWhatThePlayerHad) {
  CreateWith({.total = Seconds(1), .increment = Seconds(3)});
  Play("00 11");
  Pass(absl::Milliseconds(1500));
  Do({"X", action::Undo{}});
  EXPECT_EQ(Do({"O", action::Answer{4, true}}), "OK");
  Restart();
  EXPECT_EQ(Left(0), absl::Milliseconds(2500));
  EXPECT_EQ(Left(1), Seconds(3));
  EXPECT_EQ(Move("X", 2, 2), "OK");
}

TEST_F(ClockTest, AnUndoGivesNoTimeBackAndRemovesIncrements) {
  CreateWith(
      {.per_move = Seconds(20), .total = Seconds(60), .increment = Seconds(2)});
  Pass(Seconds(5));
  Play("00");
  EXPECT_EQ(Left(0), Seconds(57));
  Pass(Seconds(3));
  Do({"X", action::Undo{}});
  Pass(Seconds(4));
  EXPECT_EQ(Do({"O", action::Answer{3, true}}), "OK");
  EXPECT_EQ(Left(0), Seconds(55));
  EXPECT_EQ(Left(1), Seconds(53));
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(20));
}

TEST_F(ClockTest, ARestartIsChargedToNobodyAndWritesToNoGame) {
  CreateWith({.total = Seconds(10)});
  Pass(Seconds(2));
  for (const absl::Duration outage : {Seconds(3), absl::Milliseconds(300)}) {
    RestartAfter(outage);
    PassAndSweep(Seconds(1));
  }
  EXPECT_EQ(State().version, 1);
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "", 1}), "OK");
  Restart();
  EXPECT_EQ(Left(0), Seconds(6));
  EXPECT_EQ(Left(1), Seconds(10));
}

TEST_F(ClockTest, ADeadlineThatAnOutageCoveredMovesAndThenFires) {
  CreateWith({.per_move = Seconds(8)});
  Pass(Seconds(5));
  RestartAfter(Seconds(9));
  live_->deadlines.Sweep();
  EXPECT_EQ(State().version, 2);
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(3));
  PassAndSweep(absl::Milliseconds(2999));
  EXPECT_EQ(State().version, 2);
  PassAndSweep(absl::Milliseconds(1));
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
}

TEST_F(ClockTest, TimeGivenBackDoesNotFailARetrysExpectedVersion) {
  CreateWith({.per_move = Seconds(8)});
  Play("00");
  RestartAfter(Seconds(9));
  live_->deadlines.Sweep();
  ASSERT_EQ(State().version, 3);
  EXPECT_EQ(Do({"O", action::Move{1, 1}, "", 1}), "VERSION_MISMATCH");
  EXPECT_EQ(Do({"O", action::Move{1, 1}, "", 2}), "OK");
}

TEST_F(ClockTest, ADeadlineBeforeAnOutageStandsHoweverLateItIsFound) {
  CreateWith({.per_move = Seconds(8)});
  Pass(Seconds(60));
  RestartAfter(Seconds(600));
  live_->deadlines.Sweep();
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
}

TEST_F(ClockTest, AnOutageLengthensTheUndoWindowToo) {
  Create();
  Play(kXWins);
  RestartAfter(Seconds(100));
  PassAndSweep(Seconds(59));
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(1));
  EXPECT_EQ(Do({"X", action::Undo{}}), "OK");
}

TEST_F(ClockTest, AfterAFreezeNothingIsJudgedBeforeTheNextSignOfLife) {
  CreateWith({.total = Seconds(8)});
  Freeze(Seconds(9));
  const Command move = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict;
  Begin(VerdictOf(keeper().Write(id_, move, caller_)), verdict);
  EXPECT_EQ(verdict, std::nullopt);
  uptime().Sign();
  background_.Join();
  EXPECT_EQ(verdict, "OK");
  EXPECT_EQ(Left(0), Seconds(8));
}

TEST_F(ClockTest, WhileTheStoreTakesNoWritesNoTimeIsCharged) {
  MeddledStore& store = Meddle();
  CreateWith({.total = Seconds(8)});
  Pass(Seconds(1));
  store.away = true;
  Pass(Seconds(20));
  std::optional<absl::Status> attended;
  Begin(keeper().Attend(id_), attended);
  uptime().Sign();
  background_.Join();
  EXPECT_EQ(Verdict(*attended), "STORE_UNAVAILABLE");
  store.away = false;
  uptime().Sign();
  EXPECT_EQ(Move("X", 0, 0), "OK");
  EXPECT_EQ(Left(0), Seconds(7));
}

TEST_F(ClockTest, AGameThatAStrangerHadLockedIsGivenThatTimeBack) {
  MeddledStore& store = Meddle();
  CreateWith({.per_move = Seconds(8)});
  store.locked = true;
  PassAndSweep(Seconds(20));
  store.locked = false;
  PassAndSweep(Seconds(1));
  EXPECT_EQ(State().Deadline(), uptime().Now() + Seconds(7));
}

TEST_F(ClockTest,
       AMoveThatWaitsForItsGameCostsNeitherPlayerAndNoTimerPassesIt) {
  MeddledStore& store = Meddle();
  CreateWith({.total = Seconds(3)});
  Restart();
  Pass(Seconds(1));
  store.hold_next_load = true;
  const Command move = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict;
  std::optional<absl::Status> attended;
  Begin(VerdictOf(keeper().Write(id_, move, caller_)), verdict);
  Pass(Seconds(5));
  Begin(keeper().Attend(id_), attended);
  store.release.Notify();
  background_.Join();
  EXPECT_EQ(verdict, "OK");
  EXPECT_EQ(State().version, 2);
  EXPECT_EQ(Left(0), Seconds(2));
  EXPECT_EQ(Left(1), Seconds(3));
}

TEST_F(ClockTest, AServerTellsTheOthersOfTheOldestCommandThatItHolds) {
  MeddledStore& store = Meddle();
  store.is_shared = true;
  CreateWith({.per_move = Seconds(3)});
  store.held_id = id_;
  const absl::Time arrival = uptime().Now();
  const Command move = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict;
  Begin(VerdictOf(keeper().Write(id_, move, caller_)), verdict);
  Pass(Seconds(2));
  EXPECT_EQ(store.last_sign.settled, arrival);
  store.release.Notify();
  uptime().Sign();
  EXPECT_EQ(store.last_sign.settled, uptime().Now());
}

TEST_F(ClockTest, ATimerWaitsForWhatArrivedInTimeOnAnotherServer) {
  MeddledStore& store = Meddle();
  store.is_shared = true;
  CreateWith({.per_move = Seconds(3)});
  store.others_settled = uptime().Now() + Seconds(2);
  Pass(Seconds(10));
  std::optional<absl::Status> attended;
  Begin(keeper().Attend(id_), attended);
  EXPECT_EQ(Wait(store.Load(id_, {}))->log_end.version, 1);
  store.others_settled = uptime().Now();
  uptime().Sign();
  background_.Join();
  EXPECT_EQ(State().end_reason, EndReason::kTimeout);
}

}  // namespace
}  // namespace tictactoe::test
