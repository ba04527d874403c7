// A PostgreSQL that answers, but not as it should.

#include <filesystem>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/util/time_util.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class PostgresTroubleTest : public testing::Test {
 protected:
  PostgresTroubleTest() { EXPECT_OK(client_.CreateGame(Text("game_id: 'g'"))); }

  static client::Client To(const Server& server) {
    return Connect(server.address(), {.retry = false});
  }

  int LogLines(std::string_view words) {
    const std::vector<std::string> pieces =
        absl::StrSplit(server_.process().err(), words);
    return static_cast<int>(pieces.size()) - 1;
  }

  // How many backends wait for the standby. `action` is done to each.
  int Waiting(const std::string& action = "pid") {
    return std::stoi(postgres_.Query(
        "SELECT count(" + action +
        ") FROM pg_stat_activity WHERE wait_event = 'SyncRep'"));
  }

  void LoseTheStandby() {
    postgres_.Set("synchronous_standby_names", "*");
    // Another process of the database puts it into effect, a moment later.
    ASSERT_TRUE(Eventually([&] {
      Process write({"psql", "-Xc",
                     "SELECT pg_logical_emit_message(true, '', '')",
                     postgres_.Url()});
      bool waited = false;
      while (write.Running()) waited |= Waiting("pg_cancel_backend(pid)") > 0;
      return waited;
    }));
  }

  void BringAStandby() {
    standby_.emplace(&postgres_);
    // It reports no position until there is something to stream.
    postgres_.Query("CHECKPOINT");
  }

  // Health stays off for as long as writes would fail, and is logged once.
  void ExpectOneOutage(absl::FunctionRef<void()> mend, absl::Duration lasting) {
    EXPECT_EQ(Verdict(client_.Move(move_)), "STORE_UNAVAILABLE");
    ASSERT_TRUE(Eventually([&] { return !IsServing(server_); }));
    EXPECT_FALSE(Eventually([&] { return IsServing(server_) || Waiting() > 2; },
                            lasting));
    mend();
    EXPECT_TRUE(Eventually([&] { return IsServing(server_); }));
    EXPECT_OK(client_.Move(move_));
    EXPECT_EQ(LogLines("the store is unavailable"), 1);
    EXPECT_EQ(LogLines("the store works again"), 1);
  }

  Postgres postgres_;
  std::optional<Postgres> standby_;
  const Arguments flags_ = {"--store=" + postgres_.Url()};
  Server server_{flags_};
  const client::Client client_ = To(server_);
  const v1::MoveRequest move_ =
      Text("game_id: 'g' player_id: 'X' request_id: 'r' row: 0 col: 0");
};

TEST_F(PostgresTroubleTest, ReadOnly) {
  postgres_.Set("default_transaction_read_only", "on");
  ExpectOneOutage(
      [&] { postgres_.Set("default_transaction_read_only", "off"); },
      absl::Seconds(2));
}

TEST_F(PostgresTroubleTest, ReadsGoOnAfterReconnectingToAReadOnlyDatabase) {
  postgres_.Set("default_transaction_read_only", "on");
  postgres_.Crash();
  postgres_.Start();
  EXPECT_TRUE(
      Eventually([&] { return client_.GetState(Text("game_id: 'g'")).ok(); }));
  EXPECT_HAS(client_.ListGames({}), "games { game_id: 'g' }");
  EXPECT_EQ(Verdict(client_.Move(move_)), "STORE_UNAVAILABLE");
}

TEST_F(PostgresTroubleTest, AServerSaysHowManyConnectionsItNeeds) {
  postgres_.Query("CREATE ROLE few LOGIN CONNECTION LIMIT 4");
  const Finished server = RunToEnd({kServerBinary, flags_[0] + "?user=few"});
  EXPECT_EQ(server.code, 1);
  EXPECT_THAT(server.err,
              HasSubstr("needs 9 connections, and this one got only 4"));
}

