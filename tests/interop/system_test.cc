// With programs from the system, which .ci/run installs: Go, HAProxy and
// systemd.

#include <list>
#include <optional>
#include <thread>
#include <vector>

#include "absl/strings/str_replace.h"
#include "grpcpp/grpcpp.h"
#include "tests/interop/examples.h"
#include "tests/support/api.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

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

// Three servers on one database, behind packaging/haproxy.cfg.
class HaproxyTest : public testing::Test {
 protected:
  HaproxyTest() {
    const std::string store = "--store=" + NewStore("postgres");
    std::string config = absl::StrReplaceAll(ReadFile("packaging/haproxy.cfg"),
                                             {{"127.0.0.1:50051", front_}});
    for (int i = 1; i <= 3; ++i) {
      const int health = FreePort();
      const Server& server = servers_.emplace_back(Arguments{
          store, "--log_calls", i == 1 ? "--drain_delay=1h" : "--drain_delay=0",
          absl::StrCat("--metrics_listen=127.0.0.1:", health)});
      config = absl::StrReplaceAll(
          config,
          {{absl::StrCat("127.0.0.1:", 50060 + i), server.address()},
           {absl::StrCat("port ", 50070 + i), absl::StrCat("port ", health)}});
    }
    const std::string path = TempPath("haproxy.cfg");
    WriteFile(path, config);
    haproxy_.emplace(Arguments{"/usr/sbin/haproxy", "-db", "-f", path});
  }

  ~HaproxyTest() override { servers_.front().process().Stop(SIGINT); }

  const std::string front_ = absl::StrCat("127.0.0.1:", FreePort());
  std::list<Server> servers_;
  std::optional<Process> haproxy_;
  const client::Client client_ =
      Connect(front_, {.deadline = absl::Seconds(60)});
};

TEST_F(HaproxyTest, FiveThousandWatchesOnOneConnectionBlockNoCall) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  const auto stub = v1::GameService::NewStub(
      grpc::CreateChannel(front_, grpc::InsecureChannelCredentials()));
  const auto deadline = absl::ToChronoTime(absl::Now() + absl::Seconds(100));
  std::vector<grpc::ClientContext> contexts(5'000);
  std::vector<std::unique_ptr<grpc::ClientReader<v1::WatchGameResponse>>>
      watches;
  v1::WatchGameResponse message;
  for (grpc::ClientContext& context : contexts) {
    context.set_deadline(deadline);
    ASSERT_TRUE(
        watches.emplace_back(stub->WatchGame(&context, Text("game_id: 'g'")))
            ->Read(&message))
        << watches.size();
  }
  grpc::ClientContext context;
  context.set_deadline(deadline);
  v1::MoveResponse moved;
  ASSERT_TRUE(stub->Move(&context,
                         Text("game_id: 'g' player_id: 'X' row: 0 col: 0"),
                         &moved)
                  .ok());
  for (const auto& watch : watches) {
    ASSERT_TRUE(watch->Read(&message));
    ASSERT_EQ(message.game().version(), 2);
  }
}

TEST_F(HaproxyTest, AServerThatIsNotServingGetsNoCalls) {
  Process& draining = servers_.front().process();
  const auto gets_calls = [&] {
    const size_t logged = draining.err().size();
    for (int i = 0; i < 30; ++i) EXPECT_OK(client_.ListGames({}));
    return absl::StrContains(draining.err().substr(logged), "ListGames");
  };
  ASSERT_TRUE(Eventually(gets_calls));
  draining.Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return !gets_calls(); }));
  EXPECT_TRUE(IsServing(servers_.front(), "liveness"));
}

TEST_F(HaproxyTest, CallersSeeNoErrorDuringARollingRestart) {
  std::atomic<int> games = 0;
  std::array<std::jthread, 4> callers;
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++games) {
        const auto created = client_.CreateGame(Text("undo_window {}"));
        ASSERT_OK(created) << haproxy_->err();
        const std::string id = created->game().game_id();
        const std::jthread watcher(
            [&] { EXPECT_HAS(FinalGame(client_, id), "version: 10"); });
        EXPECT_HAS(PlayAll(client_, id, "00 01 02 11 10 12 21 20 22"),
                   "result: MOVE_RESULT_DRAW");
      }
    });
  }
  const auto await_games = [&] {
    return Eventually([&, wanted = games + 10] { return games >= wanted; });
  };
  for (Server& server : servers_) {
    ASSERT_TRUE(await_games());
    EXPECT_EQ(server.process().Stop(SIGINT), 0);
    ASSERT_TRUE(await_games());
    server.Start();
  }
  ASSERT_TRUE(await_games());
}

}  // namespace
}  // namespace tictactoe::test
