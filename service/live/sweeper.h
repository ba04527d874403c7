#ifndef SERVICE_LIVE_SWEEPER_H_
#define SERVICE_LIVE_SWEEPER_H_

#include <optional>

#include "service/async/ticker.h"
#include "service/live/keeper.h"

namespace tictactoe {

// Does what time alone calls for: deadlines, bot turns that were left lying,
// retention and unloading. It works from the store's indexes, so a game need
// not be loaded and an idle one costs nothing. Every server sweeps; where two
// do the same, the store accepts one.
class Sweeper final : public GameListener {
 public:
  Sweeper(GameKeeper& keeper, Store& store, const Limits& limits);

  // Begins to sweep in the background. Tests call Sweep and Expire themselves.
  void Start();
  // Waits for the sweeps under way, and begins no more.
  void Stop();

  // Attends to the games that are due, and returns how long until more may be.
  absl::Duration Sweep();

  // Deletes the games that have been untouched for the retention time.
  void Expire();

  void OnState(const GameState& state, bool on_duty) override;

 private:
  // Returns the first due time that has not come yet.
  Task<absl::Time> AttendFrom(absl::Time from);
  Task<bool> ExpireSome();

  GameKeeper& keeper_;
  Store& store_;
  const absl::Duration retention_;
  const absl::Duration unload_after_;
  std::atomic<bool> stopping_ = false;
  absl::Time next_full_sweep_ = absl::InfinitePast();  // Sweep's own.
  Mutex mu_;
  // Of the due times known to lie ahead.
  absl::Time earliest_ ABSL_GUARDED_BY(mu_) = absl::InfiniteFuture();
  std::unique_ptr<Ticker> sweeps_ ABSL_GUARDED_BY(mu_);
  std::optional<Ticker> expiry_;
  std::optional<Ticker> unloading_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_SWEEPER_H_