TEST_F(PostgresTroubleTest,
       AServerThatWaitsForAMigrationSaysSoAndCanBeStopped) {
  const std::string url = postgres_.NewDatabase();
  const Process migration({"psql", "-Xc",
                           "SELECT pg_advisory_lock(1416189025), pg_sleep(600)",
                           url});
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Query(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event = "
               "'PgSleep'") == "1";
  }));
  Process server({kServerBinary, "--listen=127.0.0.1:0", "--store=" + url});
  ASSERT_TRUE(Eventually([&] {
    return absl::StrContains(server.err(), "waiting for another server");
  }));
  EXPECT_EQ(server.Stop(), 0);
}

TEST(PostgresUrlTest, AnUnknownParameterIsNamedUnlessItMayBeAPassword) {
  const auto said = [](const std::string& rest) {
    return RunToEnd({kServerBinary, "--store=postgresql://ann:" + rest}).err;
  };
  EXPECT_THAT(said("secret@127.0.0.1:1/db?sslmode=disable&pgbouncer=true"),
              HasSubstr(R"(parameter "pgbouncer")"));
  for (const char* rest :
       {"x/y?secret=z@127.0.0.1:1/db", "@127.0.0.1:1/db?password=x&secret=z"})
    EXPECT_THAT(said(rest), testing::AllOf(HasSubstr("malformed"),
                                           testing::Not(HasSubstr("secret"))));
}

TEST_F(PostgresTroubleTest, OneTableRefusesWrites) {
  postgres_.Query(
      "CREATE FUNCTION no() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE "
      "''no''; END';"
      "CREATE TRIGGER no BEFORE INSERT ON tictactoe.events EXECUTE FUNCTION "
      "no()");
  ExpectOneOutage(
      [&] { postgres_.Query("DROP TRIGGER no ON tictactoe.events"); },
      absl::Seconds(2));
}

TEST_F(PostgresTroubleTest, WithoutTheStandbyNoBackendsPileUpAndAServerStarts) {
  LoseTheStandby();
  std::optional<Server> late;
  ExpectOneOutage(
      [&] {
        late.emplace(flags_);
        EXPECT_HAS(To(*late).GetState(Text("game_id: 'g'")),
                   "game { version: 1 }");
        EXPECT_FALSE(IsServing(*late));
        BringAStandby();
      },
      absl::Seconds(10));
  EXPECT_TRUE(Eventually([&] { return IsServing(*late); }));
}

class CancelledWaitTest : public PostgresTroubleTest,
                          public testing::WithParamInterface<std::string> {};

TEST_P(CancelledWaitTest, AcknowledgesNothingUntilTheStandbyHasIt) {
  const Server other(flags_);
  // Numbering the feed is a write too, and must not be the one that waits.
  ASSERT_OK(client_.ListEvents({}));
  ASSERT_OK(To(other).ListEvents({}));
  LoseTheStandby();
  {
    const std::jthread caller(
        [&] { EXPECT_EQ(Verdict(client_.Move(move_)), "STORE_UNAVAILABLE"); });
    ASSERT_TRUE(Eventually([&] { return Waiting(GetParam() + "(pid)") > 0; }));
  }
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Query("SELECT version FROM tictactoe.games") == "2";
  }));
  EXPECT_EQ(Verdict(client_.Move(move_)), "STORE_UNAVAILABLE");
  EXPECT_EQ(Verdict(To(other).Move(move_)), "STORE_UNAVAILABLE");
  BringAStandby();
  EXPECT_HAS(
      Connect(other.address(), {.deadline = absl::Minutes(1)}).Move(move_),
      "repeated: true");
}

INSTANTIATE_TEST_SUITE_P(All, CancelledWaitTest,
                         testing::Values("pg_cancel_backend",
                                         "pg_terminate_backend"),
                         [](const auto& test) { return test.param; });

TEST_F(PostgresTroubleTest, AReloadCannotMakeOurCommitsAsynchronous) {
  postgres_.Query(
      "CREATE TABLE seen (setting text);"
      "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN "
      "INSERT INTO seen"
      " VALUES (current_setting(''synchronous_commit'')); RETURN NULL; END';"
      "CREATE TRIGGER note AFTER INSERT ON tictactoe.events EXECUTE FUNCTION "
      "note()");
  postgres_.Set("synchronous_commit", "off");
  ASSERT_OK(PlayAll(client_, "g", "00 11 22"));
  EXPECT_EQ(postgres_.Query("SELECT DISTINCT setting FROM seen"), "on");
}

