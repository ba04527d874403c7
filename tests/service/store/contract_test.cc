// One suite for every store.

#include <mutex>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "service/store/memory/store.h"
#include "service/store/postgres/store.h"
#include "service/store/sqlite/store.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// In the past, since PostgreSQL minds a server that is ahead of its own clock.
absl::Time At(int seconds) {
  return absl::FromUnixSeconds(1'700'000'000 + seconds);
}

Write First(const std::string& game_id, int created = 0, Listing listing = {}) {
  Write write = {.game_id = game_id,
                 .uid = UidOf(game_id),
                 .version = 1,
                 .record = std::string("one\0\xff", 5),
                 .create_time = At(created),
                 .touched = At(created),
                 .listing = listing};
  write.time = At(created);
  write.label = listing.label;
  return write;
}

Write Next(Write write, const std::string& record) {
  ++write.version;
  write.record = record;
  write.listing.reset();
  return write;
}

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  StoreTest() {
    if (GetParam() == "memory") store_ = NewMemoryStore(1000);
    if (GetParam() == "sqlite")
      store_ = OpenSqliteStore(TempPath("games.db")).value();
    if (GetParam() == "postgres")
      store_ = OpenPostgresStore(NewStore("postgres")).value();
  }

  absl::Status Append(Write write, const Write* sequel = nullptr) {
    if (sequel != nullptr) write.sequels = {*sequel};
    return Wait(store_->Append(write));
  }
  absl::StatusOr<StoredGame> Load(const std::string& game_id,
                                  LogEnd known = {}) {
    return Wait(store_->Load(game_id, known));
  }
  std::vector<std::string> List(ListQuery query) {
    if (query.limit == 0) query.limit = 100;
    std::vector<std::string> game_ids;
    const auto games = Wait(store_->List(query));
    for (const StoredGame& game : games.value().games)
      game_ids.push_back(game.key.game_id);
    return game_ids;
  }
  std::vector<std::string> Delete(const IdRange& range,
                                  absl::Time cutoff = absl::InfiniteFuture()) {
    return Wait(store_->Delete({{range}, cutoff})).value();
  }

  // From the query's place, which it moves on.
  std::vector<std::string> Results(FeedQuery& query) {
    EXPECT_OK(Wait(store_->NumberFeed()));
    std::vector<std::string> game_ids;
    const auto results = Wait(store_->ListResults(query));
    for (const StoredResult& result : results.value().value()) {
      game_ids.push_back(result.game.key.game_id);
      query.after = result.place;
    }
    return game_ids;
  }

  // The entries that are kept after that place, as "a g 1 label".
  std::vector<std::string> Entries(FeedPlace after = {}) {
    EXPECT_OK(Wait(store_->NumberFeed()));
    std::vector<std::string> entries;
    const FeedPart part = Wait(store_->ReadFeed(after, 100)).value();
    for (const FeedRun& run : part.runs) {
      for (const auto line :
           absl::StrSplit(run.lines, '\n', absl::SkipEmpty())) {
        const Notice entry = ParseLine(line).value();
        entries.push_back(absl::StrCat(line.substr(0, 1), " ", entry.game_id,
                                       " ", entry.log_end.version, " ",
                                       entry.label));
      }
    }
    return entries;
  }

  // Of a server that is up and holds nothing.
  HeartbeatAnswer Beat(int second, std::vector<Outage> outages = {},
                       std::optional<absl::Time> knows_until = {}) {
    return Wait(store_->Beat({1,
                              1,
                              {At(second), At(second), At(second)},
                              std::move(outages),
                              knows_until}))
        .value();
  }

  std::unique_ptr<Store> store_;
};

TEST_P(StoreTest, GivesBackWhatWasAppended) {
  EXPECT_TRUE(absl::IsNotFound(Load("g").status()));
  const Write first = First("g", 7);
  ASSERT_OK(Append(first));
  ASSERT_OK(Append(Next(first, "two")));
  const StoredGame whole = Load("g", {UidOf("another"), 1}).value();
  EXPECT_EQ(whole.records, first.record + "two");
  EXPECT_EQ(whole.key, (SortKey{At(7), "g"}));
  EXPECT_EQ(whole.log_end, (LogEnd{first.uid, 2}));
  const StoredGame rest = Load("g", {first.uid, 1}).value();
  EXPECT_EQ(rest.records, rest.first_version == 2 ? "two" : whole.records);
  EXPECT_EQ(store_->secret().size(), kSecretBytes);
}

