#ifndef SERVICE_LIVE_RECENT_STATES_H_
#define SERVICE_LIVE_RECENT_STATES_H_

#include <cstdint>
#include <list>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "service/async/mutex.h"
#include "service/live/game_log.h"

namespace tictactoe {

// The few states that watchers were last shown, in any game. Those at the same
// version share one, and one who is catching up goes on from the last. A
// watcher that stops reading keeps none alive. Thread-safe.
class RecentStates {
 public:
  // For the holder of the game's lock.
  std::shared_ptr<const GameState> At(const GameLog& log, int64_t version);

 private:
  using Key = std::pair<Uid, int64_t>;
  using States = std::list<std::shared_ptr<const GameState>>;

  std::shared_ptr<const GameState> Find(const Key& key);
  void Keep(std::shared_ptr<const GameState> state);

  Mutex mu_;
  States states_ ABSL_GUARDED_BY(mu_);  // The longest unused first.
  absl::flat_hash_map<Key, States::iterator> by_key_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_RECENT_STATES_H_