TEST_F(PostgresTroubleTest, ALockedRowFailsOnlyItsOwnGame) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'free'")));
  {
    const RowLock lock(postgres_, "g");
    const auto batch = client_.BatchMove(
        Text(R"(moves: [{ game_id: "g" player_id: "X" row: 0 col: 0 },
        { game_id: "free" player_id: "X" row: 0 col: 0 }])"));
    EXPECT_HAS(
        batch,
        "results: [{ refusal { reason: 'STORE_UNAVAILABLE' } }, { move {} }]");
    EXPECT_THAT(Said(client_.DeleteGame(Text("game_id: 'g'"))),
                HasSubstr("has this game locked"));
    EXPECT_EQ(Verdict(To(Server(flags_)).CreateGame(Text("game_id: 'g'"))),
              "GAME_EXISTS");
  }
  EXPECT_OK(client_.Move(move_));
  EXPECT_EQ(LogLines("the store is unavailable"), 0);
}

TEST_F(PostgresTroubleTest, EveryServerGivesBackTheTimeThatARowWasLocked) {
  ASSERT_OK(client_.CreateGame(
      Text("game_id: 'timed' clock { total { seconds: 600 } }")));
  {
    const RowLock lock(postgres_, "timed");
    ASSERT_EQ(Verdict(Play(client_, "timed", "X", 0, 0)), "STORE_UNAVAILABLE");
  }
  ASSERT_TRUE(Eventually(
      [&] {
        return postgres_.Query(
                   "SELECT count(*) FROM tictactoe.outages WHERE game_id = "
                   "'timed'") != "0";
      },
      absl::Seconds(10)));
  const v1::Game game =
      Play(To(Server(flags_)), "timed", "X", 0, 0).value().game();
  using google::protobuf::util::TimeUtil;
  const auto charged =
      TimeUtil::SecondsToDuration(600) - game.players(0).time_left();
  // The write alone was refused for that long.
  EXPECT_GE(TimeUtil::DurationToMilliseconds(game.update_time() -
                                             game.create_time() - charged),
            300);
}

TEST_F(PostgresTroubleTest, ADeleteThatIsNotAllowedFailsAlone) {
  postgres_.Query(
      "CREATE FUNCTION no() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE "
      "''no''; END';"
      "CREATE TRIGGER no BEFORE DELETE ON tictactoe.events EXECUTE FUNCTION "
      "no()");
  EXPECT_EQ(Verdict(client_.DeleteGame(Text("game_id: 'g'"))),
            "STORE_UNAVAILABLE");
  EXPECT_EQ(LogLines("the store is unavailable"), 0);
}

TEST_F(PostgresTroubleTest, TheLibrarysRetryOfADeleteSparesALaterGame) {
  // Every attempt fails until another game has the id. The trigger then gives
  // way by itself, because dropping it could deadlock with an attempt.
  postgres_.Query(R"sql(
      CREATE SEQUENCE tries;
      CREATE FUNCTION no() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS (SELECT FROM tictactoe.games WHERE uid = 'later') THEN
          RETURN NULL;
        END IF;
        PERFORM nextval('tries');
        RAISE 'no';
      END $$;
      CREATE TRIGGER no BEFORE DELETE ON tictactoe.events EXECUTE FUNCTION no())sql");
  {
    const std::jthread caller([&] {
      EXPECT_OK(Connect(server_.address(), {.deadline = absl::Minutes(1)})
                    .DeleteGame(Text("game_id: 'g'")));
    });
    ASSERT_TRUE(Eventually(
        [&] { return postgres_.Query("SELECT is_called FROM tries") == "t"; }));
    postgres_.Query("UPDATE tictactoe.games SET uid = 'later'");
  }
  EXPECT_EQ(postgres_.Query("SELECT count(*) FROM tictactoe.games"), "1");
}

