#include "service/live/following/games_watch.h"

#include "service/live/following/watch.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GamesWatchTest : public LiveTest {
 protected:
  struct Reader {
    Reader(LiveService& live, const FollowedGames::Filter& filter,
           bool report_deletions = false)
        : watch(live.keeper, live.openings, live.changes, live.recent_states,
                live.uptime,
                {filter.player_id, filter.label, filter.rechecks,
                 report_deletions},
                caller) {}

    // Up to so many of the updates that are ready, each as "id version" or
    // "up".
    std::vector<std::string> Take(size_t most = 1000) {
      std::vector<std::string> seen;
      while (seen.size() < most) {
        const auto [state, caught_up, deleted, hidden] =
            Wait(watch.Next(absl::ZeroDuration())).value();
        if (!deleted.empty()) {
          seen.push_back(deleted + " deleted");
          continue;
        }
        if (state == nullptr && !caught_up) break;
        seen.push_back(caught_up ? "up"
                                 : absl::StrCat(state->setup->game_id, " ",
                                                state->version));
      }
      return seen;
    }

    Caller caller;
    GamesWatch watch;
  };

  void Start(const std::string& game_id,
             const std::vector<std::string>& players = {"X", "O"}) {
    id_ = game_id;
    Pass(Seconds(1));
    ASSERT_EQ(Create(Between(players)), "OK");
  }
};

TEST_F(GamesWatchTest, ASlowReaderGetsTheLatestStateOfEachGameOnce) {
  Start("over");
  Do({"X", action::Resign{}});
  Start("theirs", {"ann", "bob"});
  Start("a");
  Start("b");
  Reader reader(*live_, {"X"});
  EXPECT_THAT(reader.Take(1), ElementsAre("a 1"));
  Play("00 11");
  Start("c");
  id_ = "a";
  Play("00");
  EXPECT_THAT(reader.Take(), ElementsAre("b 3", "up", "c 1", "a 2"));

  Reader second(*live_, {"X"});
  EXPECT_THAT(second.Take(), ElementsAre("a 2", "b 3", "c 1", "up"));
  Play("10 01 11 02");
  PassAndSweep(Seconds(61));
  Start("brief");
  Do({"O", action::Resign{}});
  Start("deleted");
  ASSERT_OK(Wait(keeper().Delete({{{id_, id_}}})));
  for (Reader* one : {&reader, &second})
    EXPECT_THAT(one->Take(), ElementsAre("a 7", "brief 2"));
}

TEST_F(GamesWatchTest, APlayersStreamHasTheLeavingAndNothingAfterIt) {
  Reader reader(*live_, {"ann"});
  Start("g", {"", "", ""});
  EXPECT_THAT(reader.Take(), ElementsAre("up"));
  Do({"ann", action::Join{}});
  EXPECT_THAT(reader.Take(), ElementsAre("g 2"));
  Do({"ann", action::Leave{}});
  Do({"bob", action::Join{}});
  EXPECT_THAT(reader.Take(), ElementsAre("g 3"));
  Do({"ann", action::Join{}});
  EXPECT_THAT(reader.Take(), ElementsAre("g 5"));
  Do({"ann", action::Leave{}});
  EXPECT_THAT(reader.Take(), ElementsAre("g 6"));
  Do({"cy", action::Join{}});
  Do({"di", action::Join{}});
  Play("00");
  EXPECT_THAT(reader.Take(), IsEmpty());
}

TEST_F(GamesWatchTest, ADeletionIsReportedOnceUnlessTheEndWasSent) {
  Reader reader(*live_, {"X"}, /*report_deletions=*/true);
  for (const char* id : {"sent", "unsent", "open"}) Start(id);
  Do({"X", action::Resign{}}, "sent");
  EXPECT_THAT(reader.Take(), ElementsAre("unsent 1", "open 1", "up", "sent 2"));
  Do({"X", action::Resign{}}, "unsent");
  for (const char* id : {"sent", "unsent", "open"})
    ASSERT_OK(Wait(keeper().Delete({{{id, id}}})));
  Start("open");
  EXPECT_THAT(reader.Take(),
              ElementsAre("unsent deleted", "open deleted", "open 1"));
}