TEST_P(StoreTest, AcceptsOnlyTheNextVersionOfTheSameUid) {
  const Write first = First("g");
  EXPECT_TRUE(absl::IsAborted(Append(Next(first, "early"))));
  ASSERT_OK(Append(first));
  EXPECT_TRUE(absl::IsAborted(Append(first)));
  EXPECT_TRUE(absl::IsAborted(Append(Next(Next(first, ""), "gap"))));
  Write stranger = Next(first, "stranger");
  stranger.uid = UidOf("stranger");
  EXPECT_TRUE(absl::IsAborted(Append(stranger)));
  EXPECT_EQ(Load("g")->records, first.record);
}

TEST_P(StoreTest, OfRivalAppendsInOneBatchOneIsStoredForEachGame) {
  std::vector<Write> writes(200);
  std::atomic<int> stored = 0;
  std::vector<Task<>> appends;
  for (int i = 0; Write& write : writes) {
    write = First(absl::StrCat("g", i++ % 50));
    appends.push_back(
        [](Task<absl::Status> append, std::atomic<int>& count) -> Task<> {
          if ((co_await append).ok()) ++count;
        }(store_->Append(write), stored));
  }
  Wait(WhenAll(std::move(appends)));
  EXPECT_EQ(stored, 50);
  EXPECT_EQ(List({}).size(), 50);
}

TEST_P(StoreTest, ASequelIsStoredWithItsWriteOrNotAtAll) {
  const Write first = First("m:1");
  const Write sequel = First("m:2");
  EXPECT_TRUE(absl::IsAborted(Append(Next(first, "end"), &sequel)));
  EXPECT_FALSE(Load("m:2").ok());
  ASSERT_OK(Append(first));
  ASSERT_OK(Append(Next(first, "end"), &sequel));
  EXPECT_EQ(Wait(store_->Count({"m:", "m::"})).value(), 2);
}

TEST_P(StoreTest, ASequelIsNotStoredWhenItsWritesClaimIsTaken) {
  Write holder = First("holder");
  holder.claims = {"taken"};
  ASSERT_OK(Append(holder));
  // Each rival follows a write that is stored, mostly in the same batch.
  std::vector<Write> writes;
  for (int pair = 10; pair < 60; ++pair) {
    writes.push_back(First(absl::StrCat(pair, "a")));
    Write& rival = writes.emplace_back(First(absl::StrCat(pair, "b")));
    rival.claims = holder.claims;
    rival.sequels = {First(absl::StrCat(pair, "c"))};
  }
  std::vector<Task<absl::Status>> appends;
  appends.reserve(writes.size());
  for (const Write& write : writes) appends.push_back(store_->Append(write));
  Wait(WhenAll(std::move(appends)));
  EXPECT_EQ(Wait(store_->Count({"10", "60"})).value(), 50);
}

TEST_P(StoreTest, ListsByEveryMixOfFiltersInOrder) {
  const std::string odd = R"(a "b", {c}\ NULL é)";
  ASSERT_OK(Append(First("b", 1, {Phase::kInProgress, "cup", {"ann", odd}})));
  ASSERT_OK(Append(First("B", 1, {Phase::kFinalWin, odd, {"ann", "bob"}})));
  const Write waiting = First("z", 0, {Phase::kWaiting, "cup", {}});
  ASSERT_OK(Append(waiting));
  EXPECT_THAT(List({}), ElementsAre("z", "B", "b"));
  EXPECT_THAT(List({.after = {At(0), "z"}, .limit = 1}), ElementsAre("B"));
  EXPECT_THAT(List({.after = {At(1), "B"}}), ElementsAre("b"));
  EXPECT_THAT(List({.player_id = "ann"}), ElementsAre("B", "b"));
  EXPECT_THAT(List({.player_id = odd, .label = "cup"}), ElementsAre("b"));
  EXPECT_THAT(List({.label = odd}), ElementsAre("B"));
  EXPECT_THAT(List({.phases = {}}), IsEmpty());

  Write joined = Next(waiting, "joined");
  joined.listing = {Phase::kInProgress, "cup", {"bob", "cat"}};
  ASSERT_OK(Append(joined));
  EXPECT_THAT(List({.phases = {Phase::kWaiting}}), IsEmpty());
  EXPECT_THAT(List({.player_id = "bob", .phases = {Phase::kInProgress}}),
              ElementsAre("z"));
  EXPECT_EQ(Wait(store_->List({.limit = 1}))->games.front().records,
            waiting.record + "joined");
}

