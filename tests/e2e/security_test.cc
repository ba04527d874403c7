#include <filesystem>

#include "absl/strings/match.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class KeysTest : public testing::Test {
 protected:
  static std::string KeysFile() {
    const std::string path = TempPath("keys");
    WriteFile(path, "web web-key\nchat chat-key\n");
    return path;
  }
  client::Client As(const std::string& credential) {
    return Connect(server_.address(), {.credential = credential});
  }
  std::string Token(std::string_view fields) {
    return web_.GetSeatToken(Text(fields)).value().seat_token();
  }
  bool Logs(std::string_view words) {
    return Eventually(
        [&] { return absl::StrContains(server_.process().err(), words); });
  }
  bool IsRefusedSoon(const std::string& key) {
    const client::Client client = As(key);
    return Eventually(
        [&] { return Verdict(client.ListGames({})) == "BAD_CREDENTIALS"; });
  }

  std::string keys_ = KeysFile();
  Server server_{{"--store=" + NewStore("sqlite"), "--api_keys_file=" + keys_,
                  "--log_calls", "--max_calls_per_seat=2"}};
  client::Client web_ = As("web-key");
};

TEST_F(KeysTest, HealthNeedsNoKeyAndTheLogShowsNoCredential) {
  ASSERT_OK(web_.CreateGame(Text("game_id: 'g'")));
  const std::string token = Token("game_id: 'g' player_id: 'X'");
  ASSERT_EQ(Verdict(As(token).ListGames({})), "WRONG_SEAT");
  ASSERT_EQ(Verdict(As("wrong").ListGames({})), "BAD_CREDENTIALS");
  EXPECT_THAT(RunToEnd({"grpcurl", "-plaintext", server_.address(),
                        "grpc.health.v1.Health/Check"})
                  .out,
              HasSubstr("\"SERVING\""));
  EXPECT_THAT(server_.process().err(),
              testing::AllOf(HasSubstr("BAD_CREDENTIALS"),
                             Not(HasSubstr("web-key")), Not(HasSubstr(token))));
}

TEST_F(KeysTest, ASeatTokenIsForOneSeatSurvivesARestartAndDiesWithItsGame) {
  for (const char* id : {"g", "other"})
    ASSERT_OK(web_.CreateGame(Text("game_id: '", id, "'")));
  const client::Client x = As(Token("game_id: 'g' player_id: 'X'"));
  server_.process().Stop();
  server_.Start();
  EXPECT_OK(Play(x, "g", "X", 0, 0));
  EXPECT_EQ(Verdict(Play(x, "g", "O", 1, 1)), "WRONG_SEAT");
  EXPECT_EQ(Verdict(x.GetState(Text("game_id: 'other'"))), "WRONG_SEAT");
  ASSERT_OK(web_.DeleteGame(Text("game_id: 'g'")));
  EXPECT_EQ(Verdict(x.GetState(Text("game_id: 'g'"))), "BAD_CREDENTIALS");
  ASSERT_OK(web_.CreateGame(Text("game_id: 'g'")));
  EXPECT_EQ(Verdict(Play(x, "g", "X", 0, 0)), "BAD_CREDENTIALS");
}

TEST_F(KeysTest, AMatchTokenCoversEveryRound) {
  ASSERT_OK(web_.CreateMatch(Text("match_id: 'm' rounds: 3")));
  const client::Client o = As(Token("match_id: 'm' player_id: 'O'"));
  EXPECT_EQ(Verdict(o.GetState(Text("game_id: 'm:2'"))), "GAME_NOT_FOUND");
  EXPECT_OK(o.Resign(Text("game_id: 'm:1' player_id: 'O'")));
  EXPECT_OK(Play(o, "m:2", "O", 0, 0));
  EXPECT_HAS(o.GetMatch(Text("match_id: 'm'")),
             "match { current_game_id: 'm:2' }");
}

TEST_F(KeysTest, OneSeatCannotUseUpTheWatchers) {
  ASSERT_OK(web_.CreateGame(Text("game_id: 'g'")));
  const client::Client x = As(Token("game_id: 'g' player_id: 'X'"));
  const v1::WatchGameRequest watch = Text("game_id: 'g'");
  EXPECT_OK(x.WatchGame(watch, [&](const auto&) {
    EXPECT_OK(x.WatchGame(watch, [&](const auto&) {
      EXPECT_THAT(Said(x.WatchGame(watch, [](const auto&) { return false; })),
                  HasSubstr("max_calls_per_seat"));
      EXPECT_OK(web_.WatchGame(watch, [](const auto&) { return false; }));
      return false;
    }));
    return false;
  }));
}

