// The real binary behind PgBouncer.

#include "tests/faults/cluster_faults.h"

namespace tictactoe::test {
namespace {

class PooledFaultsTest : public ClusterFaultsTest {
 protected:
  PooledFaultsTest() : ClusterFaultsTest(/*pooled=*/true) {}
};

TEST_F(PooledFaultsTest, KeepsItsPromisesThroughEveryKindOfFault) {
  KeepsItsPromisesThroughEveryKindOfFault();
}

TEST(PoolerTest, OneSessionServesEverythingAndIsLeftAsItWas) {
  const Postgres postgres;
  const Pooler pooler(postgres.port(),
                      "pool_mode = transaction\ndefault_pool_size = 1");
  const Server server({"--store=" + pooler.Url()});
  const Server other({"--store=" + pooler.Url()});
  const client::Client client = Connect(server.address(), {.retry = false});
  ASSERT_OK(
      client.CreateGame(Text("game_id: 'g' clock { total { seconds: 600 } }")));
  int64_t version = 0;
  EXPECT_OK(Connect(other.address(), {.retry = false})
                .WatchGames(Text("player_id: 'X'"), [&](const auto& message) {
                  if (message.caught_up())
                    return PlayAll(client, "g", "00 11").ok();
                  version = message.game().version();
                  return version < 3;
                }));
  EXPECT_EQ(version, 3);
  EXPECT_EQ(
      postgres.Query(
          "SELECT name FROM pg_settings WHERE source = 'session' AND name <> "
          "'application_name' "
          "UNION ALL SELECT name FROM pg_prepared_statements UNION ALL SELECT "
          "pg_listening_channels() "
          "UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'",
          pooler.Url()),
      "");
}

TEST(PoolerTest, AcknowledgesNothingWithoutTheStandby) {
  Postgres postgres;
  postgres.Set("synchronous_standby_names", "*");
  Postgres standby(&postgres);
  postgres.Query("CHECKPOINT");
  ASSERT_TRUE(Eventually([&] {
    return postgres.Query("SELECT sync_state FROM pg_stat_replication") ==
           "sync";
  }));
  const Pooler pooler(postgres.port());
  const Server server({"--store=" + pooler.Url()});
  const client::Client client = Connect(server.address(), {.retry = false});
  // A clock makes heartbeats, which do not wait for the standby.
  ASSERT_OK(client.CreateGame(Text("clock { total { seconds: 600 } }")));
  ASSERT_TRUE(Eventually([&] {
    return postgres.Query("SELECT count(*) FROM tictactoe.heartbeats") == "1";
  }));
  standby.Crash();
  EXPECT_FALSE(
      Eventually([&] { return client.CreateGame({}).ok(); }, absl::Seconds(8)));
}

TEST(PoolerTest, OneThatCannotServeIsRefusedAtTheStart) {
  const Postgres postgres;
  for (const auto& [settings, cause] :
       {std::pair("pool_mode = session\ndefault_pool_size = 3", "got only 3"),
        std::pair("pool_mode = transaction\nmax_client_conn = 5",
                  "needs 9 connections")}) {
    const Pooler pooler(postgres.port(), settings);
    const Finished server = RunToEnd(
        {kServerBinary, "--listen=127.0.0.1:0", "--store=" + pooler.Url()});
    EXPECT_EQ(server.code, 1);
    EXPECT_THAT(server.err, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tictactoe::test
