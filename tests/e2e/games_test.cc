// The API through the real binary, on every store.

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GamesTest : public testing::TestWithParam<std::string> {
 protected:
  absl::StatusOr<v1::CreateGameResponse> Create(std::string_view fields = "") {
    return client_.CreateGame(Text("game_id: 'g' ", fields));
  }
  absl::StatusOr<v1::GetStateResponse> State(std::string_view fields = "") {
    return client_.GetState(Text("game_id: 'g' ", fields));
  }
  std::vector<std::string> List(std::string_view filters) {
    return ListedIds(client_, Text(filters));
  }

  Server server_{{"--store=" + NewStore(GetParam()), "--bot_think_time=100ms"}};
  client::Client client_ = Connect(server_.address());
};

TEST_P(GamesTest, AGameIsPlayedWonUndoneAndReadBack) {
  EXPECT_HAS(
      Create(),
      R"(game { version: 1 next_player_id: "X" board: ["...", "...", "..."]
      rules { rows: 3 cols: 3 win_length: 3 gravity: false } undo_policy: UNDO_POLICY_LAST_MOVER
      players: [{ player_id: "X" mark: "X" }, { player_id: "O" mark: "O" }] })");
  const auto won = PlayAll(client_, "g", "00 01 11 02 22");
  EXPECT_HAS(
      won,
      R"(result: MOVE_RESULT_WIN game { status: GAME_STATUS_WIN winner_id: "X"
      end_reason: END_REASON_LINE version: 6 last_move { player_id: "X" row: 2 col: 2 }
      winning_line: [{ row: 0 col: 0 }, { row: 1 col: 1 }, { row: 2 col: 2 }] })");
  EXPECT_EQ(won->game().next_player_id(), "");
  EXPECT_FALSE(won->game().result_is_final());
  EXPECT_EQ(won->game().deadline().seconds(),
            won->game().update_time().seconds() + 60);
  EXPECT_HAS(
      client_.Undo(Text("game_id: 'g' player_id: 'X'")),
      R"(game { status: GAME_STATUS_IN_PROGRESS version: 7 board: ["XOO", ".X.", "..."] })");
  EXPECT_HAS(State("at_version: 6"), "game { status: GAME_STATUS_WIN }");
  EXPECT_HAS(State("at_version: 2 include_moves: true"),
             "moves { player_id: 'X' row: 0 col: 0 }");
  EXPECT_HAS(State("include_legal_moves: true"),
             "legal_moves: [{ row: 1 col: 0 }, { row: 1 col: 2 }, { col: 0 }, "
             "{ col: 1 }, { col: 2 }]");
  EXPECT_EQ(Verdict(State("at_version: 8")), "VERSION_NOT_REACHED");
}

TEST_P(GamesTest, RetriesKeepTheirFirstResultAndSurviveAKill) {
  const v1::CreateGameRequest create = Text("request_id: 'c'");
  const std::string id = client_.CreateGame(create)->game().game_id();
  const v1::MoveRequest first =
      Text("game_id: '", id, "' player_id: 'X' request_id: 'm' row: 0 col: 0");
  EXPECT_FALSE(client_.Move(first)->repeated());
  ASSERT_OK(PlayAll(client_, id, "01 11 02 22"));
  if (GetParam() != "memory") {
    server_.process().Stop(SIGKILL);
    server_.Start();
  }
  EXPECT_HAS(client_.CreateGame(create), "repeated: true game { version: 6 }");
  EXPECT_HAS(
      client_.Move(first),
      "repeated: true result: MOVE_RESULT_SUCCESS game { winner_id: 'X' }");
}

TEST_P(GamesTest, ListsFilterAndPage) {
  for (int i = 0; i < 7; ++i) {
    ASSERT_OK(client_.CreateGame(Text(
        "game_id: 'g", i, "' label: '", i % 2 == 0 ? "even" : "",
        "' players { player_id: 'p", i % 3, "' } players { open: true }")));
  }
  ASSERT_OK(client_.JoinGame(Text("game_id: 'g4' player_id: 'p0'")));
  ASSERT_OK(client_.Resign(Text("game_id: 'g4' player_id: 'p0'")));
  EXPECT_EQ(List("page_size: 2").size(), 7);
  EXPECT_THAT(List("page_size: 1 player_id: 'p0' label: 'even'"),
              ElementsAre("g0", "g4", "g6"));
  EXPECT_THAT(List("status: GAME_STATUS_WIN result_is_final: true"),
              ElementsAre("g4"));
  EXPECT_THAT(List("player_id: 'p1' result_is_final: false"),
              ElementsAre("g1"));
  const std::string token =
      client_.ListGames(Text("page_size: 1"))->next_page_token();
  EXPECT_THAT(
      Said(client_.ListGames(Text("label: 'even' page_token: '", token, "'"))),
      HasSubstr("INVALID_FIELD: page_token"));
}

