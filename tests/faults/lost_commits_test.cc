// The database goes back under running servers.

#include "tests/faults/workload.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class LostCommitsTest : public testing::TestWithParam<std::string> {
 protected:
  static client::Client To(const Server& server) {
    return Connect(server.address(), {.deadline = absl::Minutes(1)});
  }

  // What is stored after this is lost by GoBack.
  void Mark() {
    if (GetParam() == "restore") {
      dump_ =
          RunToEnd({"pg_dump", "--clean", "--schema=tictactoe", primary_.Url()})
              .out;
      return;
    }
    const std::string written =
        primary_.Query("SELECT pg_current_wal_insert_lsn()");
    primary_.Query("CHECKPOINT");
    ASSERT_TRUE(Eventually([&] {
      return standby_.Query("SELECT pg_last_wal_replay_lsn() >= '" + written +
                            "'") == "t";
    }));
    standby_.Crash();
  }

  void GoBack() {
    if (GetParam() == "restore") {
      // It may lose a deadlock with a server, and then changes nothing.
      ASSERT_TRUE(Eventually([&] {
        return RunToEnd({"psql", "-Xq1", "-v", "ON_ERROR_STOP=1", "-f-",
                         primary_.Url()},
                        dump_)
                   .code == 0;
      }));
      return;
    }
    primary_.Crash();
    standby_.Start();
    ASSERT_EQ(standby_.Query("SELECT pg_promote()"), "t");
  }

  Postgres primary_;
  Postgres standby_{&primary_};
  std::string dump_;
  const Arguments flags_ = {
      absl::StrCat("--store=postgresql://postgres@127.0.0.1:", primary_.port(),
                   ",127.0.0.1:", standby_.port(), "/postgres")};
  Server a_{flags_};
  Server b_{flags_};
};

TEST_P(LostCommitsTest, NobodyGoesOnInTheLostHistory) {
  for (const char* id : {"read", "played", "watched"})
    ASSERT_OK(To(a_).CreateGame(Text("game_id: '", id, "'")));
  Mark();
  ASSERT_OK(Play(To(b_), "read", "X", 0, 0));
  ASSERT_OK(Play(To(b_), "played", "X", 0, 0));
  ASSERT_OK(Play(To(b_), "watched", "X", 0, 0));
  const std::string cursor = To(b_).ListEvents({}).value().next_cursor();
  // The watcher's server sleeps until the game has passed the watcher's
  // version.
  const absl::Status watched =
      To(b_).WatchGame(Text("game_id: 'watched'"), [&](const auto& message) {
        if (message.game().version() != 2) return false;
        b_.process().Signal(SIGSTOP);
        GoBack();
        EXPECT_OK(Play(To(a_), "read", "X", 2, 2));
        EXPECT_OK(Play(To(a_), "played", "X", 2, 2));
        EXPECT_OK(PlayAll(To(a_), "watched", "22 21 20"));
        b_.process().Signal(SIGCONT);
        return true;
      });
  EXPECT_EQ(Verdict(watched), "VERSION_NOT_REACHED");
  EXPECT_HAS(To(b_).GetState(Text("game_id: 'read'")),
             "game { board: ['...', '...', '..X'] }");
  EXPECT_EQ(Verdict(Play(To(b_), "played", "O", 2, 2)), "CELL_OCCUPIED");
  EXPECT_HAS(Play(To(b_), "played", "O", 0, 0),
             "game { board: ['O..', '...', '..X'] }");
  EXPECT_THAT(Said(To(b_).ListEvents(Text("cursor: '", cursor, "'"))),
              HasSubstr("is ahead"));
  EXPECT_THAT(b_.process().err(), HasSubstr("the database has gone back"));
}

TEST_P(LostCommitsTest,
       ABotPlaysItsLostMoveAgainAndEveryPromiseHoldsAfterwards) {
  ASSERT_OK(To(a_).CreateMatch(
      Text("match_id: 'm' rounds: 1 rules { rows: 19 win_length: 7 } players { "
           "bot { level: "
           "BOT_LEVEL_BEST } } players { bot { level: BOT_LEVEL_BEST } }")));
  Mark();
  ASSERT_OK(To(a_).EndGame(Text("game_id: 'm:1' abort: true")));
  GoBack();
  const int64_t version =
      To(b_).GetState(Text("game_id: 'm:1'")).value().game().version();
  EXPECT_GT(
      To(b_)
          .GetState(Text("game_id: 'm:1' wait { seconds: 50 } after_version: ",
                         version))
          .value()
          .game()
          .version(),
      version);
  ASSERT_OK(To(a_).EndGame(Text("game_id: 'm:1' abort: true")));

  Workload workload(absl::StrCat("ipv4:", a_.address(), ",", b_.address()));
  workload.AwaitWrites(100);
  EXPECT_EQ(workload.Finish(), "");
}

INSTANTIATE_TEST_SUITE_P(All, LostCommitsTest,
                         testing::Values("failover", "restore"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tictactoe::test
