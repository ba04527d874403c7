// What a release stored, every later one opens. The fixtures never change: a
// new format adds its own. Each was written by that release's server, as a
// SQLite file (.db) and as a dump of PostgreSQL (.sql). The other files hold
// what the server answered, and a field that they lack may have any value.

#include <array>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/util/time_util.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using google::protobuf::util::TimeUtil;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kFixtures = "tests/e2e/fixtures/";

std::string Fixture(std::string_view name) {
  return ReadFile(absl::StrCat(kFixtures, name));
}

// Of a fixture whose lines are a key, the separator and a value.
std::map<std::string, std::vector<std::string>> ValuesByKey(
    std::string_view name, char separator) {
  std::map<std::string, std::vector<std::string>> values;
  for (const std::string_view line :
       absl::StrSplit(Fixture(name), '\n', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> entry =
        absl::StrSplit(line, absl::MaxSplits(separator, 1));
    values[entry.first].push_back(entry.second);
  }
  return values;
}

// The flags for a server on a new store that holds the fixture.
Arguments FlagsFor(std::string_view fixture) {
  const bool is_dump = fixture.ends_with(".sql");
  const std::string store = NewStore(is_dump ? "postgres" : "sqlite");
  if (is_dump) {
    EXPECT_EQ(RunToEnd({"psql", "-Xq", "-v", "ON_ERROR_STOP=1", store},
                       Fixture(fixture))
                  .err,
              "");
  } else {
    WriteFile(store.substr(store.find(':') + 1), Fixture(fixture));
  }
  return {"--store=" + store, "--bot_think_time=10ms"};
}

// The parameter is the ending of the fixtures' names.
class FormatsTest : public testing::TestWithParam<std::string> {
 protected:
  client::Client Open(const std::string& format,
                      const std::string& retention = "0") {
    Arguments flags = FlagsFor(format + "." + GetParam());
    flags.push_back("--retention=" + retention);
    flags.emplace_back("--event_retention=0");
    server_.emplace(flags);
    return Holder("");
  }
  client::Client Holder(const std::string& token) const {
    return Connect(server_->address(), {.credential = token});
  }
  std::string Read(const std::string& token, const std::string& game_id) const {
    return Said(Holder(token).GetState(Text("game_id: '", game_id, "'")));
  }

 private:
  std::optional<Server> server_;
};
INSTANTIATE_TEST_SUITE_P(All, FormatsTest, testing::Values("db", "sql"),
                         [](const auto& test) { return test.param; });

TEST_P(FormatsTest, One) {
  const client::Client client = Open("format1");
  EXPECT_HAS(client.ListGames({}), Fixture("format1.txtpb"));
  const std::string token(absl::StripAsciiWhitespace(Fixture("format1.token")));
  EXPECT_HAS(
      Holder(token).Move(Text("game_id: 'open' player_id: 'X' request_id: "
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

TEST_P(FormatsTest, Three) {
  const client::Client client = Open("format3");
  EXPECT_HAS(client.ListGames({}), Fixture("format3.txtpb"));
  // A revoked token, its successor, a spectator's, and a cursor after one
  // result.
  const std::vector<std::string> issued =
      absl::StrSplit(Fixture("format3.issued"), '\n');
  const auto holder = [&](int line) { return Holder(issued[line]); };
  EXPECT_EQ(Verdict(Play(holder(0), "ultimate", "O", 4, 4)), "BAD_CREDENTIALS");
  EXPECT_OK(Play(holder(1), "ultimate", "O", 4, 4));
  EXPECT_OK(holder(2).GetState(Text("game_id: 'ultimate'")));
  EXPECT_THAT(
      IdsOf(client.ListResults(Text("cursor: '", issued[3], "'")).value()),
      ElementsAre("ruled", "match:1", "no-show", "expired", "undone",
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

// A token or a cursor that the format's release gave out.
std::string Issued(const std::string& name,
                   const std::string& format = "format4") {
  return ValuesByKey(format + ".issued", ' ').at(name).front();
}

TEST_P(FormatsTest, FourKeepsItsGamesAndEveryKindOfEvent) {
  const client::Client client = Open("format4");
  const auto events_by_game = ValuesByKey("format4.events", '\t');
  // The games that follow these are RunningGamesTest's.
  EXPECT_HAS(client.ListGames(Text("page_size: ", events_by_game.size())),
             Fixture("format4.txtpb"));
  for (const auto& [game_id, events] : events_by_game) {
    size_t seen = 0;
    EXPECT_OK(
        client.WatchGame(Text("game_id: '", game_id, "' after_version: 0"),
                         [&](const auto& message) {
                           EXPECT_HAS(message.event(), events[seen]) << game_id;
                           return ++seen < events.size();
                         }));
    EXPECT_EQ(seen, events.size()) << game_id;
  }

  // X had 60 s, was given 30 s, and used one of them before the pause.
  EXPECT_HAS(Play(client, "paused", "X", 0, 0),
             "game { clock_paused: true players: [{ time_left { seconds: 88 } "
             "}, { time_left { seconds: 60 } }] }");
  const v1::Game resumed =
      client.AdjustClock(Text("game_id: 'paused' resume: true")).value().game();
  EXPECT_TRUE(resumed.has_deadline());

  EXPECT_HAS(client.GetMatch(Text("match_id: 'over'")),
             "match { status: GAME_STATUS_WIN winner_id: 'bot2' }");
  // X's second win decides the match, but all its rounds are to be played.
  ASSERT_OK(client.Resign(Text("game_id: 'match:2' player_id: 'O'")));
  EXPECT_HAS(client.GetState(Text("game_id: 'match:3'")),
             "game { last_move { row: 0 col: 2 } }");
  EXPECT_HAS(client.GetMatch(Text("match_id: 'match'")),
             "match { scores: [{ wins: 2 }, {}] }");
}

TEST_P(FormatsTest, FourKeepsItsPausedGameFromRetention) {
  const client::Client client = Open("format4", /*retention=*/"1s");
  EXPECT_TRUE(Eventually([&] {
    return Verdict(client.GetState(Text("game_id: 'open'"))) ==
           "GAME_NOT_FOUND";
  }));
  EXPECT_HAS(client.GetState(Text("game_id: 'paused'")),
             "game { clock_paused: true }");
}

TEST_P(FormatsTest, FourKeepsItsRequestIdsAndCursors) {
  const client::Client client = Open("format4");
  EXPECT_HAS(client.CreateGame(Text("request_id: 'derived'")),
             "repeated: true");
  EXPECT_HAS(client.Move(Text("game_id: 'open' player_id: 'X' request_id: "
                              "'first' row: 4 col: 4")),
             "repeated: true game { version: 3 }");
  EXPECT_HAS(client.EndGame(Text("game_id: 'ruled' request_id: 'ruling' "
                                 "winner_id: 'O' note: 'X cheated'")),
             "repeated: true");
  EXPECT_HAS(
      client.AdjustClock(Text("game_id: 'paused' request_id: 'more' add_time "
                              "{ player_id: 'X' time { seconds: 30 } }")),
      "repeated: true game { version: 5 }");
  EXPECT_HAS(
      client.CreateMatch(Text(
          "match_id: 'match' request_id: 'create' rounds: 3 play_all_rounds: "
          "true openings: [{ moves { row: 1 col: 1 } }, "
          "{ moves { row: 0 col: 2 } }]")),
      "repeated: true");

  // Cy waits for a game, and Gus for one with random seats.
  const auto quick = [&](const char* player, const char* settings = "") {
    return client.JoinOrCreateGame(Text("player_id: '", player,
                                        "' request_id: 'quick' label: 'lobby' ",
                                        settings));
  };
  for (const char* player : {"ann", "bob"}) {
    EXPECT_HAS(quick(player),
               "repeated: true game { players: [{ player_id: 'ann' }, "
               "{ player_id: 'bob' }] }");
  }
  EXPECT_HAS(quick("di"),
             "game { players: [{ player_id: 'cy' }, { player_id: 'di' }] }");
  EXPECT_HAS(quick("cy"), "repeated: true game { version: 2 }");
  EXPECT_THAT(
      quick("hal", "random_seats: true").value().game().players(),
      testing::Contains(testing::Property(&v1::Player::player_id, "gus")));

  EXPECT_HAS(client.ListGames(
                 Text("page_size: 2 page_token: '", Issued("page_token"), "'")),
             "games: [{ game_id: 'ruled' }, { game_id: 'no-show' }]");
  EXPECT_THAT(
      IdsOf(client
                .ListResults(
                    Text("page_size: 6 cursor: '", Issued("cursor"), "'"))
                .value()),
      ElementsAre("ruled", "no-show", "expired", "late", "match:1", "over:1"));
  ASSERT_OK(client.CreateGame(Text("game_id: 'new' label: 'café'")));
  ASSERT_OK(client.EndGame(Text("game_id: 'new' draw: true")));
  EXPECT_HAS(client.ListResults(
                 Text("label: 'café' cursor: '", Issued("label_cursor"), "'")),
             "games: [{ game_id: 'ruled' }, { game_id: 'new' }]");
}

TEST_P(FormatsTest, FourKeepsItsTokensAndRevocations) {
  const client::Client client = Open("format4");
  EXPECT_THAT(Read(Issued("expired"), "open"), HasSubstr("has expired"));
  EXPECT_THAT(Read(Issued("deleted"), "deleted"), HasSubstr("been deleted"));
  EXPECT_THAT(Read(Issued("left"), "left"), HasSubstr("has left"));
  EXPECT_EQ(Read(Issued("came_back"), "left"), "OK");
  // This one was revoked along with the match's.
  EXPECT_THAT(Read(Issued("round_o_revoked"), "match:2"), HasSubstr("revoked"));
  EXPECT_EQ(Read(Issued("round_o"), "match:2"), "OK");

  // In each, the tokens of O and of the spectators were revoked and made anew.
  for (const auto& [kind, scope, game_id] :
       {std::array<std::string, 3>{"game", "game_id: 'open'", "open"},
        {"match", "match_id: 'match'", "match:2"}}) {
    SCOPED_TRACE(kind);
    const std::string x = Issued(kind + "_x");
    const std::string o = Issued(kind + "_o");
    const std::string spectator = Issued(kind + "_spectator");
    EXPECT_HAS(client.RevokeTokens(
                   Text(scope, " player_id: 'O' request_id: 'revoke'")),
               "repeated: true");
    for (const char* name : {"_o_revoked", "_spectator_revoked"})
      EXPECT_THAT(Read(Issued(kind + name), game_id), HasSubstr("revoked"));
    for (const std::string& token : {x, o, spectator})
      EXPECT_EQ(Read(token, game_id), "OK");
    EXPECT_EQ(Verdict(Play(Holder(x), game_id, "O", 3, 3)), "WRONG_SEAT");
    EXPECT_EQ(Verdict(Play(Holder(spectator), game_id, "O", 3, 3)),
              "WRONG_SEAT");
    EXPECT_OK(
        Holder(o).OfferDraw(Text("game_id: '", game_id, "' player_id: 'O'")));

    // An old revocation spares a new token, and a new one reaches an old token.
    const std::string fresh =
        client.GetSeatToken(Text(scope, " player_id: 'O'"))->seat_token();
    EXPECT_EQ(Read(fresh, game_id), "OK");
    ASSERT_OK(client.RevokeTokens(Text(scope, " player_id: 'O'")));
    EXPECT_THAT(Read(o, game_id), HasSubstr("revoked"));
    EXPECT_EQ(Read(x, game_id), "OK");
  }
}

TEST_P(FormatsTest, FiveKeepsItsFeedOfEventsAndItsIllegalMoves) {
  const client::Client client = Open("format5");
  // What follows these is RunningGamesTest's.
  EXPECT_HAS(client.ListGames(Text("page_size: 4")), Fixture("format5.txtpb"));
  // The page also passes over the creation of the deleted game.
  EXPECT_HAS(client.ListEvents(Text("page_size: 11")),
             Fixture("format5.events"));
  EXPECT_HAS(client.ListEvents(Text("page_size: 1 cursor: '",
                                    Issued("cursor", "format5"), "'")),
             "events: [{ game { game_id: 'timed' version: 1 } }]");
  EXPECT_THAT(IdsOf(client.ListResults({}).value()),
              testing::AllOf(testing::Contains("timed"),
                             testing::Not(testing::Contains("imported"))));
  EXPECT_EQ(Verdict(client.CreateGame(
                Text("game_id: 'deleted' request_id: 'once' label: 'cup'"))),
            "GAME_NOT_FOUND");

  // Bob has made one illegal move of two, and its retry does not count.
  for (const char* request_id : {"foul", "foul", "second"}) {
    EXPECT_HAS(client.GetState(Text("game_id: 'strikes'")),
               "game { version: 3 }");
    EXPECT_EQ(
        Verdict(client.Move(Text(
            "game_id: 'strikes' player_id: 'bob' row: 1 col: 1 request_id: '",
            request_id, "'"))),
        "CELL_OCCUPIED");
  }
  EXPECT_HAS(client.GetState(Text("game_id: 'strikes'")),
             "game { winner_id: 'ann' }");
}

TEST_P(FormatsTest, FiveKeepsItsWideTokensAndRevocations) {
  const client::Client client = Open("format5");
  EXPECT_HAS(client.RevokeTokens(
                 Text("all_games: true player_id: 'bob' request_id: 'revoke'")),
             "repeated: true");
  EXPECT_THAT(Read(Issued("game_revoked", "format5"), "open"),
              HasSubstr("revoked"));
  EXPECT_THAT(Read(Issued("spectator_revoked", "format5"), "strikes"),
              HasSubstr("revoked"));
  EXPECT_EQ(Read(Issued("game", "format5"), "open"), "OK");
  // These last 30 days at most. Only a server that can read them knows that
  // they have expired.
  for (const char* name : {"all_games", "label"})
    EXPECT_THAT(Read(Issued(name, "format5"), "strikes"),
                testing::AnyOf("OK", HasSubstr("has expired")));
}

// A store whose server was killed while clocks ran and a bot was thinking.
struct KilledStore {
  std::string fixture;
  // For each of these games, how many of their 60 s O had left at the last
  // heartbeat. Release 1.0 had none, so there it is the last write's second.
  //   restarted  An outage outlasted the deadline, so an event records it.
  //   running    It began after that outage. Except in format 1, two more came
  //              after the last event of both games: a restart and a freeze.
  //   refused    The same, and a move was refused: an outage of this game
  //   alone.
  std::map<std::string, double> seconds_left;
};

class RunningGamesTest : public testing::TestWithParam<KilledStore> {
 protected:
  Arguments flags_ = FlagsFor(GetParam().fixture);
};
INSTANTIATE_TEST_SUITE_P(
    All, RunningGamesTest,
    testing::ValuesIn(std::vector<KilledStore>{
        {"format1_running.db", {{"restarted", 55.4}, {"running", 57.9}}},
        {"format1_running.sql", {{"restarted", 54.5}, {"running", 57.1}}},
        {"format3_running.db", {{"restarted", 39.5}, {"running", 45.1}}},
        {"format3_running.sql",
         {{"restarted", 36.4}, {"running", 42.0}, {"refused", 49.5}}},
        {"format4.db",
         {{"restarted", 41.8}, {"running", 47.2}, {"refused", 50.2}}},
        {"format4.sql",
         {{"restarted", 38.3}, {"running", 43.8}, {"refused", 47.4}}},
        {"format5.db",
         {{"restarted", 43.7}, {"running", 49.1}, {"refused", 52.1}}},
        {"format5.sql",
         {{"restarted", 40.6}, {"running", 46.1}, {"refused", 49.7}}},
    }),
    [](const auto& test) {
      return absl::StrReplaceAll(test.param.fixture, {{".", "_"}});
    });

TEST_P(RunningGamesTest, GoOnWhereTheyStood) {
  const Server server(flags_);
  const client::Client client = Connect(server.address());
  // The clocks stand still for the grace period after the start.
  for (const auto& [game_id, seconds] : GetParam().seconds_left) {
    const auto moved = Play(client, game_id, "O", 0, 0);
    ASSERT_OK(moved) << game_id;
    const auto& left = moved->game().players(1).time_left();
    EXPECT_NEAR(TimeUtil::DurationToMilliseconds(left), 1000 * seconds, 500)
        << game_id;
  }
  // Its undo window of 60 s has stood still too.
  EXPECT_OK(client.Undo(Text("game_id: 'won' player_id: 'X'")));
  EXPECT_TRUE(Eventually([&] {
    return client.GetState(Text("game_id: 'bot'"))->game().move_count() == 2;
  }));
}

TEST_P(RunningGamesTest, AClockRunsOutThoughNobodyAsksForItsGame) {
  flags_.push_back("--reconnect_grace=0s");
  const Server server(flags_);
  const client::Client client = Connect(server.address());
  // X had less than 2 s left. The feed reads no game before it has ended.
  v1::Game brink;
  EXPECT_TRUE(Eventually([&] {
    const v1::ListResultsResponse results = client.ListResults({}).value();
    for (const v1::Game& game : results.games())
      if (game.game_id() == "brink") brink = game;
    return brink.result_is_final();
  }));
  EXPECT_HAS(brink, "end_reason: END_REASON_TIMEOUT winner_id: 'O'");
}

}  // namespace
}  // namespace tictactoe::test