TEST_P(GamesTest, ADeletionEndsWatchesAndFreesTheId) {
  const std::string uid = Create()->game().uid();
  const absl::Status ended =
      client_.WatchGame(Text("game_id: 'g'"), [&](const auto& opening) {
        EXPECT_FALSE(opening.has_event());
        return client_.DeleteGame(Text("game_id: 'g'")).ok();
      });
  EXPECT_EQ(Verdict(ended), "GAME_NOT_FOUND");
  EXPECT_EQ(Verdict(client_.DeleteGame(Text("game_id: 'g'"))),
            "GAME_NOT_FOUND");
  EXPECT_NE(Create()->game().uid(), uid);
}

TEST_P(GamesTest, AWatchReplaysEveryKindOfEvent) {
  ASSERT_OK(Create(
      "players: [{ player_id: 'a' }, { open: true }, { player_id: 'c' }] "
      "undo_policy: UNDO_POLICY_CONSENT undo_window { nanos: 1000 } rules { "
      "rows: 1 cols: 2 }"));
  ASSERT_OK(client_.JoinGame(Text("game_id: 'g' player_id: 'b'")));
  ASSERT_OK(client_.Resign(Text("game_id: 'g' player_id: 'c'")));
  EXPECT_HAS(client_.OfferDraw(Text("game_id: 'g' player_id: 'a'")),
             "game { offer { kind: OFFER_KIND_DRAW player_id: 'a' version: 4 "
             "awaited_player_ids: 'b' } }");
  ASSERT_OK(client_.AnswerOffer(
      Text("game_id: 'g' player_id: 'b' offer_version: 4")));
  ASSERT_OK(Play(client_, "g", "a", 0, 1));
  const std::vector<std::string> expected = {
      "version: 1 created {}",         "player_id: 'b' joined {}",
      "player_id: 'c' resigned {}",    "offered { kind: OFFER_KIND_DRAW }",
      "answered { offer_version: 4 }", "moved { row: 0 col: 1 }",
      "version: 7 finalized {}"};
  size_t seen = 0;
  EXPECT_OK(client_.WatchGame(
      Text("game_id: 'g' after_version: 0"), [&](const auto& message) {
        EXPECT_HAS(message.event(), expected.at(seen++));
        return true;
      }));
  EXPECT_EQ(seen, expected.size());
  EXPECT_OK(client_.WatchGame(Text("game_id: 'g' after_version: 7"),
                              [](const auto&) { return ADD_FAILURE(), true; }));
}

TEST_P(GamesTest, AClockEndsAnAbandonedGame) {
  EXPECT_HAS(Create("clock { total { nanos: 50000000 } }"),
             "game { undo_policy: UNDO_POLICY_DISABLED players: [{ time_left { "
             "nanos: 50000000 } }, {}] }");
  EXPECT_HAS(FinalGame(client_, "g"),
             "winner_id: 'O' end_reason: END_REASON_TIMEOUT players: [{ out: "
             "true }, {}]");
}

TEST_P(GamesTest, ABotRepliesWithinTheMoveAndKeepsItsSeed) {
  const auto created = Create(
      "players: [{ player_id: 'ann' }, { bot { level: BOT_LEVEL_BEST seed: 7 } "
      "}]");
  EXPECT_FALSE(created->game().players(1).bot().has_seed());
  EXPECT_HAS(
      client_.Move(Text(
          "game_id: 'g' player_id: 'ann' row: 0 col: 0 wait_for_bots: true")),
      R"(result: MOVE_RESULT_SUCCESS game { next_player_id: "ann" board: ["X..", ".O.", "..."] })");
}

