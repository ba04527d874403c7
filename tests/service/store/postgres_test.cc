#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "service/store/postgres/lock_waits.h"
#include "service/store/postgres/schema.h"
#include "service/store/postgres/store.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class MigrationTest : public testing::Test {
 protected:
  // Runs today's migrations and then those of some later release.
  std::string MigrateWith(const std::vector<const char*>& later) {
    std::vector<const char*> all(PostgresMigrations().begin(),
                                 PostgresMigrations().end());
    all.insert(all.end(), later.begin(), later.end());
    PostgresConnection db(postgres_.Url());
    return Said(Migrate(db, all));
  }

  Postgres postgres_;
};

TEST_F(MigrationTest, TheyRunOnceThoughServersRaceAndTheDatabaseCrashes) {
  const char* const first = "CREATE TABLE a (n int); INSERT INTO a VALUES (1);";
  std::jthread interrupted([&] {
    EXPECT_THAT(
        MigrateWith(
            {first, "INSERT INTO a VALUES (10); PERFORM pg_sleep(600);"}),
        HasSubstr("cannot bring the database to format"));
  });
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Query(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event = "
               "'PgSleep'") == "1";
  }));
  postgres_.Crash();
  interrupted.join();
  postgres_.Start();

  std::vector<std::jthread> servers(4);
  for (std::jthread& server : servers) {
    server = std::jthread([&] {
      EXPECT_EQ(MigrateWith({first, "INSERT INTO a VALUES (100);"}), "OK");
    });
  }
  servers.clear();
  EXPECT_EQ(postgres_.Query("SELECT sum(n) FROM a"), "101");
}

TEST_F(MigrationTest, GetsPastAutovacuum) {
  ASSERT_EQ(MigrateWith({}), "OK");
  postgres_.Set("autovacuum_naptime", "1s");
  postgres_.Set("deadlock_timeout", "2s");
  postgres_.Query(
      "ALTER TABLE tictactoe.events SET (autovacuum_vacuum_cost_delay = 100, "
      "autovacuum_vacuum_cost_limit = 1);"
      "INSERT INTO tictactoe.events SELECT 'g', n, '' FROM generate_series(1, "
      "100000) AS n");
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Query(
               "SELECT count(*) FROM pg_locks WHERE relation = "
               "'tictactoe.events'::regclass") != "0";
  }));
  EXPECT_EQ(MigrateWith({"ALTER TABLE tictactoe.events ADD n int;"}), "OK");
}

TEST_F(MigrationTest, TriesAgainAfterGivingUpOnALock) {
  ASSERT_EQ(MigrateWith({}), "OK");
  postgres_.Query("CREATE SEQUENCE tries");
  std::jthread server;
  const OpenTransaction reader(postgres_, "SELECT FROM tictactoe.events");
  server = std::jthread([&] {
    EXPECT_EQ(MigrateWith({"PERFORM nextval('tries'); ALTER TABLE "
                           "tictactoe.events ADD n int;"}),
              "OK");
  });
  EXPECT_TRUE(Eventually(
      [&] { return postgres_.Query("SELECT last_value FROM tries") == "2"; }));
}

TEST_F(MigrationTest, ALaterOneShutsThisReleasesServersOut) {
  const auto running = OpenPostgresStore(postgres_.Url()).value();
  ASSERT_EQ(MigrateWith({"NULL;"}), "OK");
  EXPECT_THAT(MigrateWith({}), HasSubstr("from a newer release"));
  EXPECT_TRUE(Eventually([&] { return !running->healthy(); }));
  EXPECT_TRUE(absl::IsUnavailable(Wait(running->Load("g", {})).status()));
}

class NewsTest : public testing::Test {
 protected:
  NewsTest() {
    store_->notices().Listen([this](const Notice& notice) {
      if (notice.kind == Notice::Kind::kInterrupted) return;
      const std::scoped_lock lock(mu_);
      absl::StrAppend(
          &heard_, notice.kind == Notice::Kind::kGap ? "gap" : notice.game_id,
          " ");
    });
  }

  bool Hears(std::string_view all, std::string_view or_else = "-") {
    return Eventually([&] {
      const std::scoped_lock lock(mu_);
      return heard_ == all || heard_ == or_else;
    });
  }

  static std::string Create(const std::string& id) {
    return "INSERT INTO tictactoe.games (game_id, uid, version, create_time, "
           "revoked)"
           " VALUES ('" +
           id +
           "', 'u', 1, 0, ''); INSERT INTO tictactoe.news (time, notices)"
           " VALUES (0, tictactoe.line('a', '" +
           id + "', 'u', 1, ''));";
  }

  std::mutex mu_;
  std::string heard_;
  Postgres postgres_;
  const std::unique_ptr<Store> store_ =
      OpenPostgresStore(postgres_.Url()).value();
  const Notices::Interest interest_{store_->notices()};
};

