#ifndef SERVICE_LIVE_FOLLOWING_CHANGES_H_
#define SERVICE_LIVE_FOLLOWING_CHANGES_H_

#include <atomic>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "service/async/alarms.h"
#include "service/async/thread_pool.h"
#include "service/live/access.h"
#include "service/live/caller.h"
#include "service/live/following/followed_games.h"
#include "service/live/registry.h"
#include "service/store/store.h"

namespace tictactoe {

// What a call can wait for. An empty player or label stands for any.
std::string GameTopic(std::string_view game_id);
std::string GamesTopic(const FollowedGames::Filter& filter);
std::string ResultsTopic(std::string_view label);
std::string EventsTopic(std::string_view label);

// Hears the store's notices of every server's writes, and wakes the calls that
// wait for them. A call that is woken reads for itself what has changed.
// Thread-safe.
class Changes {
 public:
  // Create it before the first read, so that no change falls in between.
  class Waiter {
   public:
    Waiter(Changes& changes, std::string topic, Caller& caller);
    Waiter(const Waiter&) = delete;
    ~Waiter();

    // Ends when the topic may have changed since the last call, or after
    // `patience`. Fails as MayGoOn does.
    Task<absl::Status> Woken(
        absl::Duration patience = absl::InfiniteDuration());

    // Moves to the waiters' thread, so that their work holds up no commit.
    // Fails as MayGoOn does.
    Task<absl::Status> StepAside();

    // Fails if the caller has gone or its credential has ended, or if the
    // server is stopping or no longer hears of changes.
    absl::Status MayGoOn() const;

   private:
    void Enlist();

    Changes& changes_;
    const std::string topic_;
    Caller& caller_;
    const Notices::Interest interest_;
  };

  Changes(Notices& notices, GameRegistry& registry, const Access& access);
  ~Changes() { notices_.Listen({}); }

  FollowedGames& followed_games() { return followed_games_; }

  // Wakes the calls that follow games whose deadline these may have moved.
  void HearOf(std::span<const Outage> outages);

  void WakeAll();
  // Ends every wait, now and from now on, with SHUTTING_DOWN.
  void Stop();

 private:
  void Hear(const Notice& notice);
  void Wake(const std::string& topic);

  Notices& notices_;
  GameRegistry& registry_;
  const Access& access_;
  FollowedGames followed_games_;
  std::atomic<bool> stopping_ = false;
  Mutex mu_;
  // A caller is taken out when it is woken, so one that has stopped reading
  // costs later changes nothing.
  absl::flat_hash_map<std::string, absl::flat_hash_set<Caller*>> waiting_
      ABSL_GUARDED_BY(mu_);
  ThreadPool thread_{"waiters", 1};
  Alarms alarms_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_CHANGES_H_
