#include <future>
#include <thread>

#include "tests/e2e/on_each_store.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void Finish(const client::Client& client, std::string_view game_id,
            std::string_view label = "") {
  ASSERT_OK(
      client.CreateGame(Text("game_id: '", game_id, "' label: '", label, "'")));
  ASSERT_OK(client.EndGame(Text("game_id: '", game_id, "' draw: true")));
}

// The next page, after which it moves the request's cursor on.
std::vector<std::string> Next(const client::Client& client,
                              v1::ListResultsRequest& request) {
  const v1::ListResultsResponse page = client.ListResults(request).value();
  EXPECT_NE(page.next_cursor(), "");
  request.set_cursor(page.next_cursor());
  return IdsOf(page);
}

class ResultsTest : public OnEachStore {};
INSTANTIATE_ON_EACH_STORE(ResultsTest);

TEST_P(ResultsTest, GamesComeAsTheyBecomeFinalWhateverTheirAge) {
  v1::ListResultsRequest all = Text("page_size: 2");
  EXPECT_THAT(Next(there_, all), IsEmpty());
  ASSERT_OK(here_.CreateGame(Text("game_id: 'old' label: 'cup'")));
  ASSERT_OK(PlayAll(here_, "old", "00 10 01 11 02"));
  ASSERT_OK(here_.CreateMatch(Text("match_id: 'm' rounds: 3 label: 'cup'")));
  ASSERT_OK(PlayAll(here_, "m:1", "00 10 01 11 02"));
  ASSERT_OK(here_.EndGame(Text("game_id: 'm:2' abort: true")));
  Finish(here_, "deleted");
  Finish(here_, "new");
  EXPECT_THAT(Next(there_, all), ElementsAre("m:1", "m:2"));
  ASSERT_OK(here_.DeleteGame(Text("game_id: 'deleted'")));
  EXPECT_THAT(Next(here_, all), ElementsAre("new"));
  EXPECT_THAT(Next(there_, all), IsEmpty()) << "its win can still be undone";

  ASSERT_OK(here_.EndGame(Text("game_id: 'old' winner_id: 'O'")));
  EXPECT_HAS(there_.ListResults(all),
             "games { game_id: 'old' winner_id: 'O' result_is_final: true }");
  EXPECT_THAT(IdsOf(there_.ListResults(Text("label: 'cup'")).value()),
              ElementsAre("m:1", "m:2", "old"));
}

