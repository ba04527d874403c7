#include "tests/faults/history.h"

#include "tests/faults/clock_history.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

class CheckerTest : public testing::Test {
 protected:
  History history_ = {.writes = {{"create", true, false, 1},
                                 {"X moves", true, true, 0},
                                 {"O moves"}},
                      .sightings = {{1, "empty", 1, 2},
                                    {2, "one mark", 3, 4},
                                    {1, "empty", 0, 5}},
                      .watched = {1, 2},
                      .log = {{"create", "empty"}, {"X moves", "one mark"}}};
};

TEST_F(CheckerTest, AGoodHistoryPasses) {
  EXPECT_EQ(KeepsEveryAcknowledgedWriteOnce(history_) +
                EachVersionNamesOneState(history_) +
                NoReadGoesBackInTime(history_) +
                AFinalResultNeverChanges(history_) +
                WatcherSeesEachVersionOnceInOrder(history_),
            "");
}

TEST_F(CheckerTest, FindsALostWrite) {
  history_.log.pop_back();
  EXPECT_EQ(KeepsEveryAcknowledgedWriteOnce(history_), "lost X moves");
}

TEST_F(CheckerTest, FindsADoubledWrite) {
  history_.log.push_back(history_.log.back());
  EXPECT_EQ(KeepsEveryAcknowledgedWriteOnce(history_), "doubled X moves");
}

TEST_F(CheckerTest, FindsAWriteThatChangedPlaces) {
  history_.writes[0].version = 2;
  EXPECT_EQ(KeepsEveryAcknowledgedWriteOnce(history_),
            "version 2 is no longer create");
}

TEST_F(CheckerTest, FindsTwoStatesForOneVersion) {
  history_.sightings[1].state = "another mark";
  EXPECT_EQ(EachVersionNamesOneState(history_),
            "version 2 was also another mark");
}

TEST_F(CheckerTest, FindsAStaleRead) {
  history_.sightings.push_back({1, "empty", 6, 7});
  EXPECT_EQ(NoReadGoesBackInTime(history_), "version 1 was shown after 2");
}

TEST_F(CheckerTest, FindsAGameThatWentOnAfterItsFinalResult) {
  history_.sightings[0].final = true;
  EXPECT_EQ(AFinalResultNeverChanges(history_),
            "the game went on after its final version 1");
}

TEST_F(CheckerTest, FindsAGapARepeatAndAnEarlyEnd) {
  for (const std::vector<int64_t>& watched :
       {std::vector<int64_t>{2}, {1, 1, 2}, {1}}) {
    history_.watched = watched;
    EXPECT_NE(WatcherSeesEachVersionOnceInOrder(history_), "");
  }
}

TEST(FeedCheckerTest, FindsAGapARepeatAndAChangeOfOrder) {
  const FeedHistory good = {
      {{0, {"a"}}, {1, {"b"}}}, {"a", "b"}, {"a", "b"}, {"b", "a"}};
  const auto with = [&](auto field, const auto& value) {
    FeedHistory history = good;
    history.*field = value;
    return FeedHasEveryEntryOnceInOneOrder(history);
  };
  using Ids = std::vector<std::string>;
  EXPECT_EQ(FeedHasEveryEntryOnceInOneOrder(good), "");
  EXPECT_EQ(with(&FeedHistory::feed, Ids{"a"}), "the feed lacks b");
  EXPECT_EQ(with(&FeedHistory::feed, Ids{"a", "b", "a"}),
            "the feed has one too many of a");
  EXPECT_EQ(with(&FeedHistory::feed, Ids{"b", "a"}),
            "a has changed its place in the feed");
  EXPECT_EQ(with(&FeedHistory::handled, Ids{"a"}),
            "the reader has not handled the whole feed");
}

absl::Time At(int seconds) { return absl::FromUnixSeconds(seconds); }

TEST(ClockCheckerTest, FindsAnOutageChargedAMoveOvertakenAndALateTimeout) {
  const std::vector<Downtime> down = {{At(5), At(14)}};
  const LostTurn fair = {At(0), absl::Seconds(8), std::nullopt, At(17)};
  EXPECT_EQ(NobodyLosesToTheService(fair, down) +
                ARealTimeoutFiresOnTime(fair, down, kClockSlack),
            "");
  EXPECT_EQ(NobodyLosesToTheService(
                {At(0), absl::Seconds(8), std::nullopt, At(14)}, down),
            "lost with 3s left");
  EXPECT_EQ(
      NobodyLosesToTheService({At(0), absl::Seconds(8), At(9), At(17)}, down),
      "moved with 3s left");
  EXPECT_EQ(
      ARealTimeoutFiresOnTime({At(0), absl::Seconds(8), std::nullopt, At(22)},
                              down, kClockSlack),
      "lost 5s late");
}

}  // namespace
}  // namespace tictactoe::test