TEST_P(GamesTest, BotsPlayAMatchToItsEnd) {
  const v1::CreateMatchRequest request = Text(
      "match_id: 'm' request_id: 'r' rounds: 3 "
      "players: [{ bot { level: BOT_LEVEL_BEST } }, { bot { level: "
      "BOT_LEVEL_BEST } }]");
  EXPECT_HAS(client_.CreateMatch(request), "match { current_game_id: 'm:1' }");
  for (std::string id = "m:1"; !id.empty();)
    id = FinalGame(client_, id).value().next_game_id();
  EXPECT_HAS(client_.CreateMatch(request),
             R"(repeated: true match { status: GAME_STATUS_DRAW
      game_ids: ["m:1", "m:2", "m:3"] scores: [{ player_id: "bot1" draws: 3 points: 1.5 }, { draws: 3 }] })");
  EXPECT_EQ(Verdict(client_.CreateMatch(Text("match_id: 'm' rounds: 1"))),
            "MATCH_EXISTS");
  EXPECT_EQ(Verdict(client_.DeleteGame(Text("game_id: 'm:1'"))),
            "INVALID_FIELD");
  EXPECT_OK(client_.DeleteMatch(Text("match_id: 'm'")));
  EXPECT_EQ(Verdict(client_.GetMatch(Text("match_id: 'm'"))),
            "MATCH_NOT_FOUND");
  EXPECT_THAT(List(""), testing::IsEmpty());
}

TEST_P(GamesTest, ABatchKeepsEachGamesOrderAndGoesOnAfterRefusals) {
  ASSERT_OK(Create());
  const auto batch = client_.BatchMove(Text(R"(moves: [
      { game_id: "g" player_id: "X" row: 0 col: 0 }, { game_id: "none" player_id: "X" row: 0 col: 0 },
      { game_id: "g" player_id: "O" row: 0 col: 0 }, { game_id: "g" player_id: "O" row: 1 col: 1 },
      { game_id: "g" player_id: "X" row: 2 col: 2 wait_for_bots: true }])"));
  EXPECT_HAS(
      batch,
      R"(results: [{ move { game { version: 2 } } }, { refusal { code: 5 } },
      { refusal { code: 9 reason: "CELL_OCCUPIED" message: "CELL_OCCUPIED: cell 0,0 holds X" } },
      { move { result: MOVE_RESULT_SUCCESS game { version: 3 } } }, { refusal { reason: "INVALID_FIELD" } }])");
  const v1::Game& brief = batch->results(0).move().game();
  EXPECT_TRUE(brief.board().empty() && brief.players().empty() &&
              !brief.has_rules());
  EXPECT_EQ(client::ReasonOf(client::ToStatus(batch->results(1).refusal())),
            v1::REASON_GAME_NOT_FOUND);
}

TEST_P(GamesTest, ARoundThatOneBatchPlaysReachesBothFeedsAndStartsTheNext) {
  ASSERT_OK(
      client_.CreateMatch(Text("match_id: 'm' rounds: 3 undo_window {}")));
  v1::BatchMoveRequest batch;
  for (int move = 0; move < 5; ++move) {
    *batch.add_moves() =
        Text("game_id: 'm:1' player_id: '", move % 2 == 0 ? "X" : "O",
             "' row: ", move % 2, " col: ", move / 2);
  }
  ASSERT_OK(client_.BatchMove(batch));
  EXPECT_HAS(client_.ListResults(Text("wait { seconds: 30 }")),
             R"(games: [{ game_id: "m:1" winner_id: "X" version: 6 }])");
  EXPECT_HAS(client_.ListEvents({}), R"(events: [
      { game { version: 1 } }, { game { version: 2 } }, { game { version: 3 } }, { game { version: 4 } },
      { game { version: 5 } }, { game { version: 6 } }, { game { game_id: "m:2" version: 1 } }])");
}

INSTANTIATE_TEST_SUITE_P(All, GamesTest,
                         testing::Values("memory", "sqlite", "postgres"),
                         [](const auto& test) { return test.param; });

TEST(BatchTest, TheLibrarySendsAgainWhatAFullQueueRefused) {
  const Server server(
      {"--store=" + NewStore("sqlite"), "--max_queued_writes=2"});
  const client::Client client =
      Connect(server.address(), {.deadline = absl::Minutes(1)});
  v1::BatchMoveRequest batch;
  for (int game = 0; game < 6; ++game) {
    const std::string id = client.CreateGame({})->game().game_id();
    for (int col = 0; col < 3; ++col) {
      *batch.add_moves() = Text("game_id: '", id, "' player_id: '",
                                col == 1 ? "O" : "X", "' row: 0 col: ", col);
    }
  }
  const v1::BatchMoveResponse response = client.BatchMove(batch).value();
  for (const v1::BatchMoveResult& result : response.results())
    EXPECT_HAS(result, "move {}");
}

}  // namespace
}  // namespace tictactoe::test
