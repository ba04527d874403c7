#ifndef SERVICE_LIVE_REGISTRY_H_
#define SERVICE_LIVE_REGISTRY_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "service/async/async_lock.h"
#include "service/live/log/game_log.h"

namespace tictactoe {

class LockedGame;

// Stands for a change after which any copy of the game must be loaded again.
inline constexpr int64_t kUnknownVersion = INT64_MAX;

// The games that this server holds in memory, each with its own lock. It is a
// cache: a game that nobody is using may be dropped at any time. Thread-safe.
class GameRegistry {
 public:
  // Beyond `capacity`, the games that have been idle longest are unloaded. A
  // large or long game counts as several.
  explicit GameRegistry(int capacity) : shard_capacity_(capacity / kShards) {}

  // Waits for the lock of that id, holding no thread. The game need not exist.
  Task<LockedGame> Lock(std::string_view game_id);

  // Notes that the store has this version of the game, which may outdate the
  // copy in memory. Returns false if that had been noted already.
  bool HearOf(std::string_view game_id, int64_t version);
  void HearOfAll();

  // Unloads the games that nobody has used since the previous call.
  void UnloadIdle();

  int size() const;

 private:
  friend class LockedGame;
  static constexpr int kShards = 64;

  struct LiveGame {
    explicit LiveGame(std::string_view game_id) : id(game_id) {}
    bool HearOf(int64_t version);

    const std::string id;
    std::atomic<int64_t> heard = 0;  // The latest version, since the last load.
    std::atomic<int64_t> arrivals = 0;
    AsyncLock lock;
    // Guarded by `lock`.
    std::optional<GameLog> log;
    int64_t current_through = 0;  // The last arrival that `log` is current for.
    // Guarded by the shard's mutex.
    int users = 0;
    uint16_t weight = 0;  // While it is idle.
    bool used_lately = true;
  };
  using GameList = std::list<LiveGame>;

  struct Shard {
    mutable Mutex mu;
    absl::flat_hash_map<std::string_view, GameList::iterator> by_id
        ABSL_GUARDED_BY(mu);
    GameList in_use ABSL_GUARDED_BY(mu);
    GameList idle ABSL_GUARDED_BY(mu);  // The longest idle first.
    size_t idle_weight ABSL_GUARDED_BY(mu) = 0;

    void UnloadFirst(GameList& unloaded) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu);
  };

  Shard& ShardOf(std::string_view game_id);
  void Release(Shard& shard, GameList::iterator game) const;

  const size_t shard_capacity_;
  std::array<Shard, kShards> shards_;
};

// Holds one game's lock, and with it the sole use of its log.
class LockedGame {
 public:
  LockedGame(LockedGame&& other) noexcept
      : registry_(std::exchange(other.registry_, nullptr)),
        shard_(other.shard_),
        game_(other.game_),
        arrival_(other.arrival_) {}
  ~LockedGame() {
    if (registry_ != nullptr) registry_->Release(shard_, game_);
  }

  const std::string& id() const { return game_->id; }

  // Unset while the game is not loaded. Reset it to have it loaded afresh.
  std::optional<GameLog>& loaded() { return game_->log; }

  // Once it is loaded.
  const GameLog& log() const { return *game_->log; }
  const GameState& state() const { return log().state(); }

  // With a shared store, the log is current for a caller if it was checked
  // against the store after that caller arrived. One check serves all who had
  // arrived when it began: read arrivals() before, and mark them after.
  int64_t arrivals() const { return game_->arrivals; }
  void MarkCurrentFor(int64_t arrivals) { game_->current_through = arrivals; }
  bool current() const { return arrival_ <= game_->current_through; }

  // Whether a notice has told of a change that the log does not have. A load
  // takes what was heard before it begins, and puts it back if it fails.
  bool outdated() const { return game_->heard > state().version; }
  int64_t TakeHeard() { return game_->heard.exchange(0); }
  void PutBackHeard(int64_t version) { game_->HearOf(version); }

 private:
  friend class GameRegistry;

  LockedGame(const GameRegistry& registry, GameRegistry::Shard& shard,
             GameRegistry::GameList::iterator game, int64_t arrival)
      : registry_(&registry), shard_(shard), game_(game), arrival_(arrival) {}

  const GameRegistry* registry_;
  GameRegistry::Shard& shard_;
  GameRegistry::GameList::iterator game_;
  int64_t arrival_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_REGISTRY_H_
