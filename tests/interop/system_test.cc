// With programs from the system, which .ci/run installs: Go, HAProxy and
// systemd.

#include <thread>

#include "absl/strings/str_replace.h"
#include "tests/interop/examples.h"
#include "tests/support/api.h"

namespace tictactoe::test {
namespace {

TEST(ExamplesTest, Go) { EXPECT_EQ(RunExample("go"), ""); }

TEST(SystemdTest, TheUnitVerifies) {
  const std::string unit = TempPath("tictactoe.service");
  // It looks for the program, which is not installed here.
  WriteFile(unit, absl::StrReplaceAll(
                      ReadFile("packaging/tictactoe.service"),
                      {{"/usr/local/bin/tictactoe-server", "/bin/true"}}));
  const Finished verify = RunToEnd({"systemd-analyze", "verify", unit});
  EXPECT_EQ(verify.code, 0);
  EXPECT_THAT(verify.err, testing::Not(testing::HasSubstr("tictactoe")));
}

TEST(HaproxyTest, CallersSeeNoErrorDuringARollingRestart) {
  const Arguments flags = {"--store=" + NewStore("postgres")};
  std::array<Server, 3> servers = {Server(flags), Server(flags), Server(flags)};
  const std::string front = absl::StrCat("127.0.0.1:", FreePort());
  const std::string config = TempPath("haproxy.cfg");
  WriteFile(config,
            absl::StrReplaceAll(ReadFile("packaging/haproxy.cfg"),
                                {{"127.0.0.1:50051", front},
                                 {"127.0.0.1:50061", servers[0].address()},
                                 {"127.0.0.1:50062", servers[1].address()},
                                 {"127.0.0.1:50063", servers[2].address()}}));
  const Process haproxy({"/usr/sbin/haproxy", "-db", "-f", config});
  const client::Client client = Connect(front, {.deadline = absl::Seconds(60)});

  std::atomic<int> games = 0;
  std::array<std::jthread, 4> callers;
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++games) {
        const auto created = client.CreateGame(Text("undo_window {}"));
        ASSERT_OK(created) << haproxy.err();
        const std::string id = created->game().game_id();
        const std::jthread watcher(
            [&] { EXPECT_HAS(FinalGame(client, id), "version: 10"); });
        EXPECT_HAS(PlayAll(client, id, "00 01 02 11 10 12 21 20 22"),
                   "result: MOVE_RESULT_DRAW");
      }
    });
  }
  const auto await_games = [&] {
    return Eventually([&, wanted = games + 10] { return games >= wanted; });
  };
  for (Server& server : servers) {
    ASSERT_TRUE(await_games());
    EXPECT_EQ(server.process().Stop(), 0);
    ASSERT_TRUE(await_games());
    server.Start();
  }
  ASSERT_TRUE(await_games());
}

}  // namespace
}  // namespace tictactoe::test