TEST_F(GamesWatchTest, AMovedDeadlineIsReportedOnlyToThoseWhoAsk) {
  Settings timed = Between({"X", "O"});
  timed.clock.per_move = Seconds(9);
  Create({"timed", NewUid(), timed});
  Start("untimed");
  Reader asks(*live_, {"X", "", /*rechecks=*/true});
  Reader does_not(*live_, {"X"});
  Caller caller;
  Watch watch(keeper(), live_->changes, live_->recent_states, uptime(), "timed",
              caller);
  ASSERT_OK(Wait(watch.Start({.after_version = 1, .report_deadlines = true})));
  for (Reader* reader : {&asks, &does_not}) ASSERT_EQ(reader->Take().size(), 3);

  Freeze(Seconds(5));
  Pass(Seconds(1));
  EXPECT_THAT(asks.Take(), ElementsAre("timed 1"));
  EXPECT_THAT(does_not.Take(), IsEmpty());
  const Watch::Update moved = Wait(watch.Next()).value().value();
  EXPECT_FALSE(moved.event);
  EXPECT_EQ(moved.clock->deadline, *moved.state->Deadline() + Seconds(5.5));
  EXPECT_EQ(Wait(watch.Next(absl::ZeroDuration()))->value().state, nullptr);
}

TEST_F(GamesWatchTest, TheOpeningGoesThroughEveryPage) {
  for (int game = 0; game < 120; ++game) Start(absl::StrCat("g", game));
  EXPECT_EQ(Reader(*live_, {"O"}).Take().size(), 121);
}

TEST_F(GamesWatchTest, AHeavyListDelaysNeitherItNorTheFeed) {
  MeddledStore& store = Meddle();
  Start("over");
  Do({"X", action::Resign{}});
  Start("open");
  store.hold_next_list = true;
  std::optional<absl::StatusOr<Page>> page;
  Begin(live_->lists.Read(ListQuery{.limit = 9}, caller_), page);
  EXPECT_THAT(Reader(*live_, {"X"}).Take(), ElementsAre("open 1", "up"));
  EXPECT_EQ(Wait(live_->feeds.Read(FeedQuery{.limit = 9}, absl::ZeroDuration(),
                                   caller_))
                ->games.size(),
            1);
  store.release.Notify();
  background_.Join();
}

class FollowedGamesTest : public testing::Test {
 protected:
  void Tell(const std::string& game_id, int64_t version,
            std::optional<Phase> phase = std::nullopt) {
    const Listing listing = {phase.value_or(Phase::kWaiting), "cup"};
    games_.Hear({Notice::Kind::kAppended,
                 game_id,
                 {UidOf(game_id), version},
                 phase ? &listing : nullptr});
  }

  FollowedGames games_{[](const auto&) {}, /*most_closed=*/2};
  FollowedGames::Follower follower_{games_, {"", "cup"}};
};

TEST_F(FollowedGamesTest, NoticesAheadOfAReadOrBehindItNeverRepeatAVersion) {
  follower_.Expect("g", UidOf("g"));
  Tell("g", 3);
  EXPECT_EQ(follower_.Found(UidOf("g"), 2).value().log_end.version, 3);
  follower_.Expect("h", UidOf("h"));
  EXPECT_EQ(follower_.Found(UidOf("h"), 2).value().log_end.version, 2);
  Tell("h", 1, Phase::kInProgress);
  Tell("h", 2);
  EXPECT_FALSE(follower_.Next().value());
  Tell("h", 3);
  EXPECT_EQ(follower_.Next().value().value().log_end.version, 3);
}

TEST_F(FollowedGamesTest, OnlyAFollowerWhoWouldMissAnEndIsSentAway) {
  FollowedGames::Follower keeps_up(games_, {"", "cup"});
  for (const char* id : {"a", "b", "c"}) {
    Tell(id, 2, Phase::kAborted);
    EXPECT_EQ(keeps_up.Next().value().value().game_id, id);
  }
  EXPECT_THAT(Said(follower_.Next()), HasSubstr("too far behind"));

  games_.Hear({Notice::Kind::kGap});
  EXPECT_EQ(Verdict(keeps_up.Next()), "STORE_UNAVAILABLE");
  EXPECT_OK(FollowedGames::Follower(games_, {"", "cup"}).Next());
}

}  // namespace
}  // namespace tictactoe::test
