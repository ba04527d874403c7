#include <set>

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

  std::string keys_ = KeysFile();
  Server server_{{"--store=" + NewStore("sqlite"), "--api_keys_file=" + keys_,
                  "--log_calls", "--max_calls_per_seat=2"}};
  client::Client web_ = As("web-key");
};

TEST_F(KeysTest, EveryRpcOfTheDescriptorGoesThroughTheGate) {
  ASSERT_OK(web_.CreateGame(Text("game_id: 'g'")));
  const std::string token = Token("game_id: 'g' player_id: 'X'");
  const auto* service = v1::MoveRequest::descriptor()->file()->service(0);
  std::set<std::string> for_seats;
  for (int i = 0; i < service->method_count(); ++i) {
    const std::string name(service->method(i)->name());
    const auto call = [&](const std::string& header) {
      return RunToEnd({"grpcurl", "-plaintext", "-H", header, server_.address(),
                       "tictactoe.v1.GameService/" + name})
          .err;
    };
    EXPECT_THAT(call("unrelated: header"), HasSubstr("BAD_CREDENTIALS"))
        << name;
    EXPECT_THAT(call("authorization: Bearer wrong"),
                HasSubstr("BAD_CREDENTIALS"))
        << name;
    if (!absl::StrContains(call("authorization: Bearer " + token),
                           "does not allow this call")) {
      for_seats.insert(name);
    }
  }
  EXPECT_THAT(for_seats,
              testing::UnorderedElementsAre(
                  "Move", "Undo", "Resign", "OfferDraw", "AnswerOffer",
                  "LeaveGame", "GetState", "WatchGame", "GetMatch"));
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

TEST_F(KeysTest, SighupReloadsAndABadFileKeepsTheOldKeys) {
  const auto reload = [&](const std::string& text, const std::string& logged) {
    WriteFile(keys_, text);
    server_.process().Signal(SIGHUP);
    ASSERT_TRUE(Eventually(
        [&] { return absl::StrContains(server_.process().err(), logged); }));
  };
  reload("just-a-key\n", "keeping the old API keys");
  EXPECT_OK(web_.ListGames({}));
  reload("web new-key\n", "reloaded the API keys");
  EXPECT_EQ(Verdict(web_.ListGames({})), "BAD_CREDENTIALS");
  EXPECT_OK(As("new-key").ListGames({}));
}

// Its own authority, and good for either end.
struct Certificate {
  Certificate() {
    EXPECT_EQ(RunToEnd({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-noenc", "-subj",
                        "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
                        "-keyout", key, "-out", cert})
                  .code,
              0);
  }
  std::string cert = TempPath("cert.pem");
  std::string key = TempPath("key.pem");
};

bool Reaches(const Server& server, client::Options options) {
  options.retry = false;
  return Connect(server.address(), options).ListGames({}).ok();
}

TEST(TlsTest, ACertificateIsRenewedWithoutARestart) {
  const Certificate served;
  const Certificate renewed;
  Server server({"--store=memory", "--tls_cert_file=" + served.cert,
                 "--tls_key_file=" + served.key});
  EXPECT_TRUE(Reaches(server, {.ca_file = served.cert}));
  EXPECT_FALSE(Reaches(server, {}));
  EXPECT_FALSE(Reaches(server, {.ca_file = renewed.cert}));
  // Half renewed, the files do not match.
  WriteFile(served.key, ReadFile(renewed.key));
  EXPECT_TRUE(Eventually([&] {
    EXPECT_TRUE(Reaches(server, {.ca_file = served.cert}));
    return absl::StrContains(server.process().err(),
                             "keeping the old certificates");
  }));
  WriteFile(served.cert, ReadFile(renewed.cert));
  EXPECT_TRUE(
      Eventually([&] { return Reaches(server, {.ca_file = renewed.cert}); }));
}

TEST(TlsTest, CarriesLargeMessagesBothWaysAndServesOtherClients) {
  const Certificate served;
  const Server server({"--store=memory", "--tls_cert_file=" + served.cert,
                       "--tls_key_file=" + served.key});
  const client::Client client =
      Connect(server.address(), {.ca_file = served.cert});
  for (int game = 0; game < 200; ++game)
    ASSERT_OK(client.CreateGame(Text("rules { rows: 100 }")));
  EXPECT_GT(client.ListGames(Text("page_size: 200"))->ByteSizeLong(),
            2'000'000);
  EXPECT_EQ(Verdict(client.CreateGame(
                Text("label: '", std::string(900'000, 'a'), "'"))),
            "INVALID_FIELD");
  EXPECT_THAT(
      RunToEnd({"grpcurl", "-cacert", served.cert, server.address(), "list"})
          .out,
      HasSubstr("GameService"));
  for (const auto& [version, code] :
       {std::pair{"-tls1_1", 1}, {"-tls1_2", 0}}) {
    EXPECT_EQ(RunToEnd({"openssl", "s_client", "-alpn", "h2", version,
                        "-cipher", "DEFAULT@SECLEVEL=0", server.address()})
                  .code,
              code);
  }
}

TEST(TlsTest, MutualTlsNeedsACertificateFromTheAuthority) {
  const Certificate served;
  const Certificate ours;
  const Server server({"--store=memory", "--tls_cert_file=" + served.cert,
                       "--tls_key_file=" + served.key,
                       "--tls_client_ca_file=" + ours.cert});
  EXPECT_FALSE(Reaches(server, {.ca_file = served.cert}));
  EXPECT_FALSE(Reaches(server, {.ca_file = served.cert,
                                .cert_file = served.cert,
                                .key_file = served.key}));
  EXPECT_TRUE(Reaches(
      server,
      {.ca_file = served.cert, .cert_file = ours.cert, .key_file = ours.key}));
  EXPECT_EQ(
      RunToEnd({"client/ttt", "list", "--server", server.address(), "--ca-file",
                served.cert, "--cert-file", ours.cert, "--key-file", ours.key})
          .code,
      0);
  EXPECT_THAT(
      RunToEnd({kServerBinary, "--store=memory", "--listen=127.0.0.1:0",
                "--tls_cert_file=" + served.cert, "--tls_key_file=" + ours.key})
          .err,
      HasSubstr("PEM key of"));
}

}  // namespace
}  // namespace tictactoe::test
