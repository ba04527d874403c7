#include <future>
#include <set>

#include "tests/e2e/on_each_store.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

absl::StatusOr<v1::JoinOrCreateGameResponse> Ask(const client::Client& client,
                                                 std::string_view player_id,
                                                 std::string_view more = "") {
  return client.JoinOrCreateGame(
      Text("label: 'quick' player_id: '", player_id, "' ", more));
}

std::string GameOf(const client::Client& client, std::string_view player_id,
                   std::string_view more = "") {
  return Ask(client, player_id, more).value().game().game_id();
}

class QuickMatchTest : public OnEachStore {};
INSTANTIATE_ON_EACH_STORE(QuickMatchTest);

TEST_P(QuickMatchTest, ACrowdIsPairedOffThoughEveryRequestComesTwice) {
  constexpr int kPlayers = 61;
  std::vector<std::future<std::string>> games;
  games.reserve(size_t{2} * kPlayers);
  for (int call = 0; call < 2 * kPlayers; ++call) {
    games.push_back(std::async(std::launch::async, [&, call] {
      return GameOf(call % 2 == 0 ? here_ : there_, absl::StrCat("p", call / 2),
                    "request_id: 'r'");
    }));
  }
  std::set<std::string> distinct;
  for (int call = 0; call < 2 * kPlayers; call += 2) {
    const std::string game_id = games[call].get();
    EXPECT_EQ(games[call + 1].get(), game_id);
    distinct.insert(game_id);
  }
  EXPECT_EQ(distinct.size(), 31);
  EXPECT_EQ(
      here_.ListGames(Text("status: GAME_STATUS_IN_PROGRESS"))->games_size(),
      30);
  EXPECT_EQ(here_.ListGames({})->games_size(), 31);
}

TEST_P(QuickMatchTest, OnlyTheSameLabelAndSettingsMeet) {
  ASSERT_OK(here_.CreateGame(
      Text("label: 'quick' players: [{ player_id: 'host' }, { open: true }]")));
  const std::string game_id = GameOf(here_, "ann");
  for (const char* other :
       {"seats: 3", "random_seats: true", "rules { rows: 4 }",
        "clock { total { seconds: 60 } }", "join_timeout { seconds: 600 }"})
    EXPECT_HAS(Ask(there_, "bob", other),
               "game { version: 1 status: GAME_STATUS_WAITING }");
  EXPECT_HAS(there_.JoinOrCreateGame(Text("label: 'slow' player_id: 'bob'")),
             "game { version: 1 }");
  EXPECT_EQ(Said(Ask(there_, "ann")),
            "ALREADY_SEATED: ann has a seat in game " + game_id + " already");
  EXPECT_EQ(GameOf(there_, "bob", "rules { preset: PRESET_TIC_TAC_TOE }"),
            game_id);
  EXPECT_NE(GameOf(here_, "ann"), game_id);
}

// A fair shuffle misses one of the six orders once in 10^8 runs.
TEST_P(QuickMatchTest, RandomSeatsGiveEveryOrderAndKeepRetriesAndEventsRight) {
  std::set<std::string> orders;
  for (int game = 0; game < 120 && orders.size() < 6; ++game) {
    const std::string more =
        absl::StrCat("seats: 3 random_seats: true request_id: 'r", game, "'");
    const std::string game_id = GameOf(here_, "a", more);
    ASSERT_EQ(GameOf(there_, "b", more), game_id);
    const v1::Game full = Ask(here_, "c", more).value().game();
    orders.insert(full.players(0).player_id() + full.players(1).player_id() +
                  full.players(2).player_id());
    EXPECT_OK(Play(there_, game_id, full.players(0).player_id(), 0, 0));
    for (const char* player_id : {"a", "b", "c"})
      EXPECT_HAS(Ask(there_, player_id, more),
                 "repeated: true game { game_id: '" + game_id + "' }");
    EXPECT_OK(there_.WatchGame(
        Text("game_id: '", game_id, "' after_version: 2"),
        [](const auto& message) {
          EXPECT_HAS(message, "event { player_id: 'c' joined {} }");
          return false;
        }));
  }
  EXPECT_THAT(orders,
              testing::ElementsAre("abc", "acb", "bac", "bca", "cab", "cba"));
}

