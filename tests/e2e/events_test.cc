// The feed of events, a game's history in one call, and reads that wait.

#include <future>

#include "tests/e2e/on_each_store.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Reads until it has caught up, and moves the request's cursor on.
std::vector<std::string> CatchUp(const client::Client& client,
                                 v1::ListEventsRequest& request) {
  std::vector<std::string> entries;
  for (bool caught_up = false; !caught_up;) {
    const v1::ListEventsResponse page = client.ListEvents(request).value();
    for (const v1::GameEvent& entry : page.events()) {
      entries.push_back(entry.game().game_id() + " " +
                        (entry.deleted()
                             ? "deleted"
                             : absl::StrCat(entry.event().version())));
    }
    request.clear_from_now();
    request.set_cursor(page.next_cursor());
    caught_up = page.caught_up();
  }
  return entries;
}

class EventsTest : public OnEachStore {};
INSTANTIATE_ON_EACH_STORE(EventsTest);

TEST_P(EventsTest, EachComesOnceInOneOrderThroughAnyServer) {
  ASSERT_OK(here_.CreateGame(Text("game_id: 'a' label: 'cup'")));
  ASSERT_OK(there_.CreateGame(Text("game_id: 'b'")));
  v1::ListEventsRequest from_now = Text("from_now: true");
  EXPECT_THAT(CatchUp(there_, from_now), IsEmpty());
  ASSERT_OK(PlayAll(here_, "a", "11 00"));
  v1::ListEventsRequest all = Text("page_size: 3");
  EXPECT_THAT(CatchUp(there_, all), ElementsAre("a 1", "b 1", "a 2", "a 3"));
  EXPECT_THAT(CatchUp(here_, all), IsEmpty());

  const v1::GameEvent moved = here_.ListEvents(from_now).value().events(0);
  EXPECT_HAS(moved,
             "event { player_id: 'X' moved { row: 1 col: 1 } } game { version: "
             "2 next_player_id: 'O' label: 'cup' players: [{ player_id: 'X' }, "
             "{ player_id: 'O' }] }");
  EXPECT_THAT(moved.game().board(), IsEmpty());
  EXPECT_FALSE(moved.game().has_rules());
  v1::ListEventsRequest cup = Text("label: 'cup' page_size: 1");
  EXPECT_THAT(CatchUp(there_, cup), ElementsAre("a 1", "a 2", "a 3"));
}

TEST_P(EventsTest, ADeletionReplacesTheGamesEventsAndNamesNobody) {
  ASSERT_OK(here_.CreateMatch(Text("match_id: 'm' rounds: 1 label: 'cup'")));
  ASSERT_OK(here_.CreateGame(Text("game_id: 'kept'")));
  const std::string uid = here_.GetState(Text("game_id: 'm:1'"))->game().uid();
  ASSERT_OK(here_.DeleteMatch(Text("match_id: 'm'")));
  v1::ListEventsRequest all;
  EXPECT_THAT(CatchUp(there_, all), ElementsAre("kept 1", "m:1 deleted"));
  const v1::GameEvent expected = Text(
      "deleted: true game { game_id: 'm:1' label: 'cup' match_id: 'm' uid: '",
      uid, "' }");
  EXPECT_EQ(
      there_.ListEvents(Text("label: 'cup'")).value().events(0).DebugString(),
      expected.DebugString());
}

TEST_P(EventsTest, AWaitEndsWithAnEventOfItsLabel) {
  auto page = std::async([&] {
    return there_.ListEvents(Text("label: 'cup' wait { seconds: 60 }"));
  });
  ASSERT_OK(here_.CreateGame(Text("game_id: 'other'")));
  EXPECT_EQ(page.wait_for(std::chrono::milliseconds(200)),
            std::future_status::timeout);
  ASSERT_OK(here_.CreateGame(Text("game_id: 'ours' label: 'cup'")));
  EXPECT_HAS(page.get(), "events { game { game_id: 'ours' } }");
}

TEST_P(EventsTest, AnExpiredCursorIsRefusedAndAnExpiredRequestIdIsFree) {
  const Server server(
      {"--store=" + NewStore(GetParam()), "--event_retention=1s"});
  const client::Client client = Connect(server.address());
  v1::ListEventsRequest early = Text("from_now: true");
  CatchUp(client, early);
  const v1::CreateGameRequest create = Text("game_id: 'gone' request_id: 'r'");
  ASSERT_OK(client.CreateGame(Text("game_id: 'kept'")));
  ASSERT_OK(client.CreateGame(create));
  ASSERT_OK(client.DeleteGame(Text("game_id: 'gone'")));
  EXPECT_TRUE(Eventually(
      [&] { return client.ListEvents({}).value().events().empty(); }));
  EXPECT_EQ(Verdict(client.ListEvents(early)), "CURSOR_EXPIRED");
  EXPECT_OK(client.GetState(Text("game_id: 'kept'")));
  EXPECT_TRUE(Eventually([&] { return client.CreateGame(create).ok(); }));
}

