#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "absl/strings/match.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string FlagFile(std::string_view text) {
  const std::string path = TempPath("flags");
  WriteFile(path, text);
  return "--flagfile=" + path;
}

TEST(FlagsTest, HelpAndVersion) {
  const Finished help = RunToEnd({kServerBinary, "--help"});
  EXPECT_EQ(help.code, 0);
  EXPECT_THAT(help.out,
              AllOf(testing::ContainsRegex("--listen.*localhost:50051"),
                    Not(HasSubstr("grpc_"))));
  EXPECT_THAT(RunToEnd({kServerBinary, "--version"}).out,
              testing::MatchesRegex("tictactoe [0-9.]+\n"));
}

TEST(FlagsTest, AMistakeIsOneLineThatNamesItAndHoldsNoPassword) {
  const Server other;
  const std::string nobody = absl::StrCat("127.0.0.1:", FreePort());
  for (const auto& [flag, cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"--listen=" + other.address(), "already in use"},
           {"--metrics_listen=" + other.address(), "already in use"},
           {"--listen=50051", "HOST:PORT"},
           {"--lisen=x", "lisen"},
           {"--stor=postgresql://u:hunter2@db", "no flag --stor;"},
           {"--max_watchers=0", "max_watchers"},
           {"--max_watchers=postgresql://u:hunter2@db", "a whole number"},
           {"--log_calls=postgresql://u:hunter2@db", "log_calls"},
           {"--api_keys_file", "api_keys_file"},
           {"--flagfile=none", "cannot read none"},
           {FlagFile("\n--store postgresql://u:hunter2@db"),
            "line 2: expected"},
           {FlagFile("--api_keys_file"), "line 1: expected"},
           {FlagFile("--max_calls=0"), "max_calls"},
           {"--bot_think_time=0", "bot_think_time"},
           {"--reconnect_grace=2h", "at most 1h"},
           {"--drain_delay=-1s", "at least 0"},
           {"--retention=soon", "retention"},
           {"--retention=30", "such as 500ms, 90s, 5m, 12h or 30d"},
           {"--retention=30days", "a number and a unit"},
           {"--retention=d", "a number and a unit"},
           {"--retention=1d-2h", "a number and a unit"},
           {"--max_connection_age=21d", "1s to 480h"},
           {"--api_keys_file=none", "cannot read none"},
           {"--store=mysql://u:hunter2@db", "--store must be"},
           {"--store=postgresql://u:hunter2@" + nobody + "/db", "refused"},
           {"--store=postgresql://u:x@hunter2@" + nobody + "/db",
            "percent-encoded"},
           {"postgresql://u:hunter2@db", "commands"}}) {
    const Finished server = RunToEnd(
        {kServerBinary, "--store=memory", "--listen=127.0.0.1:0", flag});
    EXPECT_EQ(server.code, 1) << flag;
    EXPECT_THAT(server.err, AllOf(HasSubstr(cause), Not(HasSubstr("hunter2"))));
    EXPECT_EQ(std::ranges::count(server.err, '\n'), 1) << server.err;
  }
}

TEST(FlagsTest, ADurationMayHaveDays) {
  for (const auto& [typed, meant] : {std::pair("30d", "720h"),
                                     {"1.5d", "36h"},
                                     {"1d2h30m", "26h30m"},
                                     {"90s", "1m30s"}}) {
    Server server({"--store=memory", "--retention=30d",
                   absl::StrCat("--drain_delay=", typed)});
    server.process().Signal(SIGTERM);
    EXPECT_TRUE(Eventually(
        [&] { return absl::StrContains(server.process().err(), "draining"); }));
    EXPECT_THAT(server.process().err(),
                HasSubstr(absl::StrCat("draining for ", meant, "\n")));
  }
}

TEST(FlagsTest, ListeningBeyondLoopbackNeedsCredentialsOrConsent) {
  EXPECT_THAT(
      RunToEnd({kServerBinary, "--store=memory", "--listen=0.0.0.0:0"}).err,
      HasSubstr("--allow_unauthenticated"));
}

TEST(FlagsTest, ComeFromTheEnvironmentAndAFileAndTheStoreIsInTheStateFolder) {
  const std::string state = TempPath("state");
  Process server({"env", "XDG_STATE_HOME=" + state,
                  "TICTACTOE_LISTEN=127.0.0.1:0", kServerBinary,
                  FlagFile("# Ours.\r\n--log_format=json\r\n")});
  ASSERT_TRUE(Eventually([&] {
    return server.out().starts_with("listening on 127.0.0.1:");
  })) << server.err();
  EXPECT_THAT(server.err(), HasSubstr(R"("message":"games are kept in )" +
                                      state + "/tictactoe/games.db\""));
  EXPECT_EQ(std::ranges::count(server.err(), '\n'), 1) << server.err();
  EXPECT_EQ(server.Stop(SIGINT), 0);
}

