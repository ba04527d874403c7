#ifndef SERVICE_LIVE_SUBSCRIPTIONS_H_
#define SERVICE_LIVE_SUBSCRIPTIONS_H_

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "service/async/thread_pool.h"
#include "service/async/ticker.h"
#include "service/live/keeper.h"

namespace tictactoe {

// The callers who are waiting for games to change. A shared store tells of
// other servers' writes, and a slow poll finds those whose word was lost.
// Thread-safe.
class Subscriptions final : public GameListener {
 public:
  // Follows one game for as long as it lives. Create it before reading the
  // game, so that no change falls in between.
  class Subscription {
   public:
    Subscription(Subscriptions& subscriptions, std::string_view game_id,
                 Caller& caller);
    Subscription(const Subscription&) = delete;
    ~Subscription();

    // Ends when the game may have changed since the last call. Fails when the
    // caller has gone or the server is stopping.
    Task<absl::Status> Changed();

    // Moves to the subscribers' thread, so that their work holds up no commit.
    // Fails as Changed does.
    Task<absl::Status> StepAside();

   private:
    Subscriptions& subscriptions_;
    const std::string game_id_;
    Caller& caller_;
  };

  Subscriptions(GameKeeper& keeper, Store& store);

  ~Subscriptions() override;

  // Ends every wait, now and from now on, with SHUTTING_DOWN.
  void Stop();

  void OnState(const GameState& state, bool on_duty) override;
  void OnDeleted(std::string_view game_id) override;

 private:
  struct Audience {
    LogEnd told;  // The last state that they were woken for.
    absl::flat_hash_set<Caller*> callers;
  };

  void Wake(std::string_view game_id, LogEnd log_end);
  void Hear(std::string_view game_id);
  void Poll();
  Task<> Refresh(std::string game_id);

  GameKeeper& keeper_;
  Store& store_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> count_ = 0;
  Mutex mu_;
  absl::flat_hash_map<std::string, Audience> audiences_ ABSL_GUARDED_BY(mu_);
  ThreadPool thread_{"subscribers", 1};
  TaskGroup refreshes_;
  std::optional<Ticker> poller_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_SUBSCRIPTIONS_H_
