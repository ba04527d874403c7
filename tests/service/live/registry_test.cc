#include <latch>
#include <thread>

#include "absl/strings/str_cat.h"
#include "service/live/following/watch.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

class RegistryTest : public LiveTest {
 protected:
  // Runs `rival` on that many threads at once, and counts what they return.
  static std::map<std::string, int> Race(
      int threads, absl::FunctionRef<std::string(int)> rival) {
    std::vector<std::string> verdicts(threads);
    {
      std::latch start(threads);
      std::vector<std::jthread> rivals(threads);
      for (int i = 0; i < threads; ++i) {
        rivals[i] = std::jthread([&, i] {
          start.arrive_and_wait();
          verdicts[i] = rival(i);
        });
      }
    }
    std::map<std::string, int> counts;
    for (const std::string& verdict : verdicts) ++counts[verdict];
    return counts;
  }
};

TEST_F(RegistryTest, OfThirtyTwoRivalMovesOneLandsAndTheRestLearnWhy) {
  for (int round = 0; round < 20; ++round) {
    id_ = absl::StrCat("game", round);
    Create();
    EXPECT_THAT(Race(32, [&](int i) { return Move("X", i % 3, i / 3 % 3); }),
                ElementsAre(Pair("NOT_YOUR_TURN", 31), Pair("OK", 1)));
  }
}

TEST_F(RegistryTest, RacingJoinsNeverShareASeat) {
  Create(Between({"", "", ""}));
  EXPECT_THAT(
      Race(32,
           [&](int i) { return Do({absl::StrCat("p", i), action::Join{}}); }),
      ElementsAre(Pair("GAME_FULL", 29), Pair("OK", 3)));
}

TEST_F(RegistryTest, AMoveAndATimeoutNeverBothWin) {
  Settings settings = Between({"X", "O"});
  settings.clock.per_move = Seconds(10);
  settings.undo_policy = UndoPolicy::kDisabled;
  for (int round = 0; round < 100; ++round) {
    id_ = absl::StrCat("game", round);
    Create(settings);
    Play("00 10 01 11");
    const auto verdicts = Race(2, [&](int i) {
      if (i == 0) return Move("X", 0, 2);
      PassAndSweep(Seconds(10));
      return std::string("swept");
    });
    EXPECT_EQ(State().version, 6);
    EXPECT_EQ(State().Winner(), Seat(verdicts.contains("OK") ? 0 : 1));
  }
}

TEST_F(RegistryTest, WhileOneWriteIsHeldUpAThousandGamesGoOnAndNobodySeesIt) {
  MeddledStore& store = Meddle();
  Create();
  store.held_id = id_;
  const Command move = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict;
  std::optional<absl::StatusOr<GameState>> seen;
  Begin(VerdictOf(keeper().Write(id_, move, caller_)), verdict);
  Begin(StateOf(keeper().Read(id_, caller_)), seen);
  for (int game = 0; game < 1000; ++game) {
    ASSERT_EQ(Create({absl::StrCat(game), NewUid(), Between({"X", "O"})}),
              "OK");
    ASSERT_EQ(Do(move, absl::StrCat(game)), "OK");
  }
  EXPECT_FALSE(verdict.has_value());
  EXPECT_FALSE(seen.has_value());
  store.release.Notify();
  background_.Join();
  EXPECT_EQ(verdict, "OK");
  EXPECT_EQ((*seen)->version, 2);
}

TEST_F(RegistryTest,
       AFullQueueRefusesAtOnceAndWorkWhoseCallerHasGoneIsDropped) {
  limits_.max_queued_writes = 2;
  MeddledStore& store = Meddle();
  Create();
  store.held_id = id_;
  const Command first = {"X", action::Move{0, 0}};
  const Command second = {"O", action::Move{1, 1}};
  Caller impatient;
  std::array<std::optional<std::string>, 2> verdicts;
  Begin(VerdictOf(keeper().Write(id_, first, caller_)), verdicts[0]);
  Begin(VerdictOf(keeper().Write(id_, second, impatient)), verdicts[1]);
  EXPECT_EQ(Do(second), "LIMIT_REACHED");
  impatient.Leave();
  store.release.Notify();
  background_.Join();
  EXPECT_THAT(verdicts, ElementsAre("OK", "the caller has gone"));
  EXPECT_EQ(State().version, 2);
}

TEST_F(RegistryTest, ARetrySettlesAnUnknownOutcome) {
  MeddledStore& store = Meddle();
  Create();
  store.lose_answers = true;
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "r"}), "STORE_UNAVAILABLE");
  store.lose_answers = false;
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "r"}), "REPEATED");
  EXPECT_EQ(State().version, 2);
}

