#include <thread>

#include "service/store/postgres/migrations.h"
#include "service/store/postgres/schema.h"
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

}  // namespace
}  // namespace tictactoe::test
