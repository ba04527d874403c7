#ifndef SERVICE_LIVE_FOLLOWING_RECENT_STATES_H_
#define SERVICE_LIVE_FOLLOWING_RECENT_STATES_H_

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "service/async/mutex.h"
#include "service/async/thread_pool.h"
#include "service/live/registry.h"

namespace tictactoe {

// Gives a game as it stood at any version, and caches the latest answers. So
// watchers at the same version share one state, a watcher that is catching up
// replays one event at a time, and a stalled one holds no state. Thread-safe.
class RecentStates {
 public:
  // Releases the game's lock before it replays the game. A long replay ends on
  // a thread of low priority.
  Task<std::shared_ptr<const GameState>> At(LockedGame game, int64_t version);

  // Moves to that thread if the events are many.
  Task<> StepAsideFor(int64_t events);

 private:
  using Key = std::tuple<Uid, int64_t, std::string>;  // With the record's tail.
  using States = std::list<std::pair<Key, std::shared_ptr<const GameState>>>;

  std::shared_ptr<const GameState> Find(const Key& key);
  std::shared_ptr<const GameState> Keep(const Key& key, GameState state);

  Mutex mu_;
  States states_ ABSL_GUARDED_BY(mu_);  // The longest unused first.
  absl::flat_hash_map<Key, States::iterator> by_key_ ABSL_GUARDED_BY(mu_);
  ThreadPool replayer_{"history", 1, ThreadPool::Priority::kBackground};
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_RECENT_STATES_H_
