#ifndef TESTS_FAULTS_CLUSTER_FAULTS_H_
#define TESTS_FAULTS_CLUSTER_FAULTS_H_

#include <array>
#include <optional>

#include "absl/time/clock.h"
#include "tests/faults/database_proxy.h"
#include "tests/faults/workload.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {

// Three servers on a primary with a synchronous standby.
class ClusterFaultsTest : public testing::Test {
 protected:
  explicit ClusterFaultsTest(bool pooled = false) {
    primary().Set("synchronous_standby_names", "*");
    databases_[1].emplace(&primary());
    AwaitStandby();
    for (int i = 0; i < 2; ++i) {
      if (pooled) poolers_[i].emplace(databases_[i]->port());
      proxies_[i].emplace(pooled ? poolers_[i]->port() : databases_[i]->port());
    }
    for (std::optional<Server>& server : servers_) {
      server.emplace(Arguments{absl::StrCat(
          "--store=postgresql://postgres@127.0.0.1:", proxies_[0]->port(),
          ",127.0.0.1:", proxies_[1]->port(), "/postgres")});
    }
  }

  void KeepsItsPromisesThroughEveryKindOfFault() {
    Workload workload(absl::StrCat("ipv4:", servers_[0]->address(), ",",
                                   servers_[1]->address(), ",",
                                   servers_[2]->address()));
    for (int fault = 0; fault < Setting("FAULTS", 10) && !HasFailure();
         ++fault) {
      workload.AwaitWrites(dice_.Between(1, 40));
      // Each kind once, and then at random.
      const int kind = fault < 8 ? fault : dice_.Between(0, 7);
      if (kind == 0) KillAServer();
      if (kind == 1) FreezeAServer();
      if (kind == 2) CutACommit();
      if (kind == 3) RestartTheDatabase();
      if (kind == 4) FailOver();
      if (kind == 5) LockARow();
      if (kind == 6) MakeItReadOnly();
      if (kind == 7) LoseTheStandby();
    }
    // A commit that is cut may be a bot's, or one that stored nothing.
    for (int cut = 0; workload.repeated() == 0 && !HasFailure(); ++cut) {
      ASSERT_LT(cut, 200) << "no retry found its write stored";
      CutACommit();
      workload.AwaitWrites(20);
    }
    EXPECT_EQ(workload.Finish(), "");
  }

  Postgres& primary() {
    if (!databases_[primary_]) databases_[primary_].emplace();
    return *databases_[primary_];
  }
  Server& AnyServer() { return *servers_[dice_.Between(0, 2)]; }

  void AwaitStandby() {
    const std::string written =
        primary().Query("SELECT pg_current_wal_flush_lsn()");
    ASSERT_TRUE(Eventually([&] {
      return primary().Query(
                 "SELECT sync_state FROM pg_stat_replication WHERE flush_lsn "
                 ">= '" +
                 written + "'") == "sync";
    }));
  }

  void KillAServer() {
    Server& server = AnyServer();
    server.process().Stop(SIGKILL);
    server.Start();
  }

  // Long enough for callers to give up on it and to go on elsewhere.
  void FreezeAServer() {
    Process& process = AnyServer().process();
    process.Signal(SIGSTOP);
    Linger();
    process.Signal(SIGCONT);
  }

  void CutACommit() {
    proxies_[primary_]->CutNextCommit();
    ASSERT_TRUE(Eventually([&] { return !proxies_[primary_]->armed(); }));
  }

  void RestartTheDatabase() {
    primary().Crash();
    primary().Start();
    AwaitStandby();
  }

  void FailOver() {
    Postgres& old = primary();
    old.Crash();
    primary_ = 1 - primary_;
    ASSERT_EQ(primary().Query("SELECT pg_promote()"), "t");
    old.StartAfresh(primary());
    AwaitStandby();
  }

  // The game that was played last, which is likely to be played on.
  void LockARow() {
    const RowLock lock(
        primary(), primary().Query("SELECT game_id FROM tictactoe.games ORDER "
                                   "BY retouched DESC NULLS LAST LIMIT 1"));
    Linger();
  }

  void MakeItReadOnly() {
    primary().Set("default_transaction_read_only", "on");
    Linger();
    primary().Set("default_transaction_read_only", "off");
  }

  // With an operator who ends the waits for it.
  void LoseTheStandby() {
    Postgres& standby = *databases_[1 - primary_];
    standby.Crash();
    Linger();
    primary().Query(absl::StrCat(
        "SELECT pg_", dice_.OneIn(2) ? "cancel" : "terminate",
        "_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"));
    Linger();
    standby.Start();
    AwaitStandby();
  }

  void Linger() {
    absl::SleepFor(absl::Milliseconds(dice_.Between(100, 1200)));
  }

  Dice dice_;
  int primary_ = 0;
  std::array<std::optional<Postgres>, 2> databases_;
  std::array<std::optional<Pooler>, 2> poolers_;
  std::array<std::optional<DatabaseProxy>, 2> proxies_;
  std::array<std::optional<Server>, 3> servers_;
};

}  // namespace tictactoe::test

#endif  // TESTS_FAULTS_CLUSTER_FAULTS_H_