TEST(FlagsTest, ABadVariableIsAnError) {
  for (const std::string name : {"TICTACTOE_MAX_CALLS", "TICTACTOE_RETENTION",
                                 "TICTACTOE_ALLOW_UNAUTHENTICATED"}) {
    const Finished run = RunToEnd({"env", name + "=-1x", kServerBinary,
                                   "--store=memory", "--listen=127.0.0.1:0"});
    EXPECT_EQ(run.code, 1);
    EXPECT_THAT(run.err, HasSubstr(name));
  }
}

TEST(FlagsTest, TheLastValueWinsAndMayBeEmptyOrHoldAnyText) {
  const std::string path = TempPath("a, b #'c'=[d].db");
  Process server(
      {"env", "TICTACTOE_STORE=memory", "TICTACTOE_API_KEYS_FILE=none",
       kServerBinary, "--api_keys_file=", "--log_format", "json",
       FlagFile(
           "--log_calls\n--log_format=text\n--listen=none\n--store=sqlite:" +
           path),
       "--listen=127.0.0.1:0"});
  ASSERT_TRUE(Eventually([&] { return server.out().ends_with('\n'); }))
      << server.err();
  EXPECT_THAT(server.err(),
              testing::EndsWith("INFO games are kept in " + path + "\n"));
}

TEST(LimitsTest, EachCapRefusesAndNamesItsFlag) {
  Server server({"--store=memory", "--max_games=1", "--max_watchers=1",
                 "--max_searches=1"});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  EXPECT_EQ(client::FactOf(client.CreateGame({}).status(), "limit"),
            "max_games");
  EXPECT_OK(client.WatchGame(Text("game_id: 'g'"), [&](const auto&) {
    EXPECT_EQ(client::FactOf(FinalGame(client, "g").status(), "limit"),
              "max_watchers");
    return false;
  }));

  // A search for 30 s, whose caller then goes away.
  Process slow({"grpcurl", "-plaintext", "-d",
                R"({"rules":{"preset":"PRESET_GOMOKU"},"time_limit":"30s"})",
                server.address(), "tictactoe.v1.GameService/Analyze"});
  const absl::Duration before = server.process().CpuTime();
  ASSERT_TRUE(Eventually([&] {
    return server.process().CpuTime() - before > absl::Milliseconds(300);
  }));
  EXPECT_EQ(client::FactOf(client.Analyze({}).status(), "limit"),
            "max_searches");
  ASSERT_OK(client.DeleteGame(Text("game_id: 'g'")));
  ASSERT_OK(
      client.CreateGame(Text("game_id: 'g' players: [{ player_id: 'X' }, { bot "
                             "{ level: BOT_LEVEL_BEST } }]")));
  EXPECT_HAS(
      client.Move(Text(
          "game_id: 'g' player_id: 'X' row: 0 col: 0 wait_for_bots: true")),
      "game { move_count: 2 }");
  slow.Stop(SIGKILL);
  EXPECT_TRUE(
      Eventually([&] { return client.Analyze({}).ok(); }, absl::Seconds(20)));
}

TEST(LimitsTest, MovesThatWaitForBotsCrowdOutNoWork) {
  const Server server({"--store=memory", "--max_calls=1",
                       "--max_waiting_moves=1", "--bot_think_time=1h"});
  const client::Client client = Connect(server.address(), {.retry = false});
  ASSERT_OK(client.CreateGame(Text(
      "game_id: 'g' rules { preset: PRESET_GOMOKU } ",
      "players: [{ player_id: 'X' }, { bot { level: BOT_LEVEL_BEST } }]")));
  const v1::MoveRequest move =
      Text("game_id: 'g' player_id: 'X' row: 7 col: 7 wait_for_bots: true");
  const std::jthread waiter([&] {
    EXPECT_HAS(client.Move(move),
               "game { end_reason: END_REASON_RESIGNATION }");
  });
  ASSERT_TRUE(Eventually([&] {
    return client.GetState(Text("game_id: 'g'")).value().game().version() == 2;
  }));
  EXPECT_EQ(client::FactOf(client.Move(move).status(), "limit"),
            "max_waiting_moves");
  EXPECT_OK(client.Resign(Text("game_id: 'g' player_id: 'X'")));
}

