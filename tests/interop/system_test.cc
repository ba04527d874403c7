// With programs from the system, which .ci/run installs: Go, Debian's
// grpcio, HAProxy, Traefik and systemd.

#include <thread>
#include <vector>

#include "absl/strings/str_replace.h"
#include "grpcpp/grpcpp.h"
#include "tests/interop/examples.h"
#include "tests/interop/proxies.h"
#include "tests/interop/scenarios.h"
#include "tests/support/api.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::test {
namespace {

using testing::Values;

// Debian's grpcio is older than the toolchain's, and queues calls differently.
INSTANTIATE_TEST_SUITE_P(System, ClientTest, Values("debian_python", "go"),
                         ByName());
INSTANTIATE_TEST_SUITE_P(System, StubTest, Values("debian_python", "go"),
                         ByName());
INSTANTIATE_TEST_SUITE_P(System, ProxyTest,
                         testing::Combine(Values("python", "debian_python",
                                                 "node", "go"),
                                          Values("haproxy", "traefik")),
                         ByName());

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

TEST(TraefikTest, APostThatIsNotGrpcGetsAnErrorStatus) {
  const Proxy traefik("traefik");
  const Finished run = RunToEnd({"python", "-c", R"(
import http.client, sys
for kind in 'json', 'x-www-form-urlencoded', 'connect+json', 'grpc-web+proto':
    proxy = http.client.HTTPConnection(sys.argv[1], timeout=60)
    proxy.request('POST', '/tictactoe.v1.GameService/Move', bytes(5), {'content-type': 'application/' + kind})
    print(proxy.getresponse().status)
)",
                                 traefik.address()});
  EXPECT_EQ(run.out, "415\n415\n415\n200\n") << run.err;
}

class HaproxyTest : public testing::Test {
 protected:
  ~HaproxyTest() override {
    for (Server& server : haproxy_.servers()) server.process().Stop(SIGINT);
  }

  Proxy haproxy_{"haproxy", {"--log_calls", "--drain_delay=1h"}};
  const client::Client client_ =
      Connect(haproxy_.address(), {.deadline = absl::Seconds(60)});
};

TEST_F(HaproxyTest, FiveThousandWatchesOnOneConnectionBlockNoCall) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  const auto stub = v1::GameService::NewStub(grpc::CreateChannel(
      haproxy_.address(), grpc::InsecureChannelCredentials()));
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
  Process& draining = haproxy_.servers().front().process();
  const auto gets_calls = [&] {
    const size_t logged = draining.err().size();
    for (int i = 0; i < 30; ++i) EXPECT_OK(client_.ListGames({}));
    return absl::StrContains(draining.err().substr(logged), "ListGames");
  };
  ASSERT_TRUE(Eventually(gets_calls));
  draining.Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return !gets_calls(); }));
  EXPECT_TRUE(IsServing(haproxy_.servers().front(), "liveness"));
}

TEST_F(HaproxyTest, CallersSeeNoErrorDuringARollingRestart) {
  std::atomic<int> games = 0;
  std::array<std::jthread, 4> callers;
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++games) {
        const auto created = client_.CreateGame(Text("undo_window {}"));
        ASSERT_OK(created) << haproxy_.log();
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
  for (Server& server : haproxy_.servers()) {
    ASSERT_TRUE(await_games());
    EXPECT_EQ(server.process().Stop(SIGINT), 0);
    ASSERT_TRUE(await_games());
    server.Start();
  }
  ASSERT_TRUE(await_games());
}

}  // namespace
}  // namespace tictactoe::test
