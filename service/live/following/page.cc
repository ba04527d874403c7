#include "service/live/following/page.h"

#include "absl/cleanup/cleanup.h"
#include "absl/log/log.h"
#include "base/status_macros.h"
#include "service/live/log/game_log.h"
#include "service/referee/refusal.h"

namespace tictactoe {

namespace {

// A few milliseconds of reading and replaying.
constexpr int64_t kEventsAPage = 10'000;

// The store counts only events, but a set position has to be played too.
int64_t WorkOf(const GameState& state) {
  return state.version + state.initial_move_count();
}

}  // namespace

Task<absl::StatusOr<Page>> PageReader::Read(ListQuery query,
                                            const Caller& caller) {
  co_await AsyncLock::Acquire(TurnOf(caller));
  const absl::Cleanup release = [&] { TurnOf(caller).Release(); };
  CO_RETURN_IF_ERROR(co_await Admit(caller));
  query.enough_events = kEventsAPage;
  const absl::StatusOr<StoredPage> listed = co_await store_.List(query);
  co_await thread_.Enter();
  if (!listed.ok()) co_return StoreFailure(listed.status());
  Page page;
  if (listed->more) page.next = listed->games.back().key;
  int64_t work = 0;
  for (const StoredGame& stored : listed->games) {
    const absl::StatusOr<GameLog> log = GameLog::Replay(stored);
    if (log.ok()) {
      if (MaySee(caller, *log)) page.games.push_back(log->state());
      work += WorkOf(log->state());
      if (work < kEventsAPage || &stored == &listed->games.back()) continue;
      page.next = stored.key;
      break;
    } else {
      LOG_EVERY_N_SEC(ERROR, 10) << log.status().message();
    }
  }
  co_return page;
}

Task<absl::Status> PageReader::Admit(const Caller& caller) {
  if (caller.gone) co_return CallerGone();
  if (!caller.grant) co_return absl::OkStatus();
  co_return co_await access_.Admit(*caller.grant);
}

Task<absl::StatusOr<Results>> PageReader::Read(FeedQuery query,
                                               const Caller& caller) {
  while (true) {
    CO_ASSIGN_OR_RETURN(Results results, co_await ReadOnce(query, caller));
    if (!results.games.empty() || !results.full) co_return results;
    query.after = results.end;
  }
}

Task<absl::StatusOr<Results>> PageReader::ReadOnce(FeedQuery query,
                                                   const Caller& caller) {
  co_await AsyncLock::Acquire(TurnOf(caller));
  const absl::Cleanup release = [&] { TurnOf(caller).Release(); };
  CO_RETURN_IF_ERROR(co_await Admit(caller));
  query.enough_events = kEventsAPage;
  const absl::StatusOr<StoredResults> listed =
      co_await store_.ListResults(query);
  co_await thread_.Enter();
  if (!listed.ok()) co_return StoreFailure(listed.status());
  if (!listed->has_value()) co_return CursorIsAhead();

  Results results = {.end = query.after};
  int64_t work = 0;
  for (const StoredResult& stored : **listed) {
    const absl::StatusOr<GameLog> log = GameLog::Replay(stored.game);
    if (!log.ok() && results.games.empty())
      co_return StoreFailure(log.status());
    if (!log.ok()) break;
    if (MaySee(caller, *log)) results.games.push_back(log->state());
    results.end = stored.place;
    work += WorkOf(log->state());
    if (work >= kEventsAPage) break;
  }
  results.full = std::ssize(**listed) == query.limit || work >= kEventsAPage;
  co_return results;
}

}  // namespace tictactoe
