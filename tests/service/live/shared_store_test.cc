// Two servers on one store, in steps that the test chooses.

#include "service/live/following/watch.h"
#include "tests/service/live/live_test.h"
#include "tests/support/process.h"

namespace tictactoe::test {
namespace {

class SharedStoreTest : public LiveTest {
 protected:
  using Sight = std::optional<absl::StatusOr<GameState>>;

  SharedStoreTest() {
    Meddle().is_shared = true;
    other_.emplace(*store_, clock_, limits_);
  }

  MeddledStore& store() { return static_cast<MeddledStore&>(*store_); }
  std::string Elsewhere(const Command& command) {
    return Wait(VerdictOf(other_->keeper.Write(id_, command, caller_)));
  }
  void BeginRead(Sight& sight) {
    Begin(StateOf(keeper().Read(id_, caller_)), sight);
  }

  std::optional<LiveService> other_;
};

TEST_F(SharedStoreTest, ACheckThatBeganBeforeACallerArrivedDoesNotServeThem) {
  Create();
  std::array<Sight, 3> sights;
  store().hold_next_load = true;
  BeginRead(sights[0]);
  ASSERT_EQ(Elsewhere({"X", action::Move{0, 0}}), "OK");
  BeginRead(sights[1]);
  BeginRead(sights[2]);
  store().loads = 0;
  store().release.Notify();
  background_.Join();
  EXPECT_EQ((*sights[0])->version, 1);
  EXPECT_EQ((*sights[1])->version, 2);
  EXPECT_EQ((*sights[2])->version, 2);
  EXPECT_EQ(store().loads, 1) << "one check serves all who had arrived";
}

TEST_F(SharedStoreTest, ACommitIsACheckForThoseWhoHadArrivedBeforeIt) {
  Create();
  std::array<Sight, 2> sights;
  std::optional<std::string> verdict;
  const Command move = {"X", action::Move{0, 0}};
  store().hold_next_load = true;
  BeginRead(sights[0]);
  Begin(VerdictOf(keeper().Write(id_, move, caller_)), verdict);
  BeginRead(sights[1]);
  store().loads = 0;
  store().release.Notify();
  background_.Join();
  EXPECT_EQ(verdict, "OK");
  EXPECT_EQ((*sights[1])->version, 2);
  EXPECT_EQ(store().loads, 0);
}

TEST_F(SharedStoreTest, AStaleCopyNeitherRefusesNorAccepts) {
  Create();
  ASSERT_EQ(Elsewhere({"X", action::Move{0, 0}, "r"}), "OK");
  EXPECT_EQ(Move("O", 1, 1), "OK") << "its copy says that it is X's turn";
  ASSERT_EQ(Elsewhere({"X", action::Move{0, 1}}), "OK");
  EXPECT_EQ(Move("X", 0, 2), "NOT_YOUR_TURN") << "its copy would accept it";
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "r"}), "REPEATED");
}

TEST_F(SharedStoreTest, AMoveOutlivesItsCallerThoughTheStaleCopyIsPaused) {
  Settings timed = Between({"X", "O"});
  timed.clock.per_move = Seconds(8);
  Create(timed);
  ASSERT_EQ(Do({.action = action::AdjustClock{Adjustment::kPause}}), "OK");
  store().hold_next_load = true;
  Sight sight;
  BeginRead(sight);
  ASSERT_EQ(Elsewhere({.action = action::AdjustClock{Adjustment::kResume}}),
            "OK");
  const Command move = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict;
  Begin(VerdictOf(keeper().Write(id_, move, caller_)), verdict);
  caller_.gone = true;
  store().release.Notify();
  EXPECT_EQ(verdict, "OK");
}

TEST_F(SharedStoreTest, AnAdoptedTurnIsPlayedThoughTheStaleCopyLookedDue) {
  Settings settings = Between({"X", "bot"});
  settings.players[1].bot.emplace();
  settings.clock.per_move = Seconds(5);
  Create(settings);
  other_->bot_turns.Stop();
  ASSERT_EQ(Elsewhere({"X", action::Move{0, 0}}), "OK");
  Pass(Seconds(9));
  live_->bot_turns.Adopt();
  EXPECT_TRUE(
      Eventually([&] { return State().game.move_count() == 2; }, Seconds(10)));
}

TEST_F(SharedStoreTest, AWaitForBotsSeesWhatAnotherServerDidJustBeforeIt) {
  Settings settings = Between({"X", "bot"});
  settings.players[1].bot.emplace();
  Create(settings);
  const Uid uid = State().setup->uid;
  live_->bot_turns.Stop();
  other_->bot_turns.Stop();
  ASSERT_EQ(Move("X", 0, 0), "OK");
  ASSERT_EQ(Elsewhere({"X", action::Resign{}}), "OK");
  Sight sight;
  Begin(StateOf(AwaitPerson(keeper(), live_->changes, id_, uid, caller_)),
        sight);
  EXPECT_TRUE(sight && (*sight)->over());
  caller_.Leave();
  background_.Join();
}

TEST_F(SharedStoreTest, AWatchThatMayBeBehindEndsAndGivesNoHeartbeat) {
  Create();
  Restart();  // This server is now the one that hears the store's notices.
  Watch watch(keeper(), live_->changes, live_->recent_states, uptime(), id_,
              caller_);
  ASSERT_OK(Wait(watch.Start({.after_version = 1})));
  EXPECT_EQ(Wait(watch.Next(absl::ZeroDuration()))->value().state, nullptr);
  store().notices().FlowFor(absl::ZeroDuration());
  EXPECT_EQ(Verdict(Wait(watch.Next(absl::ZeroDuration()))),
            "STORE_UNAVAILABLE");
  store().notices().FlowFor(absl::Hours(1));
  ASSERT_EQ(Elsewhere({"X", action::Move{0, 0}}), "OK");
  store().unreadable = true;
  EXPECT_EQ(Verdict(Wait(watch.Next(absl::ZeroDuration()))),
            "STORE_UNAVAILABLE");
}

}  // namespace
}  // namespace tictactoe::test
