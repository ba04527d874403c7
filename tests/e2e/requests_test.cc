// What requests may say, and how they are refused.

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class RequestsTest : public testing::Test {
 protected:
  template <typename Result>
  static std::string InvalidField(const Result& result) {
    const absl::Status status = StatusOf(result);
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
    EXPECT_EQ(client::ReasonOf(status), v1::REASON_INVALID_FIELD);
    return client::FactOf(status, "field").value_or("");
  }

  Server server_;
  client::Client client_ = Connect(server_.address());
};

TEST_F(RequestsTest, RulesAreResolved) {
  for (const auto& [given, resolved] :
       std::vector<std::pair<std::string, std::string>>{
           {"rows: 5", "rows: 5 cols: 5 win_length: 5"},
           {"rows: 4 cols: 9", "win_length: 4"},
           {"preset: PRESET_CONNECT_FOUR",
            "rows: 6 cols: 7 win_length: 4 gravity: true"},
           {"preset: PRESET_CONNECT_FOUR cols: 8 gravity: false",
            "rows: 8 cols: 8 win_length: 4 gravity: false"},
           {"preset: PRESET_GOMOKU exact_length: true",
            "rows: 15 win_length: 5 exact_length: true"}}) {
    EXPECT_HAS(client_.CreateGame(Text("rules {", given, "}")),
               "game { rules {" + resolved + "} }");
  }
}

TEST_F(RequestsTest, BadSettingsNameTheirField) {
  for (const auto& [request, field] :
       std::vector<std::pair<std::string, std::string>>{
           {"game_id: 'a b'", "game_id"},
           {"game_id: 'm:1'", "game_id"},
           {"game_id: '" + std::string(129, 'a') + "'", "game_id"},
           {"label: 'a\\nb'", "label"},
           {"request_id: '\\302\\233'", "request_id"},
           {"rules { rows: 101 }", "rules.rows"},
           {"rules { cols: -1 }", "rules.cols"},
           {"rules { win_length: 4 }", "rules.win_length"},
           {"rules { preset: 9 }", "rules.preset"},
           {"players { player_id: 'a' }", "players"},
           {"players: [{ player_id: 'a' }, { player_id: 'a' }]",
            "players[1].player_id"},
           {"players: [{}, {}]", "players[0].player_id"},
           {"players: [{ player_id: 'a' open: true }, { open: true }]",
            "players[0].open"},
           {"players: [{ bot {} }, { open: true }]", "players[0].bot.level"},
           {"players: [{ open: true }, { open: true }, { bot { level: 2 } }]",
            "players[2].bot.level"},
           {"clock { total { seconds: -1 } }", "clock.total"},
           {"clock { total { seconds: 1 } } undo_policy: "
            "UNDO_POLICY_LAST_MOVER",
            "undo_policy"}}) {
    EXPECT_EQ(InvalidField(client_.CreateGame(Text(request))), field)
        << request;
  }
  EXPECT_EQ(InvalidField(client_.CreateMatch(Text("rounds: 1001"))), "rounds");
  EXPECT_EQ(InvalidField(
                client_.CreateMatch(Text("rounds: 1 players { open: true }"))),
            "players[0].open");
  EXPECT_EQ(InvalidField(client_.BatchMove({})), "moves");
}

TEST_F(RequestsTest, AMissingCoordinateIsNeverZero) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  EXPECT_EQ(
      InvalidField(client_.Move(Text("game_id: 'g' player_id: 'X' row: 0"))),
      "col");
  EXPECT_EQ(
      InvalidField(client_.Move(Text("game_id: 'g' player_id: 'X' col: 0"))),
      "row");
}

TEST_F(RequestsTest, UnderGravityTheColumnIsEnough) {
  ASSERT_OK(client_.CreateGame(
      Text("game_id: 'g' rules { rows: 2 cols: 3 gravity: true }")));
  EXPECT_EQ(Said(Play(client_, "g", "X", 0, 1)),
            "CELL_UNSUPPORTED: a mark in column 1 lands in row 1");
  EXPECT_HAS(client_.Move(Text("game_id: 'g' player_id: 'X' col: 1")),
             "game { last_move { row: 1 } }");
  ASSERT_OK(Play(client_, "g", "O", 0, 1));
  EXPECT_EQ(Verdict(client_.Move(Text("game_id: 'g' player_id: 'X' col: 1"))),
            "COLUMN_FULL");
  EXPECT_EQ(Verdict(client_.Move(
                Text("game_id: 'g' player_id: 'X' col: -2147483648"))),
            "OUT_OF_BOUNDS");
}

