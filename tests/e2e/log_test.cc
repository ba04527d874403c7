#include <string>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "gtest/gtest.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The first line that has `words`, once there is one.
std::string LineWith(Server& server, const std::string& words) {
  std::string found;
  EXPECT_TRUE(Eventually([&] {
    for (const std::string_view line :
         absl::StrSplit(server.process().err(), '\n')) {
      if (found.empty() && line.find(words) != std::string_view::npos)
        found = line;
    }
    return !found.empty();
  })) << words
      << " is not in " << server.process().err();
  return found;
}

TEST(LogTest, ACallHasItsIdsItsKeyAndItsTrace) {
  const std::string key(32, 'k');
  const std::string keys = TempPath("keys");
  WriteFile(keys, "shop " + key);
  Server server({"--store=memory", "--log_calls", "--max_watchers=1",
                 "--api_keys_file=" + keys});
  const std::string id = Connect(server.address(), {.credential = key})
                             .CreateGame({})
                             .value()
                             .game()
                             .game_id();
  EXPECT_THAT(
      LineWith(server, "method=CreateGame"),
      AllOf(HasSubstr(" reason=OK seconds="), HasSubstr(" game_id=" + id)));

  const std::string trace = "4bf92f3577b34da6a3ce929d0e0e4736";
  for (const std::string& parent :
       {"00-" + trace + "-00f067aa0ba902b7-01", "00-" + trace}) {
    RunToEnd(
        {"grpcurl", "-plaintext", "-H", "authorization: Bearer " + key, "-H",
         "traceparent: " + parent, "-d",
         absl::StrCat(R"({"game_id":")", id,
                      R"(","player_id":"O","row":0,"col":0,"request_id":"r)",
                      parent.size(), R"("})"),
         server.address(), "tictactoe.v1.GameService/Move"});
  }
  EXPECT_THAT(
      LineWith(server, "request_id=r55"),
      AllOf(HasSubstr("method=Move reason=NOT_YOUR_TURN"),
            testing::EndsWith(
                " game_id=" + id +
                " player_id=O request_id=r55 key=shop trace_id=" + trace)));
  EXPECT_THAT(LineWith(server, "request_id=r35"), Not(HasSubstr("trace_id")));
  const client::Client client = Connect(server.address(), {.credential = key});
  EXPECT_OK(client.WatchGame(Text("game_id: '", id, "'"), [&](const auto&) {
    return FinalGame(client, id).ok();
  }));
  EXPECT_THAT(LineWith(server, "reason=LIMIT_REACHED"), HasSubstr("key=shop"));
  EXPECT_THAT(server.process().err(), Not(HasSubstr(key)));
}

TEST(LogTest, ATokensCallsNameItsHolderWhoeverTheyClaimToBe) {
  Server server({"--store=memory", "--log_calls"});
  const client::Client backend = Connect(server.address());
  ASSERT_OK(backend.CreateGame(Text("game_id: 'g'")));
  const auto token = backend.GetSeatToken(Text("game_id: 'g' player_id: 'O'"));
  ASSERT_OK(token);
  const client::Client o =
      Connect(server.address(), {.credential = token->seat_token()});
  EXPECT_EQ(Verdict(Play(o, "g", "X", 0, 0)), "WRONG_SEAT");
  EXPECT_THAT(LineWith(server, "method=Move"),
              AllOf(HasSubstr(" player_id=X"), HasSubstr(" holder=O")));
  ASSERT_OK(o.GetState(Text("game_id: 'g'")));
  EXPECT_THAT(LineWith(server, "method=GetState"), HasSubstr(" holder=O"));
  ASSERT_OK(
      o.WatchGame(Text("game_id: 'g'"), [](const auto&) { return false; }));
  EXPECT_THAT(LineWith(server, "method=WatchGame"), HasSubstr(" holder=O"));
  EXPECT_THAT(LineWith(server, "method=GetSeatToken"),
              Not(HasSubstr("holder")));
}