TEST_P(EventsTest, BadInputNamesItsField) {
  const std::string cursor = here_.ListEvents({})->next_cursor();
  for (const auto& [field, request] :
       std::vector<std::pair<std::string, std::string>>{
           {"cursor", "cursor: '" + here_.ListResults({})->next_cursor() + "'"},
           {"cursor", "label: 'cup' cursor: '" + cursor + "'"},
           {"from_now", "from_now: true cursor: '" + cursor + "'"},
           {"wait", "wait { seconds: 61 }"},
           {"page_size", "page_size: -1"}}) {
    EXPECT_THAT(Said(here_.ListEvents(Text(request))),
                HasSubstr("INVALID_FIELD: " + field + " "));
  }
}

TEST_P(EventsTest, ALateCopyOfARequestBringsNothingBack) {
  const v1::CreateGameRequest game = Text("game_id: 'g' request_id: 'r'");
  const v1::CreateMatchRequest match =
      Text("match_id: 'm' rounds: 3 request_id: 'r'");
  const v1::JoinOrCreateGameRequest ann =
      Text("label: 'q' player_id: 'ann' request_id: 'r'");
  const v1::JoinOrCreateGameRequest bob =
      Text("label: 'q' player_id: 'bob' request_id: 'r'");
  ASSERT_OK(here_.CreateGame(game));
  ASSERT_OK(here_.CreateMatch(match));
  ASSERT_OK(here_.JoinOrCreateGame(ann));
  const std::string quick =
      here_.JoinOrCreateGame(bob).value().game().game_id();
  ASSERT_OK(here_.DeleteGame(Text("game_id: 'g'")));
  ASSERT_OK(here_.DeleteMatch(Text("match_id: 'm'")));
  ASSERT_OK(here_.DeleteGame(Text("game_id: '", quick, "'")));

  EXPECT_THAT(
      Said(there_.CreateGame(game)),
      testing::AllOf(HasSubstr("GAME_NOT_FOUND"), HasSubstr("deleted")));
  EXPECT_EQ(Verdict(there_.CreateMatch(match)), "MATCH_NOT_FOUND");
  EXPECT_EQ(Verdict(there_.JoinOrCreateGame(ann)), "GAME_NOT_FOUND");
  ASSERT_OK(here_.JoinOrCreateGame(Text("label: 'q' player_id: 'cat'")));
  EXPECT_EQ(Verdict(there_.JoinOrCreateGame(bob)), "GAME_NOT_FOUND");
  EXPECT_OK(there_.CreateGame(Text("game_id: 'g' request_id: 'another'")));
  EXPECT_EQ(Verdict(here_.CreateGame(game)), "GAME_NOT_FOUND");
}

TEST_P(EventsTest, AnImportedGameGivesNoResult) {
  ASSERT_OK(here_.CreateGame(Text("game_id: 'g' imported: true")));
  EXPECT_HAS(here_.EndGame(Text("game_id: 'g' draw: true")),
             "game { imported: true }");
  EXPECT_THAT(IdsOf(there_.ListResults({}).value()), IsEmpty());
}

TEST_P(EventsTest, GetStateGivesTheEventsAfterAVersion) {
  ASSERT_OK(here_.CreateGame(Text("game_id: 'g'")));
  ASSERT_OK(PlayAll(here_, "g", "00 11 22"));
  EXPECT_HAS(there_.GetState(
                 Text("game_id: 'g' include_events: true after_version: 2")),
             "game { version: 4 } events: [{ version: 3 player_id: 'O' moved { "
             "row: 1 } }, { version: 4 }]");
  EXPECT_HAS(
      there_.GetState(Text("game_id: 'g' include_events: true at_version: 2")),
      "events: [{ created {} }, { version: 2 }]");
  EXPECT_EQ(Verdict(there_.GetState(
                Text("game_id: 'g' after_version: 5 wait { seconds: 60 }"))),
            "VERSION_NOT_REACHED");
}

