#include <string>
#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

// Two servers with stores of their own, behind one name.
class FindingServersTest : public testing::Test {
 protected:
  FindingServersTest() {
    WriteFile(addresses_, "127.0.0.1");
    CHECK(Eventually([&] { return !dns_.out().empty(); })) << dns_.err();
  }

  Arguments FlagsAt(const std::string& host) const {
    return {kServerBinary, "--store=memory", "--max_connection_age=1s",
            absl::StrCat("--listen=", host, ":", port_)};
  }

  const int port_ = FreePort();
  const std::string dns_port_ = absl::StrCat(FreePort());
  const std::string addresses_ = TempPath("addresses");
  const Process dns_{
      {"python", "tests/e2e/name_server.py", dns_port_, addresses_}};
  Process old_{FlagsAt("127.0.0.1")};
  Process new_{FlagsAt("127.0.0.2")};
  const client::Client client_ = Connect(
      absl::StrCat("dns://127.0.0.1:", dns_port_, "/referee.test:", port_));
};

TEST_F(FindingServersTest, ACallFindsAServerThatHasMovedWithinItsDeadline) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  WriteFile(addresses_, "127.0.0.2");
  old_.Stop(SIGKILL);
  EXPECT_EQ(Verdict(client_.GetState(Text("game_id: 'g'"))), "GAME_NOT_FOUND");
}

TEST_F(FindingServersTest,
       AnAddedServerGetsCallsOnceConnectionsAreOldAndWatchesGoOn) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  const std::string direct = absl::StrCat("127.0.0.1:", port_);
  const Process watcher({"grpcurl", "-plaintext", "-d", R"({"game_id":"g"})",
                         direct, "tictactoe.v1.GameService/WatchGame"});
  WriteFile(addresses_, "127.0.0.1 127.0.0.2");
  const absl::Time start = absl::Now();
  EXPECT_TRUE(Eventually([&] {
    return Verdict(client_.GetState(Text("game_id: 'g'"))) ==
               "GAME_NOT_FOUND" &&
           absl::Now() - start > absl::Seconds(2);
  }));
  ASSERT_OK(Play(Connect(direct), "g", "X", 0, 0));
  EXPECT_TRUE(Eventually([&] {
    return absl::StrContains(watcher.out(), "X..");
  })) << watcher.err();
}

TEST(ProxyTest, LoopbackDoesNotGoThroughHttpProxy) {
  const Server server;
  const std::string port = server.address().substr(server.address().find(':'));
  for (const char* host :
       {"127.0.0.1", "localhost", "dns:///localhost", "ipv4:127.0.0.1"}) {
    const Finished list = RunToEnd(
        {"env", absl::StrCat("http_proxy=http://127.0.0.1:", FreePort()),
         "client/ttt", "--server", host + port, "list"});
    EXPECT_EQ(list.code, 0) << host << ": " << list.err;
  }
}

}  // namespace
}  // namespace tictactoe::test