TEST_P(StoreTest, APageEndsAtItsLimitOrOnceItHasEnoughEvents) {
  for (const char* id : {"a", "b", "c"}) {
    ASSERT_OK(Append(First(id)));
    ASSERT_OK(Append(Next(First(id), "two")));
  }
  for (const auto& [query, games] : std::vector<std::pair<ListQuery, int>>{
           {{.limit = 3}, 3},
           {{.limit = 2}, 2},
           {{.limit = 9, .enough_events = 1}, 1},
           {{.limit = 9, .enough_events = 4}, 2},
           {{.limit = 9, .enough_events = 5}, 3}}) {
    const StoredPage page = Wait(store_->List(query)).value();
    EXPECT_EQ(page.games.size(), games);
    EXPECT_EQ(page.more, games < 3);
  }
}

TEST_P(StoreTest, KeepsOutagesForAsLongAsAGameCanClaimThem) {
  Outage all = {"", At(1), At(2), absl::Seconds(4)};
  const Outage own = {"a", At(3), At(4), absl::Seconds(5)};
  EXPECT_TRUE(Beat(0, {all}).idle);
  for (const char* id : {"a", "b"}) {
    Write timed = First(id);
    timed.due = At(999);
    ASSERT_OK(Append(timed));
  }
  ASSERT_OK(Append(First("untimed")));
  EXPECT_THAT(
      Beat(5, {all, own, {"untimed", At(3), At(4)}, {"none", At(3), At(4)}},
           At(0))
          .outages,
      UnorderedElementsAre(all, own));
  Beat(6, {{"", At(1), At(3)}}, At(5));
  all.end = At(3);
  EXPECT_THAT(Beat(7).outages, UnorderedElementsAre(all, own));

  Delete({"a", "a"});
  EXPECT_THAT(Beat(8).outages, ElementsAre(all));
  Delete({"b", "b"});
  EXPECT_TRUE(Beat(9).idle);
  Write timed = First("c");
  timed.due = At(999);
  ASSERT_OK(Append(timed));
  EXPECT_THAT(Beat(10).outages, IsEmpty());
}

TEST_P(StoreTest, TellsAServerThatStartsWhenTheLastWasUp) {
  Write timed = First("g");
  timed.due = At(999);
  ASSERT_OK(Append(timed));
  Beat(5);
  const HeartbeatAnswer answer =
      Wait(store_->Beat({2, 2, {.time = At(9), .settled = At(9)}})).value();
  EXPECT_THAT(answer.servers, testing::Contains(testing::Field(
                                  &ServerReport::up_until, At(5))));
}

TEST_P(StoreTest, StoresARoutineHeartbeatOnlyIfSomethingIsNear) {
  const auto last_stored_after = [&](int second) {
    const ServerReport report = {At(second), At(second), At(second)};
    const Heartbeat beat = {1, 1, report, {}, At(0), /*routine=*/true};
    EXPECT_OK(Wait(store_->Beat(beat)));
    return Wait(store_->Beat(beat)).value().servers.at(0).time;
  };
  Write timed = First("g");
  timed.due = At(10) + kNear;
  ASSERT_OK(Append(timed));
  EXPECT_TRUE(Beat(1).quiet);
  EXPECT_EQ(last_stored_after(9), At(1));
  EXPECT_EQ(last_stored_after(11), At(11));
}

