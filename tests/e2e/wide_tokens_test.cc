// Tokens for a label or for all games. They are made and revoked through
// `here_`, and on PostgreSQL they are used on another server.

#include <future>

#include "tests/e2e/on_each_store.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr char kAnn[] = "all_games: true player_id: 'ann'";

class WideTokensTest : public OnEachStore {
 protected:
  client::Client Holder(std::string_view fields, int seconds = 600) {
    const auto token =
        here_.GetSeatToken(Text(fields, " ttl { seconds: ", seconds, " }"));
    return Connect((other_ ? *other_ : server_).address(),
                   {.credential = token.value().seat_token(), .retry = false});
  }

  void Create(std::string_view game_id, std::string_view label,
              std::string_view first = "ann",
              std::string_view second = "player_id: 'bob'") {
    ASSERT_OK(here_.CreateGame(Text("game_id: '", game_id, "' label: '", label,
                                    "' players: [{ player_id: '", first,
                                    "' }, { ", second, " }]")));
  }

  static std::string Look(const client::Client& holder,
                          std::string_view game_id) {
    return Verdict(holder.GetState(Text("game_id: '", game_id, "'")));
  }

  // Runs `act` once the stream has caught up, and then creates the game "end".
  // Returns what the stream told in between.
  std::vector<std::string> Watched(const client::Client& holder,
                                   absl::FunctionRef<void()> act) {
    std::vector<std::string> told;
    bool caught_up = false;
    EXPECT_OK(holder.WatchGames(
        Text("player_id: 'ann' report_deletions: true"),
        [&](const v1::WatchGamesResponse& message) {
          const v1::Game& game = message.game();
          if (game.game_id() == "end") return false;
          if (caught_up) {
            told.push_back(
                message.has_game()
                    ? absl::StrCat(game.game_id(), " ", game.version())
                    : message.deleted_game_id() + " deleted");
          } else if (message.caught_up()) {
            caught_up = true;
            act();
            Create("end", "cup");
          }
          return true;
        }));
    return told;
  }
};
INSTANTIATE_ON_EACH_STORE(WideTokensTest);

TEST_P(WideTokensTest, APlayerFindsAndPlaysAGameThatBeginsLater) {
  const client::Client ann = Holder("label: 'cup' player_id: 'ann'");
  EXPECT_THAT(Watched(ann,
                      [&] {
                        Create("theirs", "cup", "cat");
                        Create("elsewhere", "other");
                        Create("new", "cup");
                      }),
              ElementsAre("new 1"));
  EXPECT_OK(Play(ann, "new", "ann", 0, 0));
  EXPECT_THAT(ListedIds(ann, Text("player_id: 'ann' page_size: 1")),
              ElementsAre("new", "end"));
  EXPECT_THAT(ListedIds(ann, Text("next_player_id: 'ann'")),
              ElementsAre("end"));
  EXPECT_EQ(
      ann.ListGames(Text("player_id: 'ann' next_player_id: 'cat' page_size: 2"))
          ->next_page_token(),
      "");
}

TEST_P(WideTokensTest, ABotsSeatIsNotThePlayersOfTheSameName) {
  Create("g", "cup", "bob", "player_id: 'ann' bot { level: BOT_LEVEL_RANDOM }");
  const client::Client ann = Holder(kAnn);
  EXPECT_EQ(Look(ann, "g"), "WRONG_SEAT");
  EXPECT_THAT(ListedIds(ann, Text("player_id: 'ann'")), IsEmpty());
}

