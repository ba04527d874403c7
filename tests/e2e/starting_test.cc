// Games that start from a set position, or carry the caller's own data.

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class StartingTest : public testing::Test {
 protected:
  void Restart() {
    server_.process().Stop();
    server_.Start();
  }

  Server server_{{"--store=" + NewStore("sqlite")}};
  const client::Client client_ = Connect(server_.address());
};

TEST_F(StartingTest, APuzzleAgainstABotCannotBeUndoneToTheEmptyBoard) {
  ASSERT_OK(client_.CreateGame(Text(R"(game_id: "g"
      players: [{ player_id: "ann" }, { bot { level: BOT_LEVEL_EASY } }]
      initial_moves: [{ row: 0 col: 0 }, { row: 1 col: 1 }]
      metadata { key: "puzzle" value: "line\nbreak" })")));
  Restart();
  EXPECT_HAS(
      client_.GetState(Text("game_id: 'g' include_moves: true")),
      R"(game { version: 1 move_count: 2 initial_move_count: 2 next_player_id: "ann"
                       metadata { key: "puzzle" value: "line\nbreak" } }
                moves: [{ player_id: "ann" }, { player_id: "bot2" }])");
  const v1::UndoRequest undo = Text("game_id: 'g' player_id: 'ann'");
  EXPECT_EQ(Verdict(client_.Undo(undo)), "UNDO_NOT_ALLOWED");
  const auto batch = client_.BatchMove(
      Text("moves { game_id: 'g' player_id: 'ann' row: 0 col: 1 }"));
  EXPECT_THAT(batch.value().results(0).move().game().metadata(),
              testing::IsEmpty());
  EXPECT_HAS(client_.Undo(undo), "game { move_count: 2 }");
  EXPECT_EQ(Verdict(client_.Undo(undo)), "UNDO_NOT_ALLOWED");
}

TEST_F(StartingTest, InitialMovesEarnNoIncrement) {
  EXPECT_HAS(
      client_.CreateGame(
          Text(R"(rules { preset: PRESET_CONNECT_FOUR } initial_moves { col: 3 }
      clock { total { seconds: 60 } increment { seconds: 5 } })")),
      R"(game { last_move { row: 5 col: 3 } next_player_id: "O"
                       players: [{ time_left { seconds: 60 } }, { time_left { seconds: 60 } }] })");
}

TEST_F(StartingTest, EveryPlayerGetsEverySideOfEachOpening) {
  const std::string match =
      "match_id: 'm' request_id: 'r' rounds: 9 metadata { key: 'k' value: 'v' "
      "} ";
  const std::string openings =
      "openings: [{ moves { row: 0 col: 1 } }, { moves { row: 0 col: 2 } }]";
  ASSERT_OK(client_.CreateMatch(Text(match, openings)));
  Restart();
  EXPECT_HAS(client_.CreateMatch(Text(match, openings)), "repeated: true");
  EXPECT_EQ(Verdict(client_.CreateMatch(
                Text(match, "openings { moves { row: 0 col: 1 } }"))),
            "REQUEST_ID_REUSED");
  for (int round = 1; const int col : {1, 1, 2, 2, 1}) {
    const char* const first = round % 2 == 1 ? "X" : "O";
    EXPECT_HAS(client_.Resign(
                   Text("game_id: 'm:", round++, "' player_id: '", first, "'")),
               absl::StrCat("game { last_move { player_id: '", first, "' col: ",
                            col, " } metadata { key: 'k' value: 'v' } }"));
  }
}

TEST_F(StartingTest, BadInputNamesItsFieldAndCreatesNothing) {
  std::string entries;
  for (int key = 0; key < 17; ++key)
    absl::StrAppend(&entries, "metadata { key: '", key, "' } ");
  for (const auto& [fields, words] :
       std::vector<std::pair<std::string, std::string>>{
           {"initial_moves: [{ row: 0 col: 0 }, { row: 0 col: 0 }]",
            "initial_moves[1] must be a legal move (CELL_OCCUPIED"},
           {"initial_moves { row: 3 col: 0 }",
            "initial_moves[0] must be a legal move (OUT_OF_BOUNDS"},
           {"initial_moves { col: 0 }", "initial_moves[0].row is required"},
           {"rules { win_length: 1 } initial_moves { row: 0 col: 0 }",
            "initial_moves[0] must not end"},
           {entries, "metadata must"},
           {"metadata { key: 'k' value: '" + std::string(2048, 'v') + "' }",
            "metadata must"}}) {
    EXPECT_THAT(Said(client_.CreateGame(Text(fields))),
                HasSubstr("INVALID_FIELD: " + words));
  }
  v1::CreateMatchRequest match =
      Text("rounds: 1 openings: [{}, { moves { row: 9 col: 9 } }]");
  EXPECT_THAT(Said(client_.CreateMatch(match)),
              HasSubstr("INVALID_FIELD: openings[1].moves[0] must"));
  while (match.openings_size() <= 1000) match.add_openings();
  EXPECT_THAT(Said(client_.CreateMatch(match)),
              HasSubstr("INVALID_FIELD: openings must"));
  EXPECT_EQ(client_.ListGames({})->games_size(), 0);
}

}  // namespace
}  // namespace tictactoe::test
