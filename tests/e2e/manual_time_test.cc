#include "grpcpp/create_channel.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"
#include "tictactoe/v1/test_service.grpc.pb.h"

namespace tictactoe::test {
namespace {

grpc::Status Advance(const Server& server, int64_t seconds) {
  grpc::ClientContext context;
  v1::AdvanceTimeResponse response;
  return v1::TestService::NewStub(
             grpc::CreateChannel(server.address(),
                                 grpc::InsecureChannelCredentials()))
      ->AdvanceTime(&context, Text("duration { seconds: ", seconds, " }"),
                    &response);
}

class ManualTimeTest : public testing::Test {
 protected:
  v1::Game Get(std::string_view game_id) {
    return client_.GetState(Text("game_id: '", game_id, "'")).value().game();
  }

  const Server server_{{"--store=memory", "--manual_time"}};
  const client::Client client_ = Connect(server_.address());
};

TEST_F(ManualTimeTest, EachDeadlineIsRecordedAtItsOwnTime) {
  ASSERT_OK(client_.CreateMatch(
      Text("match_id: 'm' rounds: 3 clock { per_move { seconds: 100 } }")));
  ASSERT_OK(client_.CreateGame(
      Text("game_id: 'g' clock { total { seconds: 150 } }")));
  const absl::Time start = TimeOf(Get("g").create_time());
  ASSERT_TRUE(Advance(server_, 99).ok());
  EXPECT_EQ(Get("m:1").version(), 1);
  ASSERT_TRUE(Advance(server_, 400 * 86400).ok());
  const v1::ListResultsResponse results = client_.ListResults({}).value();
  std::vector<std::string> ends;
  for (const v1::Game& game : results.games())
    ends.push_back(
        absl::StrCat(game.game_id(), " ",
                     absl::FormatDuration(TimeOf(game.update_time()) - start)));
  EXPECT_THAT(ends, testing::ElementsAre("m:1 1m40s", "g 2m30s", "m:2 3m20s",
                                         "m:3 5m"));
}

TEST_F(ManualTimeTest, ABotMovesBeforeTheTimeDoes) {
  ASSERT_OK(client_.CreateGame(
      Text("game_id: 'g' clock { per_move { seconds: 10 } } players: [{ "
           "player_id: 'ann' }, { bot { level: BOT_LEVEL_BEST } }]")));
  ASSERT_OK(Play(client_, "g", "ann", 0, 0));
  ASSERT_TRUE(Advance(server_, 10).ok());
  EXPECT_HAS(Get("g"), "move_count: 2 end_reason: END_REASON_TIMEOUT");
}

TEST_F(ManualTimeTest, TokensAndTheirStreamsExpireByIt) {
  ASSERT_OK(client_.CreateGame(Text("game_id: 'g'")));
  const auto token = client_.GetSeatToken(
      Text("game_id: 'g' player_id: 'X' ttl { seconds: 3600 }"));
  EXPECT_THAT(
      Said(Connect(server_.address(), {.credential = token->seat_token()})
               .WatchGame(
                   Text("game_id: 'g'"),
                   [&](const auto&) { return Advance(server_, 3600).ok(); })),
      testing::HasSubstr("has expired"));
}

TEST_F(ManualTimeTest, ExistsOnlyWithItsFlagAndOnlyInMemory) {
  EXPECT_EQ(Advance(server_, -1).error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(Advance(Server(), 1).error_code(), grpc::UNIMPLEMENTED);
  EXPECT_THAT(RunToEnd({kServerBinary, "--manual_time",
                        "--store=" + NewStore("sqlite")})
                  .err,
              testing::HasSubstr("--manual_time needs --store=memory"));
}

TEST(ManualRetentionTest, DeletesOnlyWhenItsFlagIsGivenAndSparesAPausedGame) {
  const Server server({"--store=memory", "--manual_time", "--retention=1h"});
  const client::Client client = Connect(server.address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'idle'")));
  ASSERT_OK(client.CreateGame(
      Text("game_id: 'paused' clock { total { seconds: 60 } }")));
  ASSERT_OK(client.AdjustClock(Text("game_id: 'paused' pause: true")));
  ASSERT_TRUE(Advance(server, 7200).ok());
  EXPECT_THAT(ListedIds(client, {}), testing::ElementsAre("paused"));
}

}  // namespace
}  // namespace tictactoe::test