TEST(LimitsTest, AShortAnalysisDoesNotWaitForALongOneToEnd) {
  Server server(
      {"--store=memory", "--search_threads=1", "--max_analysis_time=1h"});
  const absl::Duration before = server.process().CpuTime();
  Process slow({"grpcurl", "-plaintext", "-d",
                R"({"rules":{"preset":"PRESET_GOMOKU"},"time_limit":"3600s"})",
                server.address(), "tictactoe.v1.GameService/Analyze"});
  ASSERT_TRUE(Eventually([&] {
    return server.process().CpuTime() - before > absl::Milliseconds(300);
  }));
  EXPECT_HAS(Connect(server.address()).Analyze({}),
             "evaluation { outcome: OUTCOME_DRAW }");
}

TEST(StorageTest, RetentionDeletesUntouchedGames) {
  const Server server({"--store=" + NewStore("sqlite"), "--retention=1s"});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  EXPECT_EQ(Verdict(FinalGame(client, "g")), "GAME_NOT_FOUND");
}

TEST(StorageTest, ABackupOfARunningServerRestores) {
  const std::string store = "--store=" + NewStore("sqlite");
  const std::string backup = TempPath("backup.db");
  const Server server({store});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  const v1::MoveRequest move =
      Text("game_id: 'g' player_id: 'X' request_id: 'r' row: 1 col: 1");
  ASSERT_OK(client.Move(move));
  const std::string token =
      client.GetSeatToken(Text("game_id: 'g' player_id: 'X'"))->seat_token();
  ASSERT_EQ(RunToEnd({kServerBinary, "backup", store, "--to=" + backup}).err,
            "");
  ASSERT_OK(Play(client, "g", "O", 0, 0));

  const Server restored({"--store=sqlite:" + backup});
  EXPECT_HAS(Connect(restored.address(), {.credential = token}).Move(move),
             "repeated: true game { version: 2 }");
}

// The limit on a file's size fails writes as a full disk does.
TEST(StorageTest, AFullDiskTurnsHealthOffUntilThereIsRoomAgain) {
  const std::string path = TempPath("games.db");
  Server server({"--store=sqlite:" + path});
  const client::Client client = Connect(server.address(), {.retry = false});
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit = {bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr),
              0);
  };
  limit_files_to(std::filesystem::file_size(path + "-wal"));
  EXPECT_EQ(Verdict(Play(client, "g", "X", 0, 0)), "STORE_UNAVAILABLE");
  EXPECT_HAS(client.GetState(Text("game_id: 'g'")), "game { version: 1 }");
  EXPECT_TRUE(Eventually([&] { return !IsServing(server); }));
  limit_files_to(RLIM_INFINITY);
  EXPECT_TRUE(Eventually([&] { return IsServing(server); }));
  EXPECT_OK(Play(client, "g", "X", 0, 0));
}

TEST(StorageTest, WhileTheDatabaseIsAwayCallsFailAndHealthSaysSo) {
  Postgres postgres;
  const Server server({"--store=" + postgres.Url()});
  const client::Client client = Connect(server.address(), {.retry = false});
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  postgres.Crash();
  EXPECT_EQ(Verdict(Play(client, "g", "X", 0, 0)), "STORE_UNAVAILABLE");
  EXPECT_EQ(Verdict(client.GetState(Text("game_id: 'g'"))),
            "STORE_UNAVAILABLE");
  EXPECT_TRUE(Eventually([&] { return !IsServing(server); }));
  EXPECT_TRUE(IsServing(server, "liveness"));
  const v1::BatchMoveRequest batch =
      Text(R"(moves: [{ game_id: "g" player_id: "X" row: 0 col: 0 },
      { game_id: "g" player_id: "O" row: 1 col: 1 }, { game_id: "g" player_id: "X" row: 2 col: 2 }])");
  std::jthread patient([&] {
    EXPECT_HAS(Connect(server.address(), {.deadline = absl::Seconds(60)})
                   .BatchMove(batch),
               "results: [{ move {} }, { move {} }, { move { game { version: 4 "
               "} } }]");
  });
  postgres.Start();
  patient.join();
  EXPECT_TRUE(Eventually([&] { return IsServing(server); }));

  postgres.Query("UPDATE tictactoe.meta SET format = 99");
  EXPECT_THAT(RunToEnd({kServerBinary, "--listen=127.0.0.1:0",
                        "--store=" + postgres.Url()})
                  .err,
              HasSubstr("newer release"));
}

}  // namespace
}  // namespace tictactoe::test
