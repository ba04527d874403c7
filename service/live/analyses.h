#ifndef SERVICE_LIVE_ANALYSES_H_
#define SERVICE_LIVE_ANALYSES_H_

#include <atomic>

#include "absl/status/statusor.h"
#include "service/async/quota.h"
#include "service/live/caller.h"
#include "service/live/limits.h"
#include "service/live/search_pool.h"

namespace tictactoe {

// Runs callers' analyses, on threads apart from the bots'. Thread-safe.
class Analyses {
 public:
  explicit Analyses(const Limits& limits)
      : max_time_(limits.max_analysis_time),
        places_(limits.max_searches),
        pool_("analysis", limits.search_threads) {}

  // `game` is in progress, for two players. The time counts from when a thread
  // is free. Refused beyond the cap.
  Task<absl::StatusOr<bot::Analysis>> Analyze(engine::Game game, bool each_move,
                                              absl::Duration time_limit,
                                              const Caller& caller);

  // Breaks off every search, now and from now on.
  void Stop() { stopping_ = true; }

  int size() const { return places_.used(); }

 private:
  const absl::Duration max_time_;
  std::atomic<bool> stopping_ = false;
  Quota places_;
  SearchPool pool_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_ANALYSES_H_
