// Several servers on one PostgreSQL.

#include <thread>

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class ClusterTest : public testing::Test {
 protected:
  // Together, so that they race to create the schema.
  ClusterTest() {
    const std::jthread other([&] { servers_[1].emplace(Arguments{store_}); });
    servers_[0].emplace(Arguments{store_});
  }
  client::Client At(int server, const client::Options& options = {}) {
    return Connect(servers_[server]->address(), options);
  }

  std::string store_ = "--store=" + NewStore("postgres");
  std::array<std::optional<Server>, 2> servers_;
};

TEST_F(ClusterTest, AStaleCopyNeverAnswers) {
  const client::Client a = At(0);
  const client::Client b = At(1);
  ASSERT_OK(a.CreateGame(Text("game_id: 'g'")));
  const v1::MoveRequest first =
      Text("game_id: 'g' player_id: 'X' request_id: 'r' row: 0 col: 0");
  ASSERT_OK(b.Move(first));
  EXPECT_HAS(a.Move(first), "repeated: true");
  EXPECT_OK(Play(a, "g", "O", 1, 1));
  EXPECT_OK(Play(b, "g", "X", 0, 1)) << "its copy says that it is O's turn";
  EXPECT_HAS(a.GetState(Text("game_id: 'g'")), "game { version: 4 }");
  ASSERT_OK(Play(a, "g", "O", 2, 2));
  EXPECT_EQ(Verdict(Play(b, "g", "O", 2, 1)), "NOT_YOUR_TURN")
      << "its copy would accept it";

  const std::string token =
      a.GetSeatToken(Text("game_id: 'g' player_id: 'X'"))->seat_token();
  EXPECT_OK(At(1, {.credential = token}).GetState(Text("game_id: 'g'")));
  ASSERT_OK(a.DeleteGame(Text("game_id: 'g'")));
  EXPECT_HAS(b.CreateGame(Text("game_id: 'g'")), "game { version: 1 }");
}

TEST_F(ClusterTest, AWatcherHearsOfOtherServersMovesAndDeletions) {
  const client::Client a = At(0);
  ASSERT_OK(a.CreateGame(Text("game_id: 'g'")));
  const absl::Status ended =
      At(1).WatchGame(Text("game_id: 'g'"), [&](const auto& message) {
        if (message.game().version() == 1) return Play(a, "g", "X", 0, 0).ok();
        return a.DeleteGame(Text("game_id: 'g'")).ok();
      });
  EXPECT_EQ(Verdict(ended), "GAME_NOT_FOUND");
}

TEST_F(ClusterTest, TheOthersFinishADeadServersDeadlinesBotTurnsAndRounds) {
  ASSERT_OK(
      At(0).CreateGame(Text("game_id: 'g' clock { per_move { seconds: 1 } }")));
  ASSERT_OK(
      At(0).CreateMatch(Text("match_id: 'm' rounds: 40 "
                             "players: [{ bot { level: BOT_LEVEL_BEST } }, { "
                             "bot { level: BOT_LEVEL_BEST } }]")));
  servers_[0]->process().Stop(SIGKILL);
  const client::Client b = At(1);
  EXPECT_HAS(FinalGame(b, "g"), "end_reason: END_REASON_TIMEOUT");
  for (std::string id = "m:1"; !id.empty();)
    id = FinalGame(b, id).value().next_game_id();
  EXPECT_HAS(b.GetMatch(Text("match_id: 'm'")),
             "match { scores: [{ draws: 40 }, { draws: 40 }] }");
}

TEST(CopyTest, MovesASqliteStoreWholeAndCanBeRunAgain) {
  const std::string from = "--store=" + NewStore("sqlite");
  Postgres postgres;
  const Arguments copy = {kServerBinary, "copy", from,
                          "--to=" + postgres.Url()};
  const v1::MoveRequest move =
      Text("game_id: 'g' player_id: 'X' request_id: 'r' row: 0 col: 0");
  std::optional<Server> server(Arguments{from});
  client::Client client = Connect(server->address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g' label: 'ours'")));
  ASSERT_OK(client.Move(move));
  ASSERT_OK(client.CreateMatch(Text("match_id: 'm' rounds: 3")));
  ASSERT_OK(PlayAll(client, "m:1", "00 10 01 11 02"));
  const std::string token =
      client.GetSeatToken(Text("game_id: 'g' player_id: 'X'"))->seat_token();
  const std::string revoked =
      client.GetSeatToken(Text("game_id: 'g' player_id: 'O'"))->seat_token();
  ASSERT_OK(client.RevokeTokens(Text("game_id: 'g' player_id: 'O'")));
  const std::string listed = client.ListGames({})->SerializeAsString();
  EXPECT_THAT(RunToEnd(copy).err, HasSubstr("in use by another server"));
  server.reset();

  ASSERT_EQ(RunToEnd(copy).out, "copied 3 games\n");
  // As an interruption would leave it.
  postgres.Query(
      "DELETE FROM tictactoe.events WHERE version > 3;"
      "UPDATE tictactoe.games SET version = 3, tail = NULL WHERE version > 3;"
      "UPDATE tictactoe.listings SET phase = 1;"
      "DELETE FROM tictactoe.games WHERE game_id = 'm:2';"
      "DELETE FROM tictactoe.events WHERE game_id = 'm:2'");
  ASSERT_EQ(RunToEnd(copy).out, "copied 3 games\n");

  server.emplace(Arguments{"--store=" + postgres.Url()});
  client = Connect(server->address());
  EXPECT_EQ(client.ListGames({})->SerializeAsString(), listed);
  EXPECT_HAS(client.ListGames(Text("status: GAME_STATUS_WIN")),
             "games { game_id: 'm:1' }");
  EXPECT_HAS(Connect(server->address(), {.credential = token}).Move(move),
             "repeated: true");
  EXPECT_EQ(Verdict(Play(Connect(server->address(), {.credential = revoked}),
                         "g", "O", 1, 1)),
            "BAD_CREDENTIALS");
}

}  // namespace
}  // namespace tictactoe::test