TEST(LogTest, ClockChangesRulingsAndDeletesNameTheKey) {
  const std::string keys = TempPath("keys");
  WriteFile(keys, "shop shop-key\n");
  Server server({"--store=memory", "--api_keys_file=" + keys});
  const client::Client client =
      Connect(server.address(), {.credential = "shop-key"});
  ASSERT_OK(client.CreateGame(
      Text("game_id: 'g' clock { per_move { seconds: 600 } }")));
  ASSERT_OK(client.CreateMatch(Text("match_id: 'm' rounds: 1")));
  ASSERT_OK(client.AdjustClock(Text("game_id: 'g' pause: true")));
  ASSERT_OK(client.EndGame(Text("game_id: 'g' winner_id: 'O'")));
  ASSERT_OK(client.DeleteGame(Text("game_id: 'g'")));
  ASSERT_OK(client.DeleteMatch(Text("match_id: 'm'")));
  for (const char* line :
       {"event=clock", "event=ruling", "event=delete game_id=g",
        "event=delete game_id=m:1"})
    EXPECT_THAT(LineWith(server, line), testing::EndsWith(" key=shop"));
}

TEST(LogTest, CallersTextStaysTextInJson) {
  Server server({"--store=memory", "--log_format=json", "--log_calls"});
  const std::string player = "\"}\\\n";
  std::string game = "g";
  while (game.size() < 100'000) game += "é";
  EXPECT_EQ(Verdict(Play(Connect(server.address()), game, player, 0, 0)),
            "INVALID_FIELD");
  google::protobuf::Struct line;
  ASSERT_OK(google::protobuf::util::JsonStringToMessage(
      LineWith(server, "Move"), &line));
  EXPECT_EQ(line.fields().at("player_id").string_value(), player);
  EXPECT_EQ(line.fields().at("game_id").string_value(), game.substr(0, 255));
  EXPECT_GT(line.fields().at("seconds").number_value(), 0);
}

TEST(LogTest, CallersTextForgesNoField) {
  Server server({"--store=memory", "--log_calls"});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  EXPECT_EQ(Verdict(Play(client, "g", R"(x" key=y)", 0, 0)), "NOT_A_PLAYER");
  EXPECT_THAT(
      LineWith(server, "Move"),
      AllOf(
          HasSubstr(
              R"(NOT_A_PLAYER: x\" key=y has no seat; the players are X, O" method)"),
          HasSubstr(R"(player_id="x\" key=y")")));
}

TEST(LogTest, TimeoutsOutagesRulingsAndDeletesNameTheirGame) {
  Server server({"--store=" + NewStore("sqlite")});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(
      Text("game_id: 'late' clock { per_move { nanos: 1000000 } }")));
  EXPECT_THAT(LineWith(server, "event=timeout"),
              HasSubstr("game_id=late version=2 player_id=X"));

  ASSERT_OK(client.CreateGame(
      Text("game_id: 'g' clock { per_move { seconds: 600 } }")));
  server.process().Stop();
  const absl::Time stopped = absl::Now();
  ASSERT_TRUE(
      Eventually([&] { return absl::Now() - stopped > absl::Seconds(2); }));
  server.Start();
  ASSERT_OK(Play(client, "g", "X", 0, 0));
  EXPECT_THAT(LineWith(server, "event=outage"),
              AllOf(HasSubstr("game_id=g "), HasSubstr(" seconds=")));

  ASSERT_OK(client.EndGame(Text("game_id: 'g' winner_id: 'O'")));
  EXPECT_THAT(LineWith(server, "event=ruling"),
              AllOf(HasSubstr("game_id=g "), HasSubstr("winner_id=O")));
  ASSERT_OK(client.DeleteGame(Text("game_id: 'g'")));
  EXPECT_THAT(LineWith(server, "event=delete"), testing::EndsWith("game_id=g"));
}

}  // namespace
}  // namespace tictactoe::test