TEST_P(StoreTest, ADeadServersBotTurnsAreAdoptedOnce) {
  for (const auto& [id, host] :
       {std::pair{"low", -7}, {"mine", 1}, {"high", 7}}) {
    Write turn = First(id);
    turn.bot_host = host;
    ASSERT_OK(Append(turn));
  }
  ASSERT_OK(Append(First("no bot")));
  Beat(10);
  std::vector<std::string> adopted;
  for (int call = 0; call < 3; ++call) {
    const auto page =
        Wait(store_->AdoptBotTurns(1, At(10), /*limit=*/1)).value();
    EXPECT_EQ(page.size(), call < 2 ? 1 : 0);
    adopted.insert(adopted.end(), page.begin(), page.end());
  }
  EXPECT_THAT(adopted, UnorderedElementsAre("low", "high"));
}

TEST_P(StoreTest, KeepsDueTimesInOrderUntilTheyAreCleared) {
  Write late = First("late");
  Write soon = First("soon");
  late.due = At(9);
  soon.due = At(3);
  for (const Write& write : {late, soon, First("never")})
    ASSERT_OK(Append(write));
  EXPECT_THAT(Wait(store_->Due({}, 9)).value(),
              ElementsAre(SortKey{At(3), "soon"}, SortKey{At(9), "late"}));
  EXPECT_THAT(Wait(store_->Due({At(3), "soon"}, 9)).value(),
              ElementsAre(SortKey{At(9), "late"}));
  late.due.reset();
  ASSERT_OK(Append(Next(late, "done")));
  EXPECT_EQ(Wait(store_->Due({}, 9))->size(), 1);
}

TEST_P(StoreTest, ATouchMovesAGameDownTheLineForRetention) {
  Write touched = Next(First("first", 1), "move");
  touched.touched = At(5);
  for (const Write& write : {First("first", 1), First("second", 2), touched})
    ASSERT_OK(Append(write));
  EXPECT_THAT(Wait(store_->Untouched(At(6), 9)).value(),
              ElementsAre("second", "first"));
  EXPECT_THAT(Wait(store_->Untouched(At(5), 9)).value(), ElementsAre("second"));
}

TEST_P(StoreTest, DeletesARangeWholeUnlessPartOfItWasTouched) {
  Write kept_by_sequel = First("m:1");
  kept_by_sequel.touched.reset();
  for (const Write& write :
       {kept_by_sequel, First("m:2", 5), First("m", 1), First("m.x", 9)}) {
    ASSERT_OK(Append(write));
  }
  EXPECT_THAT(Wait(store_->Untouched(At(9), 9)).value(),
              ElementsAre("m", "m:2"));
  EXPECT_THAT(Delete({"m:", "m::"}, At(5)), IsEmpty());
  EXPECT_THAT(Delete({"m:", "m::"}, At(6)), UnorderedElementsAre("m:1", "m:2"));
  EXPECT_THAT(Delete({"m", "m"}), ElementsAre("m"));
  EXPECT_THAT(List({}), ElementsAre("m.x"));
  ASSERT_OK(Append(First("m")));
  EXPECT_EQ(Load("m")->records, First("m").record);
}

// The first release stored such games with a time of touch.
TEST_P(StoreTest, RetentionSparesAGameWithADueTime) {
  Write timed = First("g");
  timed.due = At(1);
  ASSERT_OK(Append(timed));
  EXPECT_THAT(Wait(store_->Untouched(At(9), 9)).value(), IsEmpty());
  EXPECT_THAT(Delete({"g", "g"}, At(9)), IsEmpty());
  EXPECT_THAT(Delete({"g", "g"}), ElementsAre("g"));
}

TEST_P(StoreTest, AGuardedDeleteNeedsItsUidAndVersion) {
  ASSERT_OK(Append(First("g")));
  const auto deleted = [&](LogEnd expected) {
    return Wait(store_->Delete(
                    {.ranges = {{"g", "g"}}, .guard = Guard{"g", expected}}))
        .value()
        .size();
  };
  EXPECT_EQ(deleted({UidOf("other")}), 0);
  EXPECT_EQ(deleted({UidOf("g"), 2}), 0);
  EXPECT_EQ(deleted({UidOf("g"), 1}), 1);
}