TEST_F(NewsTest, ACommitThatComesLateIsHeardThoughNoBellRings) {
  const Process late({"psql", "-Xc",
                      Create("late") +
                          "DO 'BEGIN WHILE NOT EXISTS (SELECT FROM "
                          "tictactoe.games WHERE game_id = ''go'')"
                          " LOOP PERFORM pg_sleep(0.01); END LOOP; END'",
                      postgres_.Url()});
  ASSERT_TRUE(Eventually([&] {
    return postgres_.Query(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event = "
               "'PgSleep'") == "1";
  }));
  postgres_.Query(Create("early"));
  ASSERT_TRUE(Hears("early "));
  postgres_.Query(Create("go"));
  EXPECT_TRUE(Hears("early go late ", "early late go "));
}

TEST_F(NewsTest, ACrashOfTheDatabaseIsAGap) {
  postgres_.Crash();
  postgres_.Start();
  EXPECT_TRUE(Hears("gap "));
}

TEST_F(NewsTest, OnlyWhatIsNumberedAndASnapshotShowsIsDropped) {
  postgres_.Query(Create("old"));
  const std::string snapshot = postgres_.Query("SELECT pg_current_snapshot()");
  postgres_.Query(Create("new"));
  const auto left_after_dropping = [&] {
    postgres_.Query("SELECT tictactoe.drop_news(0, '" + snapshot + "')");
    return postgres_.Query(
        "SELECT split_part(notices, E'\\t', 2) FROM tictactoe.news ORDER BY "
        "id");
  };
  EXPECT_EQ(left_after_dropping(), "old\nnew");
  ASSERT_OK(Wait(store_->NumberFeed()));
  EXPECT_EQ(left_after_dropping(), "new");
}

class SharedHeartbeatsTest : public testing::Test {
 protected:
  static absl::Time At(int seconds) {
    return absl::FromUnixSeconds(1'700'000'000 + seconds);
  }
  static Heartbeat Up(ServerId server, int second) {
    return {server, server, {At(second), At(second), At(second)}};
  }
  std::unique_ptr<Store> Open() { return OpenPostgresStore(url_).value(); }
  HeartbeatAnswer Beat(const Heartbeat& beat) {
    return Wait(store_->Beat(beat)).value();
  }

  const std::string url_ = NewStore("postgres");
  const std::unique_ptr<Store> store_ = Open();
};

TEST_F(SharedHeartbeatsTest, AServerSeesAnothersReport) {
  ASSERT_OK(Wait(store_->Append({.game_id = "g", .version = 1, .due = At(9)})));
  Heartbeat other = Up(2, 5);
  other.report.held = {{"g", At(3)}, {"m:2", At(4)}};
  other.report.stopped = true;
  Beat(other);
  EXPECT_THAT(Beat(Up(1, 6)).servers,
              testing::UnorderedElementsAre(other.report, Up(1, 6).report));
}

TEST_F(SharedHeartbeatsTest, AServerKeepsItsBotTurnsForAsLongAsItIsUp) {
  ASSERT_OK(Wait(store_->Append(
      {.game_id = "g", .version = 1, .touched = At(0), .bot_host = 2})));
  Beat(Up(2, 9));
  Beat(Up(1, 9));
  EXPECT_THAT(Wait(store_->AdoptBotTurns(1, At(9), 9)).value(),
              testing::IsEmpty());
  Beat(Up(1, 12));
  EXPECT_THAT(Wait(store_->AdoptBotTurns(1, At(12), 9)).value(),
              testing::ElementsAre("g"));
}

TEST_F(SharedHeartbeatsTest,
       ServersThatAreAheadOfTheDatabaseShowItEvenWhenIdle) {
  EXPECT_TRUE(Beat(Up(1, 0)).idle);
  Heartbeat ahead = Up(2, 0);
  ahead.report.time = store_->clock().Now() + absl::Hours(1);
  Beat(ahead);
  EXPECT_FALSE(Beat(Up(1, 0)).quiet);
  EXPECT_THAT(Beat(Up(1, 0)).servers,
              testing::Contains(
                  testing::Field(&ServerReport::time, ahead.report.time)));
}

TEST(LockWaitsTest, AGameIsForgottenThoughAnotherStaysStuck) {
  LockWaits waits;
  const auto at = absl::FromUnixSeconds;
  ASSERT_TRUE(waits.GivesUp("once", at(0), at(1)));
  EXPECT_TRUE(waits.GivesUp("once", at(2), at(2)));
  for (int second = 1; second < 4; ++second)
    ASSERT_TRUE(waits.GivesUp("always", at(second), at(second + 1)));
  EXPECT_FALSE(waits.GivesUp("once", at(4), at(4)));
}

}  // namespace
}  // namespace tictactoe::test
