// What a release stored, every later one opens. The fixtures never change: a
// new format adds its own.

#include "absl/strings/ascii.h"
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

TEST(FormatsTest, SqliteFormatOne) {
  const std::string path = TempPath("games.db");
  WriteFile(path, Fixture("format1.db"));
  ExpectFormatOneIsWhole("sqlite:" + path);
}

TEST(FormatsTest, PostgresFormatOne) {
  const std::string url = NewStore("postgres");
  ASSERT_EQ(RunToEnd({"psql", "-Xq", "-v", "ON_ERROR_STOP=1", url},
                     Fixture("format1.sql"))
                .err,
            "");
  ExpectFormatOneIsWhole(url);
}

}  // namespace
}  // namespace tictactoe::test
