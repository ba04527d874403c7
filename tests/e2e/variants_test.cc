#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/e2e/on_each_store.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class VariantsTest : public OnEachStore {
 protected:
  // So that what follows is read from the store.
  void Restart() {
    if (GetParam() == "memory") return;
    server_.process().Stop();
    server_.Start();
  }
};
INSTANTIATE_ON_EACH_STORE(VariantsTest);

TEST_P(VariantsTest, InMisereTheLineLoses) {
  ASSERT_OK(
      here_.CreateGame(Text("game_id: 'g' rules { variant: VARIANT_MISERE }")));
  ASSERT_OK(PlayAll(here_, "g", "00 10 01 11"));
  Restart();
  const v1::MoveRequest move =
      Text("game_id: 'g' player_id: 'X' row: 0 col: 2 request_id: 'r'");
  EXPECT_HAS(there_.Move(move), R"(result: MOVE_RESULT_LOSS game {
      status: GAME_STATUS_WIN winner_id: "O" end_reason: END_REASON_LINE
      rules { variant: VARIANT_MISERE } winning_line: [{ col: 0 }, { col: 1 }, { col: 2 }] })");
  EXPECT_HAS(there_.Undo(Text("game_id: 'g' player_id: 'X'")),
             "game { next_player_id: 'X' }");
  EXPECT_HAS(here_.Move(move), "repeated: true result: MOVE_RESULT_LOSS");
}

TEST_P(VariantsTest, RenjuRefusesAFoulByName) {
  EXPECT_HAS(
      here_.CreateGame(Text("game_id: 'g' rules { variant: VARIANT_RENJU }")),
      "game { rules { rows: 15 cols: 15 win_length: 5 } }");
  ASSERT_OK(PlayAll(here_, "g", "75 00 76 02 57 04 67 06"));
  Restart();
  EXPECT_EQ(Said(Play(there_, "g", "X", 7, 7)),
            "FORBIDDEN_MOVE: X may not make two open threes");
  EXPECT_EQ(there_.GetState(Text("game_id: 'g' include_legal_moves: true"))
                ->legal_moves_size(),
            225 - 8 - 1);
}

TEST_P(VariantsTest, UltimateNamesTheRightSmallBoard) {
  ASSERT_OK(here_.CreateGame(
      Text("game_id: 'g' rules { variant: VARIANT_ULTIMATE }")));
  ASSERT_OK(PlayAll(here_, "g", "01 03 02"));
  Restart();
  EXPECT_THAT(Said(Play(there_, "g", "O", 4, 4)),
              AllOf(StartsWith("WRONG_BOARD"), HasSubstr("top right")));
  EXPECT_HAS(PlayAll(there_, "g", "06 00"),
             "game { small_boards: ['X..', '...', '...'] }");
}

TEST(VariantRequestsTest, RulesThatContradictAVariantAreRefused) {
  const Server server;
  const client::Client client = Connect(server.address());
  for (const auto& [fields, words] :
       std::vector<std::pair<std::string, std::string>>{
           {"rules { variant: VARIANT_RENJU rows: 19 }",
            "rules.rows must be 15 in renju, not 19"},
           {"rules { variant: VARIANT_RENJU exact_length: true }",
            "rules.exact_length must be false"},
           {"rules { variant: VARIANT_ULTIMATE gravity: true }",
            "rules.gravity must be false"},
           {"rules { variant: VARIANT_ULTIMATE preset: PRESET_GOMOKU }",
            "rules.rows must be 9"},
           {"rules { variant: 9 }", "rules.variant must be a known"},
           {"rules { variant: VARIANT_MISERE } players: [{ open: true }, { "
            "open: true }, { open: true }]",
            "players must be 2 in misere"}}) {
    EXPECT_THAT(Said(client.CreateGame(Text(fields))),
                StartsWith("INVALID_FIELD: " + words));
  }
}

TEST(VariantRequestsTest, QuickMatchKeepsVariantsApart) {
  const Server server;
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.JoinOrCreateGame(
      Text("player_id: 'ann' request_id: 'r' label: 'l'")));
  EXPECT_HAS(
      client.JoinOrCreateGame(Text("player_id: 'bob' request_id: 'r' label: "
                                   "'l' rules { variant: VARIANT_MISERE }")),
      "game { status: GAME_STATUS_WAITING }");
}

TEST(VariantRequestsTest, BotsPlayAMatchOfEachAndAnalyzeKnowsMisere) {
  const Server server;
  const client::Client client = Connect(server.address());
  for (const char* variant : {"MISERE", "RENJU", "ULTIMATE"}) {
    ASSERT_OK(client.CreateMatch(
        Text("match_id: '", variant, "' rounds: 3 rules { variant: VARIANT_",
             variant,
             "} players: [{ bot { level: BOT_LEVEL_EASY } }, { bot { level: "
             "BOT_LEVEL_RANDOM } }]")));
    EXPECT_HAS(FinalGame(client, absl::StrCat(variant, ":1")),
               absl::StrCat("rules { variant: VARIANT_", variant, "}"));
  }
  EXPECT_HAS(
      client.Analyze(Text("rules { variant: VARIANT_MISERE }")),
      "evaluation { cell { row: 1 col: 1 } outcome: OUTCOME_DRAW plies: 9 }");
}

}  // namespace
}  // namespace tictactoe::test