TEST_F(RegistryTest, GamesAreUnloadedOverTheCapAndWhenIdleAndLoseNothing) {
  limits_.max_loaded_games = 128;
  Restart();
  EXPECT_THAT(
      Race(4,
           [&](int thread) {
             for (int game = 0; game < 500; ++game) {
               Create({absl::StrCat(game), NewUid(), Between({"X", "O"})});
               Do({"X", action::Move{thread % 3, 0}}, absl::StrCat(game));
             }
             return "done";
           }),
      ElementsAre(Pair("done", 4)));
  EXPECT_THAT(keeper().registry().size(),
              testing::AllOf(testing::Gt(64), testing::Le(128)));
  keeper().registry().UnloadIdle();
  EXPECT_EQ(Find("499")->version, 2);
  keeper().registry().UnloadIdle();
  EXPECT_EQ(keeper().registry().size(), 1);
  EXPECT_EQ(Find("0")->version, 2);
}

TEST_F(RegistryTest, ALargeGameCountsAsSeveral) {
  limits_.max_loaded_games = 4096;
  Restart();
  Settings large = Between({"X", "O"});
  large.rules = {100, 100, 5};
  for (int game = 0; game < 500; ++game)
    Create({absl::StrCat(game), NewUid(), large});
  EXPECT_THAT(keeper().registry().size(),
              testing::AllOf(testing::Gt(64), testing::Le(128)));
}

TEST_F(RegistryTest, WatchersSeeEachVersionOnceWhileTheGameRacesAhead) {
  Create();
  EXPECT_THAT(Race(9,
                   [&](int thread) -> std::string {
                     if (thread == 0) {
                       for (int round = 0; round < 200; ++round) {
                         Move("X", 1, 1);
                         Do({"X", action::Undo{}});
                       }
                       return Do({"X", action::Resign{}});
                     }
                     Caller caller;
                     Watch watch(keeper(), live_->changes, live_->recent_states,
                                 uptime(), id_, caller);
                     EXPECT_OK(Wait(watch.Start({.after_version = 0})));
                     int64_t version = 0;
                     while (const auto update = Wait(watch.Next()).value()) {
                       EXPECT_EQ(update->state->version, ++version);
                       EXPECT_EQ(update->state->game.move_count(),
                                 version % 2 == 0 && version < 402);
                     }
                     return absl::StrCat(version);
                   }),
              ElementsAre(Pair("402", 8), Pair("OK", 1)));
}

TEST_F(RegistryTest, ALongReplayLeavesTheGameFreeToGoOn) {
  Create();
  const auto move_and_undo = [&] {
    for (int round = 0; round < 1000; ++round) {
      ASSERT_EQ(Move("X", 1, 1), "OK");
      ASSERT_EQ(Do({"X", action::Undo{}}), "OK");
    }
  };
  move_and_undo();
  // Holds up the thread that replays, at the end of an earlier replay.
  std::latch go_on(1);
  std::array<std::shared_ptr<const GameState>, 2> states;
  const auto read = [&](int index) -> Task<> {
    states.at(index) = co_await live_->recent_states.At(
        (co_await keeper().Read(id_, caller_)).value(), 1000 * (index + 1));
    go_on.wait();
  };
  background_.Spawn(read(0));
  background_.Spawn(read(1));
  move_and_undo();
  go_on.count_down();
  background_.Join();
  EXPECT_EQ(states[1]->version, 2000);
  EXPECT_EQ(states[1]->game.move_count(), 1);
}

TEST_F(RegistryTest, SetPositionsCountTowardsTheWorkOfAPage) {
  Settings settings = Between({"X", "O"});
  settings.rules = {.rows = 100, .cols = 100, .win_length = 100};
  for (int cell = 0; cell < 6000; ++cell)
    settings.initial_moves.push_back({cell / 100, cell % 100});
  for (const char* game_id : {"a", "b", "c"}) {
    id_ = game_id;
    ASSERT_EQ(Create(settings), "OK");
    ASSERT_EQ(Do({"X", action::Resign{}}), "OK");
  }
  EXPECT_EQ(Wait(live_->lists.Read(ListQuery{.limit = 9}, caller_))
                ->next.value()
                .game_id,
            "b");
  EXPECT_EQ(
      Wait(live_->lists.Read(FeedQuery{.limit = 9}, caller_))->games.size(), 2);
}

TEST_F(RegistryTest, ListsGoOneAtATimeAndAbandonedOnesNeverReachTheStore) {
  MeddledStore& store = Meddle();
  Create();
  Restart();
  store.hold_next_list = true;
  Caller impatient;
  std::array<std::optional<absl::StatusOr<Page>>, 600> pages;
  for (auto& page : pages)
    Begin(live_->lists.Read(ListQuery{.limit = 50},
                            &page == &pages.back() ? caller_ : impatient),
          page);
  EXPECT_EQ(Move("X", 0, 0), "OK") << "its load waits for no list";
  impatient.Leave();
  store.release.Notify();
  background_.Join();
  EXPECT_EQ(store.lists, 2);
  EXPECT_EQ((*pages.back())->games.size(), 1);
}

TEST_F(RegistryTest, TheMemoryStoreRefusesAtItsCapAndDropsNothing) {
  UseStore(NewMemoryStore(1));
  EXPECT_EQ(Create(), "OK");
  EXPECT_EQ(Create({"second", NewUid(), Between({"X", "O"})}), "LIMIT_REACHED");
  EXPECT_EQ(Move("X", 0, 0), "OK");
}

}  // namespace
}  // namespace tictactoe::test
