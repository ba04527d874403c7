#ifndef SERVICE_LIVE_FOLLOWING_FOLLOWED_GAMES_H_
#define SERVICE_LIVE_FOLLOWING_FOLLOWED_GAMES_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "service/async/mutex.h"
#include "service/store/store.h"

namespace tictactoe {

// Keeps the games that match each WatchGames filter, in the order of their
// latest change. A follower is only a position in that order, so one who stops
// reading builds no backlog. Thread-safe.
class FollowedGames {
  struct Group;

 public:
  // An empty field matches every game.
  struct Filter {
    std::string player_id;
    std::string label;
    bool rechecks = false;  // An outage or a revocation counts as a change too.

    friend auto operator<=>(const Filter&, const Filter&) = default;
  };

  struct Change {
    std::string game_id;
    LogEnd log_end;  // After a deletion, a version that no game reaches.
    bool last = false;
    std::string label;  // Only after a deletion.
  };

  // Sees the changes made after it was created. It needs a Notices::Interest.
  class Follower {
   public:
    Follower(FollowedGames& games, Filter filter);
    Follower(const Follower&) = delete;
    ~Follower();

    // To start following a listed game without missing a change, call Expect,
    // read the game, and call Found under the game's lock. Leave `version`
    // unset if the game is final or no longer matches. Next will not repeat the
    // change that Found returns.
    void Expect(const std::string& game_id, Uid uid);
    std::optional<Change> Found(Uid uid, std::optional<int64_t> version);

    // Unset if the follower has had all changes. Fails if it has missed some.
    absl::StatusOr<std::optional<Change>> Next();

   private:
    FollowedGames& games_;
    Group* group_;
    int64_t place_;
    absl::flat_hash_set<int64_t> given_;  // By Found, ahead of place_.
  };

  // `wake` is called with each filter that has changed. Up to `most_closed`
  // games that ended or left their filter are kept for slow followers.
  explicit FollowedGames(std::function<void(const Filter&)> wake,
                         size_t most_closed = 100'000)
      : wake_(std::move(wake)), most_closed_(most_closed) {}

  // For appends, deletions and gaps.
  void Hear(const Notice& notice);
  // An outage or a revocation has met the games for whose id `meets` is true.
  void Recheck(absl::FunctionRef<bool(std::string_view)> meets);

 private:
  struct Group {
    const Filter* filter = nullptr;
    int followers = 0;
    absl::btree_map<int64_t, Uid> by_place;
    int64_t forgotten = 0;  // The last place of a closed game that has gone.
  };

  // A game is closed once it has ended or left the filter. Only a notice closes
  // it: a read can be ahead of the notices, which would then open it again.
  enum class Stage : uint8_t { kExpected, kOpen, kClosed };
  struct Entry {
    std::string game_id;
    int64_t version = 0;
    int64_t place = 0;
    Stage stage = Stage::kExpected;
    std::string label;
  };
  using Key = std::pair<Uid, Group*>;

  void Enter(const Key& key, std::string_view game_id)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Advance(const Key& key, Entry& entry, Stage stage)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Update(const Key& key, Entry& entry, const Notice& notice)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Erase(Key key) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Empty(Group& group) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  const std::function<void(const Filter&)> wake_;
  const size_t most_closed_;
  Mutex mu_;
  std::map<Filter, Group> groups_ ABSL_GUARDED_BY(mu_);
  absl::btree_map<Key, Entry> entries_ ABSL_GUARDED_BY(mu_);
  absl::btree_map<int64_t, Key> closed_ ABSL_GUARDED_BY(mu_);  // By place.
  int64_t last_place_ ABSL_GUARDED_BY(mu_) = 0;
  int64_t last_gap_ ABSL_GUARDED_BY(mu_) = 0;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_FOLLOWED_GAMES_H_
