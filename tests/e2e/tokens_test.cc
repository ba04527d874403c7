// Tokens that end. On PostgreSQL they are used on another server than the one
// that makes and revokes them.

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class TokensTest : public testing::TestWithParam<std::string> {
 protected:
  TokensTest() {
    if (GetParam() == "postgres") other_.emplace(flags_);
    EXPECT_OK(backend_.CreateGame(Text("game_id: 'g'")));
  }

  client::Client Holder(std::string_view fields) {
    return Connect(
        (other_ ? *other_ : server_).address(),
        {.credential =
             backend_.GetSeatToken(Text(fields)).value().seat_token()});
  }

  static std::string Look(const client::Client& holder,
                          std::string_view game_id = "g") {
    return Verdict(holder.GetState(Text("game_id: '", game_id, "'")));
  }

  const Arguments flags_ = {"--store=" + NewStore(GetParam()),
                            "--max_calls_per_seat=1"};
  Server server_{flags_};
  std::optional<Server> other_;
  const client::Client backend_ = Connect(server_.address());
  const v1::WatchGameRequest watch_ = Text("game_id: 'g'");
};

TEST_P(TokensTest, ARevocationEndsOnePlayersEarlierTokensAndTheirWatches) {
  const client::Client x = Holder("game_id: 'g' player_id: 'X'");
  const client::Client o = Holder("game_id: 'g' player_id: 'O'");
  const v1::RevokeTokensRequest revoke =
      Text("game_id: 'g' player_id: 'X' request_id: 'r'");
  EXPECT_THAT(Said(x.WatchGame(watch_,
                               [&](const auto&) {
                                 EXPECT_HAS(backend_.RevokeTokens(revoke),
                                            "game { version: 1 }");
                                 return true;
                               })),
              HasSubstr("BAD_CREDENTIALS: the token has been revoked"));
  const client::Client later = Holder("game_id: 'g' player_id: 'X'");
  EXPECT_HAS(backend_.RevokeTokens(revoke), "repeated: true");
  EXPECT_EQ(Verdict(backend_.RevokeTokens(
                Text("game_id: 'g' player_id: 'O' request_id: 'r'"))),
            "REQUEST_ID_REUSED");
  EXPECT_EQ(Look(x), "BAD_CREDENTIALS");
  EXPECT_OK(Play(later, "g", "X", 0, 0));

  // With no watcher, only the store can tell the other server's copy.
  ASSERT_EQ(Look(o), "OK");
  ASSERT_OK(backend_.RevokeTokens(Text("game_id: 'g' player_id: 'O'")));
  EXPECT_EQ(Verdict(Play(o, "g", "O", 1, 1)), "BAD_CREDENTIALS");
}

TEST_P(TokensTest, AMatchsRevocationLastsThroughItsRounds) {
  ASSERT_OK(backend_.CreateMatch(Text("match_id: 'm' rounds: 9")));
  const client::Client match = Holder("match_id: 'm' player_id: 'X'");
  const client::Client round = Holder("game_id: 'm:1' player_id: 'X'");
  ASSERT_OK(backend_.RevokeTokens(Text("game_id: 'm:1' player_id: 'X'")));
  EXPECT_EQ(Look(round, "m:1"), "BAD_CREDENTIALS");
  EXPECT_EQ(Look(match, "m:1"), "BAD_CREDENTIALS");
  EXPECT_EQ(Look(match, "m:2"), "GAME_NOT_FOUND") << "it is still valid there";

  const client::Client again = Holder("game_id: 'm:1' player_id: 'X'");
  ASSERT_OK(backend_.RevokeTokens(Text("match_id: 'm' player_id: 'X'")));
  ASSERT_OK(backend_.Resign(Text("game_id: 'm:1' player_id: 'O'")));
  EXPECT_EQ(Look(again, "m:1"), "BAD_CREDENTIALS");
  EXPECT_EQ(Look(match, "m:2"), "BAD_CREDENTIALS");
  EXPECT_EQ(Verdict(match.GetMatch(Text("match_id: 'm'"))), "BAD_CREDENTIALS");
  EXPECT_EQ(Look(Holder("match_id: 'm' player_id: 'X'"), "m:2"), "OK");
}

TEST_P(TokensTest, ARevocationReachesEveryRoundAndIsStoredOnce) {
  ASSERT_OK(backend_.CreateMatch(Text("match_id: 'm' rounds: 12")));
  for (int round = 1; round <= 10; ++round)
    ASSERT_OK(backend_.EndGame(Text("game_id: 'm:", round, "' draw: true")));
  const std::string in_match = "match_id: 'm' player_id: 'X'";
  const client::Client old = Holder(in_match);
  ASSERT_EQ(Look(old, "m:5"), "OK");
  ASSERT_OK(backend_.RevokeTokens(Text(in_match)));
  for (const char* round : {"m:1", "m:5", "m:11"})
    EXPECT_EQ(Look(old, round), "BAD_CREDENTIALS");
  if (GetParam() == "postgres") {
    EXPECT_EQ(
        RunToEnd({"psql", "-XAtc",
                  "SELECT count(*) FROM tictactoe.games WHERE revoked <> ''",
                  flags_[0].substr(flags_[0].find('=') + 1)})
            .out,
        "1\n");
  }

  const std::string in_round = "game_id: 'm:5' player_id: 'X'";
  const client::Client of_round = Holder(in_round);
  EXPECT_EQ(Look(of_round, "m:5"), "OK");
  ASSERT_OK(backend_.RevokeTokens(Text(in_round)));
  EXPECT_EQ(Look(of_round, "m:5"), "BAD_CREDENTIALS");
  EXPECT_OK(Holder(in_match).Resign(Text("game_id: 'm:11' player_id: 'X'")));
}

