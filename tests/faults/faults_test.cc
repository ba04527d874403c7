// The real binary, under a Workload, while things go wrong. KILLS and FAULTS in
// the environment make the runs longer.

#include "tests/faults/cluster_faults.h"
#include "tests/faults/database_proxy.h"
#include "tests/faults/workload.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

TEST(FaultsTest, SqliteKeepsItsPromisesThroughKills) {
  Dice dice;
  Server server({"--store=" + NewStore("sqlite")});
  Workload workload(server.address());
  for (int kill = 0; kill < Setting("KILLS", 20) || workload.repeated() == 0;
       ++kill) {
    ASSERT_LT(kill, Setting("KILLS", 20) + 200)
        << "no kill fell between a commit and its answer";
    workload.AwaitWrites(dice.Between(1, 40));
    server.process().Stop(SIGKILL);
    server.Start();
  }
  EXPECT_EQ(workload.Finish(), "");
}

TEST_F(ClusterFaultsTest, KeepsItsPromisesThroughEveryKindOfFault) {
  KeepsItsPromisesThroughEveryKindOfFault();
}

TEST(OldDatabaseTest, IsRefusedWithTheLeastVersion) {
  const Postgres postgres;
  DatabaseProxy proxy(postgres.port());
  proxy.PassForVersion13();
  const Finished server = RunToEnd(
      {kServerBinary, "--listen=127.0.0.1:0",
       absl::StrCat("--store=", postgres.Url(), "?port=", proxy.port())});
  EXPECT_EQ(server.code, 1);
  EXPECT_THAT(server.err,
              testing::HasSubstr("version 13; it must be 14 or later"));
}

}  // namespace
}  // namespace tictactoe::test
