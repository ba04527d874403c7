#ifndef SERVICE_LIVE_FOLLOWERS_H_
#define SERVICE_LIVE_FOLLOWERS_H_

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "service/async/thread_pool.h"
#include "service/async/ticker.h"
#include "service/live/games.h"

namespace tictactoe {

// The callers who are waiting for games to change. With a shared store, one
// poller looks out for other servers' writes to those games. Thread-safe.
class Followers final : public GameListener {
 public:
  // Follows one game for as long as it lives. Create it before reading the
  // game, so that no change falls in between.
  class Subscription {
   public:
    Subscription(Followers& followers, std::string_view game_id,
                 Caller& caller);
    Subscription(const Subscription&) = delete;
    ~Subscription();

    // Ends when the game may have changed since the last call. Fails when the
    // caller has gone or the server is stopping.
    Task<absl::Status> Changed();

    // Moves to the followers' thread, so that their work holds up no commit.
    // Fails as Changed does.
    Task<absl::Status> StepAside();

   private:
    Followers& followers_;
    const std::string game_id_;
    Caller& caller_;
  };

  explicit Followers(Games& games);

  // Ends every wait, now and from now on, with SHUTTING_DOWN.
  void Stop();

  void OnState(const GameState& state, bool on_duty) override;
  void OnDeleted(std::string_view game_id) override;

 private:
  struct Audience {
    Head told;  // The last state that they were woken for.
    absl::flat_hash_set<Caller*> callers;
  };

  void Wake(std::string_view game_id, Head head);
  Task<> Poll();
  Task<> Refresh(std::string game_id);

  Games& games_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> subscriptions_ = 0;
  Mutex mu_;
  absl::flat_hash_map<std::string, Audience> audiences_ ABSL_GUARDED_BY(mu_);
  ThreadPool thread_{"followers", 1};
  std::optional<Ticker> poller_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWERS_H_