TEST_P(WideTokensTest, APlayerWhoHasLeftLearnsNothingMoreAndStaysUnknown) {
  Create("g", "cup", "ann", "open: true");
  const client::Client ann = Holder(kAnn);
  const v1::LeaveGameRequest leave =
      Text("game_id: 'g' player_id: 'ann' request_id: 'r'");
  EXPECT_THAT(Watched(ann,
                      [&] {
                        ASSERT_OK(ann.LeaveGame(leave));
                        ASSERT_OK(here_.JoinGame(
                            Text("game_id: 'g' player_id: 'cat'")));
                      }),
              ElementsAre("g 2"));
  EXPECT_HAS(ann.LeaveGame(leave), "repeated: true game { version: 2 }");
  EXPECT_EQ(ann.GetState(Text("game_id: 'g'")).status(),
            ann.GetState(Text("game_id: 'none'")).status());
  EXPECT_EQ(ann.Move(Text("game_id: 'g' player_id: 'ann' col: 0")).status(),
            ann.Move(Text("game_id: 'none' player_id: 'ann' col: 0")).status());

  const v1::GetStateRequest past = Text("game_id: 'g' at_version: 1");
  EXPECT_HAS(here_.GetState(past),
             "game { players: [{ player_id: 'ann' }, {}] }");
  ASSERT_OK(here_.EndGame(Text("game_id: 'g' abort: true")));
  for (const char* holder :
       {"game_id: 'g' player_id: 'cat'", "all_games: true player_id: 'cat'",
        "label: 'cup' spectator: true"}) {
    const client::Client reader = Holder(holder);
    std::string read =
        reader.GetState(past).value().DebugString() +
        reader.GetState(Text("game_id: 'g' include_events: true"))
            .value()
            .DebugString();
    EXPECT_OK(reader.WatchGame(Text("game_id: 'g' after_version: 0"),
                               [&](const auto& message) {
                                 read += message.DebugString();
                                 return true;
                               }));
    EXPECT_THAT(
        read, testing::AllOf(HasSubstr("\"cat\""), Not(HasSubstr("\"ann\""))));
  }
}

TEST_P(WideTokensTest, ARevocationInOneGameClosesOnlyThatGame) {
  for (const char* id : {"closed", "open", "gone"}) Create(id, "cup");
  const client::Client ann = Holder(kAnn);
  ASSERT_OK(here_.RevokeTokens(Text("game_id: 'closed' player_id: 'ann'")));
  EXPECT_EQ(Look(ann, "closed"), "BAD_CREDENTIALS");
  EXPECT_EQ(Look(Holder(kAnn), "closed"), "OK");
  EXPECT_THAT(ListedIds(ann, Text("player_id: 'ann' page_size: 1")),
              ElementsAre("open", "gone"));
  EXPECT_THAT(Watched(ann,
                      [&] {
                        ASSERT_OK(Play(here_, "closed", "ann", 0, 0));
                        ASSERT_OK(here_.DeleteGame(Text("game_id: 'closed'")));
                        ASSERT_OK(here_.DeleteGame(Text("game_id: 'gone'")));
                        ASSERT_OK(Play(ann, "open", "ann", 0, 0));
                      }),
              ElementsAre("gone deleted", "open 2"));
}

TEST_P(WideTokensTest, ARevocationForALabelEndsEveryKindOfTokenThere) {
  Create("in", "cup");
  Create("out", "other");
  const client::Client all = Holder(kAnn);
  const client::Client seat = Holder("game_id: 'in' player_id: 'ann'");
  const client::Client bob = Holder("label: 'cup' player_id: 'bob'");
  auto waiting = std::async([&] {
    return seat.GetState(
        Text("game_id: 'in' after_version: 1 wait { seconds: 60 }"));
  });
  const v1::RevokeTokensRequest revoke =
      Text("label: 'cup' player_id: 'ann' request_id: 'r'");
  EXPECT_EQ(Verdict(all.WatchGames(
                Text("player_id: 'ann' label: 'cup'"),
                [&](const auto& message) {
                  if (message.caught_up())
                    EXPECT_FALSE(here_.RevokeTokens(revoke).value().has_game());
                  return true;
                })),
            "BAD_CREDENTIALS");
  EXPECT_EQ(Verdict(waiting.get()), "BAD_CREDENTIALS");
  EXPECT_EQ(Verdict(Play(all, "in", "ann", 0, 0)), "BAD_CREDENTIALS");
  EXPECT_THAT(ListedIds(all, Text("player_id: 'ann'")), ElementsAre("out"));
  EXPECT_EQ(Look(bob, "in"), "OK");

  const client::Client later = Holder(kAnn);
  EXPECT_HAS(there_.RevokeTokens(revoke), "repeated: true");
  EXPECT_EQ(Verdict(there_.RevokeTokens(
                Text("label: 'cup' player_id: 'bob' request_id: 'r'"))),
            "REQUEST_ID_REUSED");
  EXPECT_EQ(Look(later, "in"), "OK");
}