TEST_P(ResultsTest, AWaitEndsWithAResultOfItsLabelOrEmpty) {
  v1::ListResultsRequest request = Text("label: 'cup' wait { nanos: 1000000 }");
  EXPECT_THAT(Next(there_, request), IsEmpty());
  request.mutable_wait()->set_seconds(59);
  auto page = std::async([&] { return Next(there_, request); });
  Finish(here_, "other");
  EXPECT_EQ(page.wait_for(std::chrono::milliseconds(200)),
            std::future_status::timeout);
  Finish(here_, "ours", "cup");
  ASSERT_EQ(page.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  EXPECT_THAT(page.get(), ElementsAre("ours"));
}

TEST_P(ResultsTest, BadInputNamesItsField) {
  const std::string cursor = here_.ListResults({})->next_cursor();
  for (const auto& [field, request] :
       std::vector<std::pair<std::string, std::string>>{
           {"cursor", "cursor: 'nonsense'"},
           {"cursor", "label: 'cup' cursor: '" + cursor + "'"},
           {"wait", "wait { seconds: 61 }"},
           {"wait", "wait { seconds: -1 }"},
           {"page_size", "page_size: -1"},
           {"label", "label: '\\t'"}}) {
    EXPECT_THAT(Said(here_.ListResults(Text(request))),
                HasSubstr("INVALID_FIELD: " + field + " "));
  }
  const Server stranger({"--store=" + NewStore(GetParam())});
  EXPECT_THAT(Said(Connect(stranger.address())
                       .ListResults(Text("cursor: '", cursor, "'"))),
              HasSubstr("from this store"));
}

TEST(FollowResultsTest, GoesOnThroughAKillUntilItIsStopped) {
  Server server({"--store=" + NewStore("sqlite")});
  const client::Client client = Connect(server.address());
  Finish(client, "g0");
  std::vector<std::string> seen;
  std::stop_source stop;
  std::jthread stopper;
  EXPECT_TRUE(absl::IsCancelled(client.FollowResults(
      {},
      [&](const v1::ListResultsResponse& page) {
        for (const std::string& id : IdsOf(page)) seen.push_back(id);
        if (seen.size() == 3) {
          stopper = std::jthread([&] {
            absl::SleepFor(absl::Milliseconds(50));
            stop.request_stop();
          });
          return true;
        }
        Finish(client, absl::StrCat("g", seen.size()));
        server.process().Stop(SIGKILL);
        server.Start();
        return true;
      },
      stop.get_token())));
  EXPECT_THAT(seen, ElementsAre("g0", "g1", "g2"));
}

class RestoreTest : public testing::TestWithParam<std::string> {
 protected:
  // A new store that holds what this one does now.
  std::string BackUp() {
    std::string copy = NewStore(GetParam());
    const Finished done =
        GetParam() == "sqlite"
            ? RunToEnd({kServerBinary, "backup", "--store=" + store_,
                        "--to=" + copy.substr(copy.find(':') + 1)})
            : RunToEnd({"psql", "-Xq", "-v", "ON_ERROR_STOP=1", copy},
                       RunToEnd({"pg_dump", store_}).out);
    EXPECT_EQ(done.code, 0) << done.err;
    return copy;
  }

  const std::string store_ = NewStore(GetParam());
};
INSTANTIATE_TEST_SUITE_P(All, RestoreTest,
                         testing::Values("sqlite", "postgres"),
                         [](const auto& test) { return test.param; });

TEST_P(RestoreTest, ACursorFromBeforeTheBackupWorksAndALaterOneNeverDoes) {
  const Server first({"--store=" + store_});
  client::Client client = Connect(first.address());
  v1::ListResultsRequest before;
  Finish(client, "read");
  EXPECT_THAT(Next(client, before), ElementsAre("read"));
  Finish(client, "unread");
  const std::string backup = BackUp();
  Finish(client, "lost");
  v1::ListResultsRequest after = before;
  EXPECT_THAT(Next(client, after), ElementsAre("unread", "lost"));

  const Server restored({"--store=" + backup});
  client = Connect(restored.address());
  EXPECT_THAT(Said(client.ListResults(after)),
              HasSubstr("INVALID_FIELD: cursor is ahead"));
  Finish(client, "new1");
  Finish(client, "new2");
  EXPECT_THAT(Next(client, before), ElementsAre("unread", "new1", "new2"));
  EXPECT_THAT(Said(client.ListResults(after)),
              HasSubstr("INVALID_FIELD: cursor is ahead"))
      << "its number has been given again";
}

TEST(CopiedResultsTest, KeepTheirOrderAndTheirCursors) {
  const std::string from = "--store=" + NewStore("sqlite");
  const std::string to = NewStore("postgres");
  std::optional<Server> server(Arguments{from});
  client::Client client = Connect(server->address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'late' label: 'cup'")));
  Finish(client, "first", "cup");
  Finish(client, "deleted");
  v1::ListResultsRequest request;
  EXPECT_THAT(Next(client, request), ElementsAre("first", "deleted"));
  ASSERT_OK(client.DeleteGame(Text("game_id: 'deleted'")));
  Finish(client, "second");
  ASSERT_OK(client.EndGame(Text("game_id: 'late' abort: true")));
  server.reset();
  for (int run = 0; run < 2; ++run)
    ASSERT_EQ(RunToEnd({kServerBinary, "copy", from, "--to=" + to}).code, 0);

  server.emplace(Arguments{"--store=" + to});
  client = Connect(server->address());
  Finish(client, "new");
  EXPECT_THAT(Next(client, request), ElementsAre("second", "late", "new"));
  EXPECT_THAT(IdsOf(client.ListResults(Text("label: 'cup'")).value()),
              ElementsAre("first", "late"));
}

TEST(SlowResultTest, IsNotPassedByWhenItCommitsAfterALaterOne) {
  Postgres postgres;
  const Server server({"--store=" + postgres.Url()});
  const client::Client client = Connect(server.address());
  Finish(client, "slow");
  ASSERT_THAT(IdsOf(client.ListResults({}).value()), ElementsAre("slow"));
  // Its ending goes back into a transaction that stays open for a while.
  postgres.Query(
      "CREATE TABLE held AS SELECT * FROM tictactoe.results; DELETE FROM "
      "tictactoe.results; CREATE TABLE go ()");
  Process slow({"psql", "-Xq", postgres.Url(), "-c", R"(
      INSERT INTO tictactoe.news (time, notices) SELECT 0, tictactoe.line('a', game_id, uid, 2, label) || E'\r1\t6' FROM held;
      DO 'BEGIN WHILE NOT EXISTS (SELECT FROM go) LOOP PERFORM pg_sleep(0.01); END LOOP; END')"});
  ASSERT_TRUE(Eventually([&] {
    return postgres.Query(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event = "
               "'PgSleep'") == "1";
  }));

  Finish(client, "quick");
  v1::ListResultsRequest request;
  EXPECT_THAT(Next(client, request), ElementsAre("quick"));
  postgres.Query("INSERT INTO go DEFAULT VALUES");
  ASSERT_EQ(slow.Wait(), 0) << slow.err();
  EXPECT_THAT(Next(client, request), ElementsAre("slow"));

  ASSERT_OK(client.DeleteGame(Text("game_id: 'slow'")));
  EXPECT_TRUE(Eventually([&] {
    return postgres.Query("SELECT game_id FROM tictactoe.results") == "quick";
  }));
}

TEST(DamagedResultTest, HoldsTheFeedUpUntilItIsDeleted) {
  Postgres postgres;
  const Server server({"--store=" + postgres.Url()});
  const client::Client client = Connect(server.address());
  for (const char* id : {"a", "b", "c"}) Finish(client, id);
  postgres.Query(
      "UPDATE tictactoe.events SET record = 'x' WHERE game_id = 'b' AND "
      "version = 2");
  const RowLock unrelated(postgres, "a");
  v1::ListResultsRequest request;
  EXPECT_THAT(Next(client, request), ElementsAre("a"));
  EXPECT_THAT(Said(client.ListResults(request)),
              HasSubstr("event 2 of game b is unreadable"));
  ASSERT_OK(client.DeleteGame(Text("game_id: 'b'")));
  EXPECT_THAT(Next(client, request), ElementsAre("c"));
}

}  // namespace
}  // namespace tictactoe::test