TEST_P(StoreTest, TellsOfEachChangeOnceAndInOrder) {
  std::mutex mu;
  std::vector<std::string> heard;
  store_->notices().Listen([&](const Notice& notice) {
    if (notice.kind == Notice::Kind::kAppendedHere) return;
    std::string text = absl::StrCat(
        std::string(1, static_cast<char>(notice.kind)), " ", notice.game_id);
    if (notice.kind == Notice::Kind::kAppended)
      absl::StrAppend(&text, " ", notice.log_end.version);
    if (notice.listing != nullptr)
      absl::StrAppend(&text, " ", notice.listing->label, " ",
                      absl::StrJoin(notice.listing->player_ids, "/"));
    EXPECT_EQ(notice.log_end.uid, UidOf("g"));
    const std::scoped_lock lock(mu);
    heard.push_back(text);
  });
  const Notices::Interest interest(store_->notices());
  const Write first =
      First("g", 0, {Phase::kWaiting, "a cup", {"ann lee", "bob"}});
  ASSERT_OK(Append(first));
  EXPECT_FALSE(Append(first).ok());
  ASSERT_OK(Append(Next(first, "two")));
  Delete({"g", "g"});
  EXPECT_TRUE(Eventually([&] {
    const std::scoped_lock lock(mu);
    return heard.size() >= 3;
  }));
  store_->notices().Listen({});
  EXPECT_THAT(heard, ElementsAre("a g 1 a cup ann lee/bob", "a g 2", "d g"));
}

TEST_P(StoreTest, ARevocationReachesAWholeRangeItsSequelsAndItsWriters) {
  const auto later_round = [](const std::string& game_id) {
    Write write = First(game_id);
    write.head = "m:1";
    return write;
  };
  for (const Write& write : {First("m:1"), later_round("m:2"), First("n")})
    ASSERT_OK(Append(write));
  const std::string record("\0\xff!", 3);
  const auto revoke = [&](std::string_view uid, int known) {
    return Wait(store_->Revoke(
                    {{"m:", "m::"}, {"m:2", {UidOf(uid)}}, known, record}))
        .value();
  };
  EXPECT_THAT(revoke("other", 0), IsEmpty());
  EXPECT_THAT(revoke("m:2", 0), UnorderedElementsAre("m:1", "m:2"));
  EXPECT_THAT(revoke("m:2", 0), IsEmpty());
  EXPECT_EQ(revoke("m:2", 3).size(), 2);

  Write end = Next(First("m:2"), "end");
  const Write sequel = later_round("m:3");
  EXPECT_TRUE(absl::IsAborted(Append(end, &sequel)));
  end.revocation_bytes = 6;
  ASSERT_OK(Append(end, &sequel));
  EXPECT_EQ(Load("m:3")->revocations, record + record);
  EXPECT_EQ(Wait(store_->List({.limit = 2}))->games[1].revocations,
            record + record);
  EXPECT_EQ(Load("n")->revocations, "");
}

TEST_P(StoreTest, DeletesManyRangesAtOnceGoingByTheLastTouch) {
  Write touched = Next(First("b"), "move");
  touched.touched = At(5);
  for (const Write& write : {First("a"), First("b"), touched, First("c")})
    ASSERT_OK(Append(write));
  const std::vector<IdRange> ranges = {
      {"a", "a"}, {"b", "b"}, {"none", "none"}, {"c", "c"}};
  EXPECT_THAT(Wait(store_->Delete({ranges, At(5)})).value(),
              ElementsAre("a", "c"));
}

TEST_P(StoreTest, ResultsComeAsTheyEndAndNoNumberIsGivenTwice) {
  const auto end = [&](const std::string& game_id, const std::string& label) {
    Write write = Next(First(game_id), "end");
    write.listing = {Phase::kAborted, label};
    write.label = label;
    ASSERT_OK(Append(write));
  };
  for (const char* id : {"a", "b", "c", "d", "e"}) ASSERT_OK(Append(First(id)));
  FeedQuery all = {.limit = 2};
  EXPECT_THAT(Results(all), IsEmpty());
  end("c", "cup");
  end("a", "");
  end("d", "cups");
  EXPECT_THAT(Results(all), ElementsAre("c", "a"));
  EXPECT_THAT(Results(all), ElementsAre("d"));
  Delete({"d", "d"});
  end("b", "cup");
  EXPECT_THAT(Results(all), ElementsAre("b"));
  EXPECT_THAT(Results(all), IsEmpty());

  FeedQuery cup = {.label = "cup", .limit = 9};
  EXPECT_THAT(Results(cup), ElementsAre("c", "b"));
  FeedQuery short_page = {.limit = 9, .enough_events = 3};
  EXPECT_THAT(Results(short_page), ElementsAre("c", "a"));

  const auto [epoch, number] = all.after;
  for (const FeedPlace unknown :
       {FeedPlace{epoch, number + 1}, FeedPlace{epoch + 1, 1}})
    EXPECT_FALSE(
        Wait(store_->ListResults({"", unknown, 9})).value().has_value());
}

