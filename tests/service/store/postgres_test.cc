#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "service/store/postgres/migrations.h"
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

TEST_F(MigrationTest, EachRunsOnceThoughServersRaceAndTheDatabaseCrashes) {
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

TEST_F(MigrationTest, ALaterOneShutsOlderServersOutOnlyIfItSaysSo) {
  ASSERT_EQ(MigrateWith({"NULL;"}), "OK");
  EXPECT_EQ(MigrateWith({}), "OK");
  ASSERT_EQ(MigrateWith(
                {"NULL;", "UPDATE tictactoe.meta SET format = migrated + 1;"}),
            "OK");
  EXPECT_THAT(MigrateWith({}), HasSubstr("from a newer release"));
}

class NewsTest : public testing::Test {
 protected:
  NewsTest() {
    store_->notices().Listen([this](const Notice& notice) {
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
    return "SELECT tictactoe.append('{" + id +
           "}', '{u}', '{1}', '{r}', '{0}', '{0}', '{}', '{0}', '{}', '{}', "
           "'{}');";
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

TEST_F(NewsTest, OnlyWhatASnapshotShowsIsForgotten) {
  postgres_.Query(Create("old"));
  const std::string snapshot = postgres_.Query("SELECT pg_current_snapshot()");
  postgres_.Query(Create("new"));
  postgres_.Query("SELECT tictactoe.forget_news(0, '" + snapshot + "')");
  EXPECT_EQ(postgres_.Query(
                "SELECT split_part(lines, E'\\t', 2) FROM tictactoe.news"),
            "new");
}

TEST(SharedSignsTest, OneServersLifeCoversTheOthersAndKeepsItsBotTurns) {
  const auto store = OpenPostgresStore(NewStore("postgres")).value();
  const absl::Time start = absl::FromUnixSeconds(1'800'000'000);
  const auto at = [&](int ticks) { return start + ticks * kLongestSilence; };
  ASSERT_OK(Wait(store->Append(
      {.game_id = "g", .version = 1, .touched = start, .bot_host = 2},
      nullptr)));
  for (int tick = 0; tick <= 9; ++tick)
    ASSERT_OK(Wait(store->Sign({.server = 2,
                                .time = at(tick),
                                .previous = at(tick),
                                .settled = at(tick)})));
  const Countersign thawed =
      Wait(store->Sign({1, at(9), at(0), at(9)})).value();
  EXPECT_THAT(thawed.outages, testing::IsEmpty());
  EXPECT_EQ(thawed.others_settled, at(9));
  EXPECT_THAT(Wait(store->AdoptBotTurns(1, at(9), 9)).value(),
              testing::IsEmpty());

  for (int tick = 10; tick <= 12; ++tick) {
    EXPECT_EQ(
        Wait(store->Sign({.server = 1, .time = at(tick), .settled = at(tick)}))
            ->others_settled,
        absl::InfiniteFuture());
  }
  EXPECT_THAT(Wait(store->AdoptBotTurns(1, at(12), 9)).value(),
              testing::ElementsAre("g"));
}

TEST(SharedSignsTest, AServerThatShowsItIsSlowIsWaitedForLonger) {
  const auto store = OpenPostgresStore(NewStore("postgres")).value();
  const absl::Time start = absl::FromUnixSeconds(1'800'000'000);
  ASSERT_OK(Wait(
      store->Append({.game_id = "g", .version = 1, .due = start}, nullptr)));
  const absl::Time held = start - absl::Seconds(1);
  ASSERT_OK(Wait(store->Sign({2, start, start, held})));
  const auto horizon_at = [&](int seconds) {
    const absl::Time now = start + absl::Seconds(seconds);
    return Wait(store->Sign({1, now, now, now}))->others_settled;
  };
  EXPECT_EQ(horizon_at(2), held);
  EXPECT_EQ(horizon_at(3), absl::InfiniteFuture());
}

}  // namespace
}  // namespace tictactoe::test
