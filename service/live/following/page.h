#ifndef SERVICE_LIVE_FOLLOWING_PAGE_H_
#define SERVICE_LIVE_FOLLOWING_PAGE_H_

#include <optional>
#include <vector>

#include "service/async/async_lock.h"
#include "service/async/thread_pool.h"
#include "service/live/access.h"
#include "service/live/caller.h"
#include "service/referee/game_state.h"
#include "service/store/store.h"

namespace tictactoe {

// One page of a list of games.
struct Page {
  std::vector<GameState> games;  // A damaged one is left out.
  std::optional<SortKey> next;   // To go on after; unset on the last page.
};

// One page of the feed of results.
struct Results {
  std::vector<GameState> games;
  FeedPlace end;
  bool full = false;
};

// Reads pages straight from the store, so that paging evicts no cached game. It
// reads one page at a time, which leaves the store's other connections free for
// moves. Lists, WatchGames and the feed each have their own. A page leaves
// out the games that are closed to the caller's token. Thread-safe.
class PageReader {
 public:
  PageReader(Store& store, Access& access) : store_(store), access_(access) {}

  // A page of long games is short. Ends on the reader's own thread.
  Task<absl::StatusOr<Page>> Read(ListQuery query, const Caller& caller);
  // It ends before a game that cannot be read, and fails if that is the first.
  Task<absl::StatusOr<Results>> Read(FeedQuery query, const Caller& caller);

 private:
  Task<absl::StatusOr<Results>> ReadOnce(FeedQuery query, const Caller& caller);
  AsyncLock& TurnOf(const Caller& caller) {
    return caller.grant && caller.grant->spectator() ? spectators_turn_ : turn_;
  }
  Task<absl::Status> Admit(const Caller& caller);
  bool MaySee(const Caller& caller, const GameLog& log) const {
    return !caller.grant || access_.Check(*caller.grant, log).ok();
  }

  Store& store_;
  Access& access_;
  AsyncLock turn_;
  AsyncLock spectators_turn_;  // Nobody else queues behind them.
  ThreadPool thread_{"pages", 1};
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_PAGE_H_
