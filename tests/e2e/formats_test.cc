// What a release stored, every later one opens. The fixtures never change: a
// new format adds its own.

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

constexpr std::string_view kFixtures = "tests/e2e/fixtures/";

std::string Fixture(std::string_view name) {
  return ReadFile(absl::StrCat(kFixtures, name));
}

void ExpectFormatOneIsWhole(const std::string& store) {
  const Server server({"--store=" + store});
  const client::Client client = Connect(server.address());
  EXPECT_HAS(client.ListGames({}), Fixture("format1.txtpb"));
  const std::string token(absl::StripAsciiWhitespace(Fixture("format1.token")));
  EXPECT_HAS(Connect(server.address(), {.credential = token})
                 .Move(Text("game_id: 'open' player_id: 'X' request_id: "
                            "'first' row: 1 col: 1")),
             "repeated: true");
  EXPECT_HAS(client.CreateGame(Text("request_id: 'derived'")),
             "repeated: true");
  EXPECT_HAS(client.GetMatch(Text("match_id: 'match'")),
             "match { scores: [{ wins: 1 }, {}] }");
  EXPECT_OK(Play(client, "open", "O", 0, 0));

  ASSERT_OK(client.EndGame(Text("game_id: 'open' abort: true")));
  const auto results = IdsOf(client.ListResults({}).value());
  EXPECT_THAT(results,
              testing::UnorderedElementsAreArray(IdsOf(
                  client.ListGames(Text("result_is_final: true")).value())));
  EXPECT_EQ(results.back(), "open");
}

void ExpectFormatThreeIsWhole(const std::string& store) {
  const Server server({"--store=" + store});
  const client::Client client = Connect(server.address());
  EXPECT_HAS(client.ListGames({}), Fixture("format3.txtpb"));
  // A revoked token, its successor, a spectator's, and a cursor after one
  // result.
  const std::vector<std::string> issued =
      absl::StrSplit(Fixture("format3.issued"), '\n');
  const auto holder = [&](int line) {
    return Connect(server.address(), {.credential = issued[line]});
  };
  EXPECT_EQ(Verdict(Play(holder(0), "ultimate", "O", 4, 4)), "BAD_CREDENTIALS");
  EXPECT_OK(Play(holder(1), "ultimate", "O", 4, 4));
  EXPECT_OK(holder(2).GetState(Text("game_id: 'ultimate'")));
  EXPECT_THAT(
      IdsOf(client.ListResults(Text("cursor: '", issued[3], "'")).value()),
      testing::ElementsAre("ruled", "match:1", "no-show", "expired", "undone",
                           "outage"));

  EXPECT_EQ(Verdict(Play(client, "renju", "X", 7, 7)), "FORBIDDEN_MOVE");
  ASSERT_OK(client.Resign(Text("game_id: 'match:2' player_id: 'O'")));
  EXPECT_HAS(client.GetState(Text("game_id: 'match:3'")),
             "game { last_move { row: 1 col: 1 } }");
  const auto quick = [&](const char* player) {
    return client.JoinOrCreateGame(
        Text("player_id: '", player, "' request_id: 'quick' label: 'lobby'"));
  };
  EXPECT_HAS(quick("bob"), "repeated: true");
  EXPECT_HAS(quick("di"),
             "game { players: [{ player_id: 'cy' }, { player_id: 'di' }] }");
}

std::string SqliteWith(std::string_view fixture) {
  const std::string path = TempPath("games.db");
  WriteFile(path, Fixture(fixture));
  return "sqlite:" + path;
}

std::string PostgresWith(std::string_view fixture) {
  const std::string url = NewStore("postgres");
  EXPECT_EQ(
      RunToEnd({"psql", "-Xq", "-v", "ON_ERROR_STOP=1", url}, Fixture(fixture))
          .err,
      "");
  return url;
}

TEST(FormatsTest, SqliteFormatOne) {
  ExpectFormatOneIsWhole(SqliteWith("format1.db"));
}

TEST(FormatsTest, PostgresFormatOne) {
  ExpectFormatOneIsWhole(PostgresWith("format1.sql"));
}

TEST(FormatsTest, SqliteFormatThree) {
  ExpectFormatThreeIsWhole(SqliteWith("format3.db"));
}

TEST(FormatsTest, PostgresFormatThree) {
  ExpectFormatThreeIsWhole(PostgresWith("format3.sql"));
}

}  // namespace
}  // namespace tictactoe::test
