#include "tests/e2e/on_each_store.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ListsTest : public OnEachStore {
 protected:
  // Two at a time.
  std::vector<std::string> All(std::string_view filters) {
    return ListedIds(there_, Text(filters, " page_size: 2"));
  }
};
INSTANTIATE_ON_EACH_STORE(ListsTest);

TEST_P(ListsTest, NewestFirstGoesBackThroughEveryStatus) {
  for (const std::string id : {"e", "a", "d", "b", "c"})
    ASSERT_OK(here_.CreateGame(
        Text("game_id: '", id, "' label: '", id < "c" ? "cup" : "", "'")));
  ASSERT_OK(here_.EndGame(Text("game_id: 'a' abort: true")));
  ASSERT_OK(here_.EndGame(Text("game_id: 'd' draw: true")));
  EXPECT_THAT(All("newest_first: true"), ElementsAre("c", "b", "d", "a", "e"));
  EXPECT_THAT(All("newest_first: true label: 'cup'"), ElementsAre("b", "a"));
  EXPECT_THAT(All("newest_first: true result_is_final: true"),
              ElementsAre("d", "a"));

  const std::string token =
      here_.ListGames(Text("page_size: 1"))->next_page_token();
  for (const char* other : {"newest_first: true", "next_player_id: 'X'"}) {
    EXPECT_EQ(
        Verdict(here_.ListGames(Text(other, " page_token: '", token, "'"))),
        "INVALID_FIELD");
  }
}

TEST_P(ListsTest, APlayersTurnsFollowTheMoves) {
  for (const char* id : {"a", "b", "c", "d"})
    ASSERT_OK(here_.CreateGame(Text("game_id: '", id, "'")));
  ASSERT_OK(here_.CreateGame(Text(
      "game_id: 'e' players: [{ player_id: 'X' }, { player_id: 'ann' }]")));
  ASSERT_OK(here_.CreateGame(
      Text("game_id: 'waits' players: [{ player_id: 'X' }, { open: true }]")));
  ASSERT_OK(PlayAll(here_, "a", "00"));
  ASSERT_OK(PlayAll(here_, "b", "00 10 01 11 02"));
  ASSERT_OK(PlayAll(here_, "d", "00 11"));
  EXPECT_THAT(All("next_player_id: 'X'"), ElementsAre("c", "d", "e"));
  EXPECT_THAT(All("next_player_id: 'O'"), ElementsAre("a"));
  EXPECT_THAT(All("next_player_id: 'X' player_id: 'O' newest_first: true"),
              ElementsAre("d", "c"));
  EXPECT_THAT(All("next_player_id: 'X' status: GAME_STATUS_WAITING"),
              IsEmpty());
  EXPECT_EQ(Verdict(here_.ListGames(Text("next_player_id: '\\n'"))),
            "INVALID_FIELD");
}

}  // namespace
}  // namespace tictactoe::test