TEST_P(StoreTest, TheFeedHasEachChangeUntilItIsForgotten) {
  const Write first = First("g", 1, {Phase::kWaiting, "a cup", {"ann"}});
  ASSERT_OK(Append(first));
  ASSERT_OK(Append(Next(first, "two")));
  EXPECT_THAT(Entries(), ElementsAre("a g 1 a cup", "a g 2 a cup"));
  EXPECT_TRUE(Wait(store_->LoadAll({{{"g", {first.uid, 1}}}}))
                  ->at(0)
                  .records.starts_with(first.record));
  ASSERT_OK(Wait(store_->Delete({.ranges = {{"g", "g"}}, .time = At(5)})));
  ASSERT_OK(Append(First("h", 6)));
  EXPECT_EQ(Entries().size(), 4);
  EXPECT_EQ(
      Wait(store_->LoadAll({{{"g", {first.uid, 1}}}}))->at(0).log_end.version,
      0);

  ASSERT_OK(Wait(store_->Forget(At(3))));
  EXPECT_THAT(Entries(), ElementsAre("d g 2 a cup", "a h 1 "));
  EXPECT_EQ(Wait(store_->ReadFeed({}, 0))->forgotten, 2);
  ASSERT_OK(Wait(store_->Forget(At(9))));
  const FeedPart empty = Wait(store_->ReadFeed({}, 9)).value();
  EXPECT_EQ(empty.forgotten, 4);
  EXPECT_THAT(empty.runs, IsEmpty());
  ASSERT_OK(Append(First("i", 10)));
  EXPECT_THAT(Entries(empty.newest), ElementsAre("a i 1 "));
  EXPECT_TRUE(Wait(store_->ReadFeed(empty.newest, 0))->knows_place);
}

TEST(MemoryFeedTest, IsBoundedByACount) {
  const std::unique_ptr<Store> store = NewMemoryStore(1, /*max_entries=*/1000);
  for (int game = 0; game < 5000; ++game) {
    ASSERT_OK(Wait(store->Append(First("g"))));
    ASSERT_OK(Wait(store->Delete({{{"g", "g"}}})));
  }
  EXPECT_THAT(Wait(store->ReadFeed({}, 0))->forgotten,
              testing::AllOf(testing::Ge(9000), testing::Lt(9500)));
}

TEST_P(StoreTest, AClaimHasOneHolderUntilItIsGivenUpOrItsGameDeleted) {
  const std::vector<std::string> claims = {"a \"pool\"", "ticket"};
  const auto holders = [&] { return Wait(store_->Holders(claims)).value(); };
  Write first = First("g");
  first.claims = claims;
  ASSERT_OK(Append(first));
  Write rival = First("h");
  rival.claims = {claims[0]};
  EXPECT_TRUE(absl::IsAborted(Append(rival)));
  EXPECT_TRUE(absl::IsNotFound(Load("h").status()));
  EXPECT_THAT(holders(), ElementsAre("g", "g"));

  Write next = Next(First("g"), "two");
  next.gives_up = claims[0];
  ASSERT_OK(Append(next));
  ASSERT_OK(Append(rival));
  ASSERT_OK(Append(Next(next, "three")));
  EXPECT_THAT(holders(), ElementsAre("h", "g"));
  Delete({"g", "g"});
  EXPECT_THAT(holders(), ElementsAre("h", ""));
}

INSTANTIATE_TEST_SUITE_P(All, StoreTest,
                         testing::Values("memory", "sqlite", "postgres"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tictactoe::test