TEST_F(RequestsTest, ARefusalHasACodeAReasonAndTheVersion) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  const absl::Status status = Play(client_, "g", "Z", 0, 0).status();
  EXPECT_TRUE(absl::IsPermissionDenied(status));
  EXPECT_EQ(status.message(),
            "NOT_A_PLAYER: Z has no seat; the players are X, O");
  EXPECT_EQ(client::ReasonOf(status), v1::REASON_NOT_A_PLAYER);
  EXPECT_EQ(client::FactOf(status, "version"), "1");
}

TEST_F(RequestsTest, ARequestIsAtMostAMebibyte) {
  const absl::Status status =
      client_.CreateGame(Text("label: '", std::string(1 << 20, 'a'), "'"))
          .status();
  EXPECT_TRUE(absl::IsResourceExhausted(status)) << status;
}

TEST_F(RequestsTest, ADeadlineThatIsSpentIsExceeded) {
  EXPECT_TRUE(absl::IsDeadlineExceeded(
      Connect(server_.address(), {.deadline = -absl::Seconds(1)})
          .ListGames({})
          .status()));
}

TEST_F(RequestsTest, AnalyzeEstimatesWhatItCannotProve) {
  EXPECT_HAS(client_.Analyze(Text("time_limit { seconds: 30 }")),
             "evaluation { estimate: 0.5 }");
  const auto analysis = client_.Analyze(Text(
      "rules { variant: VARIANT_ULTIMATE } time_limit { nanos: 50000000 }"));
  ASSERT_OK(analysis);
  EXPECT_EQ(analysis->evaluation().outcome(), v1::OUTCOME_UNKNOWN);
  EXPECT_NEAR(analysis->evaluation().estimate(), 0.5, 0.3);
}

TEST_F(RequestsTest, AnalyzeProvesEachMove) {
  EXPECT_HAS(client_.Analyze(Text("time_limit { seconds: 30 }")),
             "evaluation { outcome: OUTCOME_DRAW plies: 9 }");
  EXPECT_HAS(client_.Analyze(Text("each_move: true time_limit { seconds: 30 } "
                                  "rules { rows: 1 cols: 4 win_length: 2 }")),
             R"(evaluation { outcome: OUTCOME_WIN plies: 3 } move_evaluations: [
                { cell { row: 0 col: 0 } outcome: OUTCOME_DRAW plies: 4 }, { outcome: OUTCOME_WIN },
                { outcome: OUTCOME_WIN }, { outcome: OUTCOME_DRAW }])");
  EXPECT_HAS(
      client_.Analyze(Text(
          "rules { preset: PRESET_GOMOKU } time_limit { nanos: 20000000 }")),
      "evaluation { outcome: OUTCOME_UNKNOWN cell {} }");
  const absl::Status twice =
      client_.Analyze(Text("moves: [{ row: 0 col: 0 }, { row: 0 col: 0 }]"))
          .status();
  EXPECT_THAT(Said(twice),
              HasSubstr("CELL_OCCUPIED: cell 0,0 holds X, at moves[1]"));
  EXPECT_EQ(client::ReasonOf(twice), v1::REASON_CELL_OCCUPIED);
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  ASSERT_OK(PlayAll(client_, "g", "00 10 01 11"));
  EXPECT_HAS(client_.Analyze(Text("game_id: 'g' time_limit { seconds: 30 }")),
             "evaluation { cell { row: 0 col: 2 } plies: 1 }");
  ASSERT_OK(PlayAll(client_, "g", "02"));
  EXPECT_EQ(Verdict(client_.Analyze(Text("game_id: 'g'"))), "GAME_OVER");
}

}  // namespace
}  // namespace tictactoe::test