TEST_P(TokensTest, ATokenAndItsWatchEndWithItsLifetime) {
  const client::Client brief =
      Holder("game_id: 'g' player_id: 'X' ttl { seconds: 1 }");
  EXPECT_THAT(Said(brief.WatchGame(watch_, [](const auto&) { return true; })),
              HasSubstr("BAD_CREDENTIALS: the token has expired"));
  EXPECT_EQ(Look(brief), "BAD_CREDENTIALS");
  EXPECT_EQ(Look(Holder("game_id: 'g' player_id: 'X' ttl { seconds: 600 }")),
            "OK");
}

TEST_P(TokensTest, SpectatorsOnlyLookAndEachHasItsOwnCap) {
  const client::Client one = Holder("game_id: 'g' spectator: true");
  const client::Client two = Holder("game_id: 'g' spectator: true");
  const client::Client x = Holder("game_id: 'g' player_id: 'X'");
  for (const char* player_id : {"X", ""})
    EXPECT_EQ(Verdict(Play(one, "g", player_id, 0, 0)), "WRONG_SEAT");
  const auto glance = [](const auto&) { return false; };
  EXPECT_OK(one.WatchGame(watch_, [&](const auto&) {
    EXPECT_EQ(Verdict(one.WatchGame(watch_, glance)), "LIMIT_REACHED");
    EXPECT_OK(two.WatchGame(watch_, glance));
    return false;
  }));
  ASSERT_OK(backend_.RevokeTokens(Text("game_id: 'g' spectators: true")));
  EXPECT_EQ(Look(two), "BAD_CREDENTIALS");
  EXPECT_OK(x.WatchGame(watch_, [&](const auto&) {
    EXPECT_OK(Play(x, "g", "X", 0, 0)) << "its watch is at the cap";
    return false;
  }));
}

TEST_P(TokensTest, LeavingEndsTheTokenButForItsOwnRetry) {
  ASSERT_OK(backend_.CreateGame(Text(
      "game_id: 'lobby' players: [{ player_id: 'ann' }, { open: true }]")));
  const client::Client ann = Holder("game_id: 'lobby' player_id: 'ann'");
  const v1::LeaveGameRequest leave =
      Text("game_id: 'lobby' player_id: 'ann' request_id: 'r'");
  ASSERT_OK(ann.LeaveGame(leave));
  EXPECT_HAS(ann.LeaveGame(leave), "repeated: true");
  ASSERT_OK(backend_.JoinGame(Text("game_id: 'lobby' player_id: 'ann'")));
  EXPECT_HAS(ann.LeaveGame(leave), "repeated: true game { version: 2 }")
      << "and nothing since";
  EXPECT_EQ(Look(ann, "lobby"), "BAD_CREDENTIALS");
  EXPECT_EQ(Verdict(ann.LeaveGame(Text("game_id: 'lobby' player_id: 'ann'"))),
            "BAD_CREDENTIALS");
  EXPECT_EQ(Look(Holder("game_id: 'lobby' player_id: 'ann'"), "lobby"), "OK");
}

TEST_P(TokensTest, BadInputNamesItsField) {
  EXPECT_THAT(Said(backend_.GetSeatToken(
                  Text("game_id: 'g' player_id: 'X' spectator: true"))),
              HasSubstr("INVALID_FIELD: player_id"));
  EXPECT_THAT(Said(backend_.GetSeatToken(
                  Text("game_id: 'g' player_id: 'X' ttl { seconds: -1 }"))),
              HasSubstr("INVALID_FIELD: ttl"));
  EXPECT_THAT(
      Said(backend_.GetSeatToken(Text("game_id: 'g' player_id: 'X' ttl {}"))),
      HasSubstr("INVALID_FIELD: ttl"));
  EXPECT_THAT(Said(backend_.RevokeTokens(Text("game_id: 'g'"))),
              HasSubstr("INVALID_FIELD: player_id"));
  EXPECT_THAT(Said(backend_.RevokeTokens(Text("spectators: true"))),
              HasSubstr("INVALID_FIELD: game_id"));
  EXPECT_EQ(Verdict(backend_.RevokeTokens(Text("game_id: 'g' player_id: 'x'"))),
            "NOT_A_PLAYER");
}

INSTANTIATE_TEST_SUITE_P(All, TokensTest,
                         testing::Values("memory", "sqlite", "postgres"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tictactoe::test