TEST_P(QuickMatchTest, ARetryGetsItsGameHoweverFarThatHasGone) {
  const std::string game_id = GameOf(here_, "ann", "request_id: 'a'");
  const std::string game = "game_id: '" + game_id + "' ";
  ASSERT_OK(here_.LeaveGame(Text(game, "player_id: 'ann'")));
  ASSERT_EQ(GameOf(there_, "bob", "request_id: 'b'"), game_id);
  ASSERT_OK(here_.JoinGame(Text(game, "player_id: 'cy'")));
  ASSERT_OK(here_.Resign(Text(game, "player_id: 'cy'")));
  const std::string next = GameOf(here_, "di");
  EXPECT_HAS(Ask(there_, "ann", "request_id: 'a'"),
             "repeated: true game { " + game + "}");
  EXPECT_HAS(Ask(here_, "bob", "request_id: 'b'"),
             "repeated: true game { winner_id: 'bob' }");
  EXPECT_EQ(Verdict(Ask(here_, "bob", "request_id: 'b' seats: 3")),
            "REQUEST_ID_REUSED");
  ASSERT_OK(here_.DeleteGame(Text(game)));
  EXPECT_EQ(Verdict(Ask(there_, "bob", "request_id: 'b'")), "GAME_NOT_FOUND");
  EXPECT_EQ(GameOf(there_, "bob"), next);
}

TEST_P(QuickMatchTest, AGameThatHasExpiredOrGoneMakesWayForAnother) {
  constexpr char kBriefly[] = "join_timeout { nanos: 1000 }";
  EXPECT_NE(GameOf(here_, "ann", kBriefly), GameOf(there_, "ann", kBriefly));
  ASSERT_OK(there_.DeleteGame(Text("game_id: '", GameOf(here_, "ann"), "'")));
  EXPECT_HAS(Ask(here_, "ann"), "game { version: 1 }");
}

TEST_P(QuickMatchTest, BadInputNamesItsField) {
  EXPECT_THAT(Said(Ask(here_, "")), HasSubstr("INVALID_FIELD: player_id"));
  EXPECT_THAT(Said(Ask(here_, "ann", "seats: 9")),
              HasSubstr("INVALID_FIELD: seats"));
  EXPECT_THAT(Said(here_.JoinOrCreateGame(Text("player_id: 'ann'"))),
              HasSubstr("INVALID_FIELD: label"));
  EXPECT_THAT(
      RunToEnd({"grpcurl", "-plaintext", "-d",
                R"({"player_id":"ann","label":"quick"})", server_.address(),
                "tictactoe.v1.GameService/JoinOrCreateGame"})
          .err,
      HasSubstr("INVALID_FIELD: request_id"));
  EXPECT_EQ(here_.ListGames({})->games_size(), 0);
}

TEST(DamagedQuickMatchTest, AClaimWithoutItsGameIsAnErrorAndNoEndlessLoop) {
  Postgres postgres;
  const Server server({"--store=" + postgres.Url(), "--max_loaded_games=0"});
  const client::Client client = Connect(server.address(), {.retry = false});
  ASSERT_OK(Ask(client, "ann"));
  postgres.Query("DELETE FROM tictactoe.games");
  EXPECT_EQ(Verdict(Ask(client, "bob")), "STORE_UNAVAILABLE");
}

TEST(CopiedQuickMatchTest, KeepsItsRetriesAndItsWaitingGame) {
  const std::string from = "--store=" + NewStore("sqlite");
  const std::string to = NewStore("postgres");
  std::optional<Server> server(Arguments{from});
  client::Client client = Connect(server->address());
  const std::string full = GameOf(client, "ann", "request_id: 'r'");
  ASSERT_EQ(GameOf(client, "bob", "request_id: 'r'"), full);
  const std::string waiting = GameOf(client, "cy");
  server.reset();
  ASSERT_EQ(RunToEnd({kServerBinary, "copy", from, "--to=" + to}).code, 0);
  server.emplace(Arguments{"--store=" + to});
  client = Connect(server->address());
  for (const char* player_id : {"ann", "bob"})
    EXPECT_EQ(GameOf(client, player_id, "request_id: 'r'"), full);
  EXPECT_EQ(GameOf(client, "di"), waiting);
}

}  // namespace
}  // namespace tictactoe::test
