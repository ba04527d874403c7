#include <string>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// The status and the body, asked for while `idle` connections say nothing. A
// server that waited for those would run into the timeout.
std::string Get(const std::string& address, const std::string& path,
                int idle = 0) {
  const Finished run = RunToEnd({"python", "-c", R"(
import http.client, sys
*idle, asker = (http.client.HTTPConnection(sys.argv[1], timeout=9) for _ in range(int(sys.argv[3]) + 1))
for connection in idle: connection.connect()
asker.request('GET', sys.argv[2])
answer = asker.getresponse()
print(answer.status, answer.read().decode(), sep='\n', end='')
)",
                                 address, path, absl::StrCat(idle)});
  return run.out + run.err;
}

// The value of one series, named without "tictactoe_"; -1 if there is none.
double ValueOf(const std::string& address, const std::string& series) {
  const std::string scrape = Get(address, "/metrics");
  const std::string start = "\ntictactoe_" + series + " ";
  const size_t found = scrape.find(start);
  if (found == std::string::npos) return -1;
  return std::stod(scrape.substr(found + start.size()));
}

TEST(MetricsTest, NameTheVersionAndStartAtZero) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  const Server server({"--store=memory", "--metrics_listen=" + address});
  const std::vector<std::string> version = absl::StrSplit(
      RunToEnd({kServerBinary, "--version"}).out, absl::ByAnyChar(" \n"));
  EXPECT_EQ(ValueOf(address, "build_info{version=\"" + version[1] + "\"}"), 1);
  const std::string scrape = Get(address, "/metrics");
  for (const char* series :
       {R"(calls_total{method="Move",reason="LIMIT_REACHED"})",
        R"(calls_total{method="WatchGame",reason="STORE_UNAVAILABLE"})",
        R"(calls_total{method="GetState",reason="CANCELLED"})",
        R"(games_finished_total{reason="RULING"})", "given_back_seconds_total",
        "deadline_delay_seconds_count", "last_outage_timestamp_seconds"}) {
    EXPECT_THAT(scrape, HasSubstr(absl::StrCat("tictactoe_", series, " 0\n")));
  }
}

TEST(MetricsTest, CountAGameOnceWhenItsResultIsFinal) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  const Server server({"--store=memory", "--metrics_listen=" + address});
  const client::Client client = Connect(server.address());
  ASSERT_OK(
      client.CreateGame(Text("game_id: 'g' undo_window { seconds: 600 }")));
  ASSERT_OK(PlayAll(client, "g", "00 10 01 11 02"));
  ASSERT_OK(client.Undo(Text("game_id: 'g' player_id: 'X'")));
  const v1::ResignRequest resign =
      Text("game_id: 'g' player_id: 'X' request_id: 'r'");
  ASSERT_OK(client.Resign(resign));
  EXPECT_HAS(client.Resign(resign), "repeated: true");
  EXPECT_EQ(ValueOf(address, R"(games_finished_total{reason="LINE"})"), 0);
  EXPECT_EQ(ValueOf(address, R"(games_finished_total{reason="RESIGNATION"})"),
            1);
}

TEST(MetricsTest, ShowAnOutageAndTheTimeoutThatItPutOff) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  Server server({"--store=" + NewStore("sqlite"), "--reconnect_grace=500ms",
                 "--metrics_listen=" + address});
  const absl::Time before = absl::Now() - absl::Seconds(2);
  ASSERT_OK(
      Connect(server.address())
          .CreateGame(Text("game_id: 'g' clock { per_move { seconds: 2 } }")));
  server.process().Stop(SIGKILL);
  server.Start();
  const auto game = FinalGame(Connect(server.address()), "g");
  ASSERT_OK(game);
  ASSERT_TRUE(Eventually(
      [&] { return ValueOf(address, "deadline_delay_seconds_count") == 1; }));
  EXPECT_EQ(ValueOf(address, R"(games_finished_total{reason="TIMEOUT"})"), 1);
  EXPECT_GT(ValueOf(address, "last_outage_timestamp_seconds"),
            absl::ToUnixSeconds(before));
  const double given_back = ValueOf(address, "given_back_seconds_total");
  const double delay = ValueOf(address, "deadline_delay_seconds_sum");
  EXPECT_GE(given_back, 0.5);
  EXPECT_GT(delay, 0);
  // The game's life was its turn, the time given back and the delay.
  EXPECT_LE(2 + given_back + delay,
            absl::ToDoubleSeconds(absl::Now() - TimeOf(game->create_time())));
}

TEST(MetricsTest, CountCallsByMethodAndReason) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  const Server server(
      {"--store=" + NewStore("sqlite"), "--metrics_listen=" + address});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  ASSERT_OK(Play(client, "g", "X", 0, 0));
  ASSERT_FALSE(Play(client, "g", "X", 0, 1).ok());
  const std::string scrape = Get(address, "/metrics");
  for (const char* line :
       {R"(calls_total{method="Move",reason="OK"} 1)",
        R"(calls_total{method="Move",reason="NOT_YOUR_TURN"} 1)",
        R"(call_seconds_count{method="Move"} 2)", "commit_writes_sum 2",
        "commit_seconds_count 2", "live_games 1", "watchers 0",
        "queued_writes 0", "searches 0"}) {
    EXPECT_THAT(scrape, HasSubstr(absl::StrCat("tictactoe_", line, "\n")));
  }
}

TEST(MetricsTest, AllHaveOurPrefixAndIdleConnectionsBlockNoScrape) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  const Server server({"--store=memory", "--metrics_listen=" + address});
  const std::string scrape = Get(address, "/metrics?x=1", /*idle=*/300);
  ASSERT_THAT(scrape, StartsWith("200\n"));
  for (const std::string_view line :
       absl::StrSplit(scrape.substr(4), '\n', absl::SkipEmpty())) {
    EXPECT_THAT(std::string(line),
                testing::ContainsRegex("^(# [A-Z]+ )?tictactoe_"));
  }
  EXPECT_EQ(Get(address, "/health"), "200\nSERVING\n");
  EXPECT_THAT(Get(address, "/other"), StartsWith("404"));
}

TEST(MetricsTest, TheLogNamesAPortThatWasPickedAndLocalhostIsIpv4) {
  Server server({"--store=memory", "--metrics_listen=localhost:0"});
  const std::vector<std::string> log =
      absl::StrSplit(server.process().err(), "metrics on http://localhost:");
  ASSERT_EQ(log.size(), 2);
  EXPECT_EQ(Get(absl::StrCat("127.0.0.1:", std::stoi(log[1])), "/health"),
            "200\nSERVING\n");
}

TEST(HealthTest, ADrainingServerServesWhileItSaysNotServing) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  Server server(
      {"--store=memory", "--drain_delay=1h", "--metrics_listen=" + address});
  server.process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return !IsServing(server); }));
  EXPECT_FALSE(IsServing(server, "tictactoe.v1.GameService"));
  EXPECT_TRUE(IsServing(server, "liveness"));
  EXPECT_EQ(Get(address, "/health"), "503\nNOT_SERVING\n");
  EXPECT_OK(Connect(server.address(), {.retry = false}).CreateGame({}));
  EXPECT_EQ(server.process().Stop(), 0) << "a second signal ends the drain";
}

TEST(HealthTest, ADrainEndsByItself) {
  Server server({"--store=memory", "--drain_delay=200ms"});
  EXPECT_EQ(server.process().Stop(), 0);
  EXPECT_THAT(server.process().err(), HasSubstr("draining for 200ms"));
}

}  // namespace
}  // namespace tictactoe::test