TEST_F(KeysTest, AnIdThatIsLeftOutDependsOnTheKeysName) {
  const v1::CreateGameRequest request = Text("request_id: 'r'");
  EXPECT_NE(web_.CreateGame(request)->game().game_id(),
            As("chat-key").CreateGame(request)->game().game_id());
}

TEST_F(KeysTest, AChangeNeedsNoSignalHoweverTheFileIsReplaced) {
  ASSERT_EQ(RunToEnd({"sed", "-i", "/^web /d", keys_}).code, 0);
  EXPECT_TRUE(IsRefusedSoon("web-key"));
  EXPECT_OK(As("chat-key").ListGames({}));

  // As Kubernetes does it.
  const std::string target = TempPath("target");
  const std::string link = TempPath("link");
  WriteFile(target, "web new-key");
  std::filesystem::create_symlink(target, link);
  std::filesystem::rename(link, keys_);
  EXPECT_TRUE(IsRefusedSoon("chat-key"));
  EXPECT_OK(As("new-key").ListGames({}));
}

TEST_F(KeysTest, AFileThatIsNotWholeOpensNothingAndEndsNoStream) {
  ASSERT_OK(web_.CreateGame(Text("game_id: 'g'")));
  EXPECT_OK(
      As("chat-key").WatchGame(Text("game_id: 'g'"), [&](const auto& seen) {
        if (seen.game().version() > 1) return false;
        for (const auto& [text, cause] :
             {std::pair("", "it holds no keys"),
              {"web w", "it is only half written"},
              {"just-a-key\n", "line 1: expected a name"}}) {
          WriteFile(keys_, text);
          EXPECT_TRUE(
              Logs("keeping the old API keys: " + keys_ + ": " + cause));
          for (const char* wrong : {"", "w"})
            EXPECT_EQ(Verdict(As(wrong).ListGames({})), "BAD_CREDENTIALS");
        }
        std::filesystem::remove(keys_);
        EXPECT_TRUE(Logs("keeping the old API keys: cannot read"));
        EXPECT_OK(Play(web_, "g", "X", 0, 0));
        return true;
      }));
}

TEST_F(KeysTest, TheLastKeyCanBeTakenOutAndThatOpensNothing) {
  WriteFile(keys_, "");
  EXPECT_TRUE(IsRefusedSoon("web-key"));
  EXPECT_EQ(Verdict(As("").ListGames({})), "BAD_CREDENTIALS");
  EXPECT_THAT(RunToEnd({kServerBinary, "--store=memory", "--listen=127.0.0.1:0",
                        "--api_keys_file=" + keys_})
                  .err,
              HasSubstr("it holds no keys"));
}

TEST_F(KeysTest, AKeyThatIsTakenOutLosesItsOpenStreamsAndNoOtherDoes) {
  ASSERT_OK(web_.CreateGame(Text("game_id: 'g'")));
  const auto reload = [&](const std::string& text) {
    WriteFile(keys_, text);
    server_.process().Signal(SIGHUP);
  };
  // The heartbeat ends a stream that would otherwise stay open.
  const std::string beat = " heartbeat { seconds: 20 }";
  EXPECT_EQ(Verdict(web_.WatchGames(
                Text("player_id: 'X'", beat),
                [&](const auto& message) {
                  if (!message.caught_up()) return !message.heartbeat();
                  EXPECT_EQ(Said(As("chat-key")
                                     .WatchGame(Text("game_id: 'g'", beat),
                                                [&](const auto& seen) {
                                                  reload("web web-key\n");
                                                  return !seen.heartbeat();
                                                })),
                            "BAD_CREDENTIALS: the API key has been withdrawn");
                  EXPECT_OK(web_.WatchGame(Text("game_id: 'g'"),
                                           [](const auto&) { return false; }));
                  reload("web 0123456789abcdef\n");
                  return true;
                })),
            "BAD_CREDENTIALS");
}

TEST_F(KeysTest, AShortKeyGetsAWarningThatDoesNotShowIt) {
  EXPECT_THAT(server_.process().err(),
              testing::AllOf(HasSubstr("an API key of chat has fewer than 16"),
                             testing::Not(HasSubstr("chat-key"))));
}

}  // namespace
}  // namespace tictactoe::test