TEST_F(PostgresTroubleTest, TheLibraryDeletesAGameThatCannotBeRead) {
  postgres_.Query("UPDATE tictactoe.events SET record = 'rubbish'");
  const Server other(flags_);
  const client::Client client = Connect(other.address());
  ASSERT_THAT(Said(client.GetState(Text("game_id: 'g'"))),
              HasSubstr("unreadable"));
  EXPECT_OK(client.DeleteGame(Text("game_id: 'g'")));
  EXPECT_EQ(Verdict(client.GetState(Text("game_id: 'g'"))), "GAME_NOT_FOUND");
}

TEST_F(PostgresTroubleTest, ASlowReadFailsAlone) {
  const Process lock({"psql", "-Xc",
                      "LOCK tictactoe.listings; SELECT pg_sleep(600)",
                      postgres_.Url()});
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Query(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event = "
               "'PgSleep'") == "1";
  }));
  EXPECT_THAT(Said(client_.ListGames({})), HasSubstr("took too long"));
  EXPECT_OK(client_.Move(move_));
  EXPECT_EQ(LogLines("the store is unavailable"), 0);
}

TEST_F(PostgresTroubleTest, AGameWhoseTablesDisagreeFailsAlone) {
  postgres_.Query("INSERT INTO tictactoe.events VALUES ('g', 2, '')");
  EXPECT_THAT(Said(client_.Move(move_)), HasSubstr("damaged"));
  EXPECT_OK(client_.DeleteGame(Text("game_id: 'g'")));
  EXPECT_EQ(LogLines("the store is unavailable"), 0);
}

TEST_F(PostgresTroubleTest, AWatcherMissesNothingThatWasCommittedWithoutAWord) {
  const Server other(flags_);
  postgres_.Query("ALTER FUNCTION pg_notify RENAME TO no_more");
  EXPECT_OK(client_.WatchGame(Text("game_id: 'g'"), [&](const auto& message) {
    return message.game().version() == 1 && To(other).Move(move_).ok();
  }));
  EXPECT_HAS(client_.GetState(Text("game_id: 'g'")), "game { version: 2 }");
}

TEST_F(PostgresTroubleTest, EveryTableCanBePublished) {
  EXPECT_EQ(postgres_.Query(
                "SELECT relname FROM pg_class WHERE relkind = 'r' AND "
                "relreplident <> 'f'"
                " AND relnamespace = 'tictactoe'::regnamespace AND NOT EXISTS"
                " (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND "
                "indisprimary)"),
            "");
  postgres_.Query("CREATE PUBLICATION everything FOR ALL TABLES");
  ASSERT_OK(client_.EndGame(Text("game_id: 'g' draw: true")));
  EXPECT_HAS(client_.ListResults({}), "games { game_id: 'g' }");
  EXPECT_OK(client_.DeleteGame(Text("game_id: 'g'")));
  EXPECT_EQ(LogLines("the store is unavailable"), 0);
}

TEST_F(PostgresTroubleTest, IdleConnectionsLeaveTheStoreItsDescriptors) {
  const std::string limited = TempPath("limited");
  WriteFile(limited, absl::StrCat("#!/bin/sh\nulimit -n 200\nexec ",
                                  kServerBinary, " \"$@\"\n"));
  std::filesystem::permissions(limited, std::filesystem::perms::owner_all);
  const Server server(flags_, limited);
  const client::Client client =
      Connect(server.address(), {.deadline = absl::Seconds(20)});
  ASSERT_OK(client.GetState(Text("game_id: 'g'")));
  postgres_.Crash();
  const Process idlers({"python3", "-c", R"py(
import socket, sys, time
host, port = sys.argv[1].split(":")
held = [socket.create_connection((host, int(port))) for _ in range(400)]
print("connected", flush=True)
time.sleep(600)
)py",
                        server.address()});
  ASSERT_TRUE(Eventually([&] { return !idlers.out().empty(); }));
  postgres_.Start();
  EXPECT_OK(client.Move(move_));
}

}  // namespace
}  // namespace tictactoe::test