TEST_P(EventsTest, GetStateWaitsForAChangeOrForTheEnd) {
  ASSERT_OK(here_.CreateGame(Text("game_id: 'g'")));
  EXPECT_HAS(there_.GetState(
                 Text("game_id: 'g' after_version: 1 wait { nanos: 1000000 }")),
             "game { version: 1 }");
  auto changed = std::async([&] {
    return there_.GetState(
        Text("game_id: 'g' after_version: 1 wait { seconds: 60 }"));
  });
  EXPECT_EQ(changed.wait_for(std::chrono::milliseconds(200)),
            std::future_status::timeout);
  ASSERT_OK(here_.Resign(Text("game_id: 'g' player_id: 'X'")));
  EXPECT_HAS(changed.get(), "game { version: 2 }");
  EXPECT_HAS(there_.GetState(
                 Text("game_id: 'g' after_version: 2 wait { seconds: 60 }")),
             "game { result_is_final: true }");
}

TEST_P(EventsTest, AWatchResumesOnlyInTheSameGameAndHistory) {
  const v1::Game game = here_.CreateGame(Text("game_id: 'g'")).value().game();
  ASSERT_OK(Play(here_, "g", "X", 0, 0));
  v1::WatchGameRequest resume =
      Text("game_id: 'g' after_version: 1 uid: '", game.uid(), "'");
  *resume.mutable_after_time() = game.update_time();
  const auto glance = [](const auto&) { return false; };
  EXPECT_OK(there_.WatchGame(resume, glance));
  resume.mutable_after_time()->set_seconds(1);
  EXPECT_EQ(Verdict(there_.WatchGame(resume, glance)), "VERSION_NOT_REACHED");
  ASSERT_OK(here_.DeleteGame(Text("game_id: 'g'")));
  ASSERT_OK(here_.CreateGame(Text("game_id: 'g'")));
  EXPECT_EQ(Verdict(there_.WatchGame(resume, glance)), "GAME_NOT_FOUND");
}

TEST(CopiedEventsTest, KeepTheirCursorsSpentRequestsAndRevocations) {
  const std::string from = "--store=" + NewStore("sqlite");
  const std::string to = NewStore("postgres");
  std::optional<Server> server(Arguments{from});
  client::Client client = Connect(server->address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  v1::ListEventsRequest request;
  EXPECT_THAT(CatchUp(client, request), ElementsAre("g 1"));
  const v1::CreateGameRequest spent = Text("game_id: 'gone' request_id: 'r'");
  ASSERT_OK(client.CreateGame(spent));
  ASSERT_OK(client.DeleteGame(Text("game_id: 'gone'")));
  ASSERT_OK(Play(client, "g", "X", 0, 0));
  const std::string token =
      client.GetSeatToken(Text("game_id: 'g' player_id: 'O'"))->seat_token();
  ASSERT_OK(client.RevokeTokens(Text("all_games: true player_id: 'O'")));
  server.reset();
  ASSERT_EQ(RunToEnd({kServerBinary, "copy", from, "--to=" + to}).code, 0);

  server.emplace(Arguments{"--store=" + to});
  client = Connect(server->address());
  EXPECT_EQ(Verdict(client.CreateGame(spent)), "GAME_NOT_FOUND");
  EXPECT_EQ(Verdict(Play(Connect(server->address(), {.credential = token}), "g",
                         "O", 1, 1)),
            "BAD_CREDENTIALS");
  ASSERT_OK(Play(client, "g", "O", 1, 1));
  EXPECT_THAT(CatchUp(client, request),
              ElementsAre("gone deleted", "g 2", "g 3"));
}

TEST(PostgresEventsTest,
     ALongTransactionHoldsNothingUpAndADumpKeepsTheCursors) {
  Postgres postgres;
  const Server server({"--store=" + postgres.Url()});
  const client::Client client = Connect(server.address());
  const OpenTransaction stranger(postgres, "SELECT pg_current_xact_id()");
  ASSERT_OK(client.CreateGame(Text("game_id: 'g'")));
  v1::ListEventsRequest before;
  EXPECT_THAT(CatchUp(client, before), ElementsAre("g 1"));
  ASSERT_OK(Play(client, "g", "X", 0, 0));
  const std::string dump = RunToEnd({"pg_dump", postgres.Url()}).out;
  ASSERT_OK(Play(client, "g", "O", 1, 1));
  v1::ListEventsRequest after = before;
  EXPECT_THAT(CatchUp(client, after), ElementsAre("g 2", "g 3"));

  const Postgres fresh;
  ASSERT_EQ(RunToEnd({"psql", "-Xq", fresh.Url()}, dump).code, 0);
  const Server restored({"--store=" + fresh.Url()});
  EXPECT_THAT(CatchUp(Connect(restored.address()), before), ElementsAre("g 2"));
  EXPECT_THAT(Said(Connect(restored.address()).ListEvents(after)),
              HasSubstr("is ahead"));
}

}  // namespace
}  // namespace tictactoe::test