TEST_P(WideTokensTest, ARevocationForAllGamesOutlastsARestartAndStopsNoBot) {
  Create("g", "", "ann", "bot { level: BOT_LEVEL_RANDOM }");
  const client::Client seat = Holder("game_id: 'g' player_id: 'ann'");
  for (int time = 0; time < 2; ++time) {
    const client::Client all = Holder(kAnn);
    EXPECT_EQ(
        Verdict(all.WatchGame(
            Text("game_id: 'g'"),
            [&](const auto&) { return here_.RevokeTokens(Text(kAnn)).ok(); })),
        "BAD_CREDENTIALS");
    EXPECT_EQ(Look(all, "none"), "BAD_CREDENTIALS");
  }
  ASSERT_OK(here_.RevokeTokens(Text("all_games: true spectators: true")));
  EXPECT_HAS(
      here_.Move(Text(
          "game_id: 'g' player_id: 'ann' row: 0 col: 0 wait_for_bots: true")),
      "game { version: 3 }");
  if (GetParam() == "memory") return;
  Server& used = other_ ? *other_ : server_;
  used.process().Stop();
  used.Start();
  EXPECT_TRUE(Eventually([&] { return Look(seat, "g") == "BAD_CREDENTIALS"; }));
}

TEST_P(WideTokensTest, ASpectatorsResultsSkipAClosedGameAndEndWithTheToken) {
  for (const char* id : {"closed", "open"}) {
    Create(id, "cup");
    ASSERT_OK(here_.EndGame(Text("game_id: '", id, "' draw: true")));
  }
  const client::Client page = Holder("label: 'cup' spectator: true");
  ASSERT_OK(here_.RevokeTokens(Text("game_id: 'closed' spectators: true")));
  const auto first = page.ListResults(Text("label: 'cup' page_size: 1"));
  EXPECT_THAT(IdsOf(first.value()), ElementsAre("open"));

  const client::Client brief =
      Holder("label: 'cup' spectator: true", /*seconds=*/1);
  auto watching = std::async([&] {
    return brief.WatchGames(Text("label: 'cup'"),
                            [](const auto&) { return true; });
  });
  EXPECT_THAT(
      Said(brief.ListResults(Text("label: 'cup' wait { seconds: 60 } cursor: '",
                                  first->next_cursor(), "'"))),
      HasSubstr("has expired"));
  EXPECT_THAT(Said(watching.get()), HasSubstr("has expired"));
}

TEST_P(WideTokensTest, BadInputNamesItsField) {
  for (const auto& [field, request] :
       std::vector<std::pair<std::string, std::string>>{
           {"ttl", kAnn},
           {"ttl", "label: 'cup' spectator: true ttl { seconds: 2592001 }"},
           {"all_games", "all_games: true spectator: true ttl { seconds: 1 }"},
           {"game_id", "label: 'cup' game_id: 'g' player_id: 'ann'"},
           {"label", "label: '\\n' player_id: 'ann' ttl { seconds: 1 }"}}) {
    EXPECT_THAT(Said(here_.GetSeatToken(Text(request))),
                HasSubstr("INVALID_FIELD: " + field + " "));
  }
}

TEST(TokenLimitsTest, APlayerCountsOnceAndSpectatorsLeaveRoom) {
  const Server server(
      {"--store=memory", "--max_calls_per_seat=1", "--max_watchers=2"});
  const client::Client backend = Connect(server.address());
  ASSERT_OK(
      backend.CreateGame(Text("game_id: 'g' label: 'cup' players: [{ "
                              "player_id: 'ann' }, { player_id: 'bob' }]")));
  // Opens a watch with a new token, and runs `then` while it is open.
  const auto watch = [&](
                         const std::string& fields,
                         const std::function<void()>& then = [] {}) {
    const auto token =
        backend.GetSeatToken(Text(fields, " ttl { seconds: 600 }"));
    return Said(Connect(server.address(),
                        {.credential = token->seat_token(), .retry = false})
                    .WatchGame(Text("game_id: 'g'"), [&](const auto&) {
                      then();
                      return false;
                    }));
  };
  const std::string visitor = "label: 'cup' spectator: true";
  EXPECT_EQ(watch(visitor,
                  [&] {
                    EXPECT_THAT(watch(visitor), HasSubstr("for spectators"));
                    EXPECT_EQ(
                        watch(kAnn,
                              [&] {
                                EXPECT_THAT(
                                    watch("game_id: 'g' player_id: 'ann'"),
                                    HasSubstr("--max_calls_per_seat"));
                              }),
                        "OK");
                  }),
            "OK");
}

}  // namespace
}  // namespace tictactoe::test
