#ifndef SERVICE_LIVE_SEARCH_POOL_H_
#define SERVICE_LIVE_SEARCH_POOL_H_

#include <atomic>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "engine/bot/bot.h"
#include "service/async/thread_pool.h"

namespace tictactoe {

// Idle-priority threads with a Bot each, made on first use. Anything can
// preempt them, so they must never hold a game's lock.
class SearchPool {
 public:
  SearchPool(const char* name, int size)
      : bots_(size), threads_(name, size, ThreadPool::Priority::kIdle) {}

  // Runs `search(bot)` when a thread is free, and ends on an ordinary one.
  template <typename Search>
  Task<> Run(Search search) {
    co_await threads_.Enter();
    std::optional<bot::Bot>& bot = bots_[ThreadPool::ThreadIndex()];
    ++running_;
    search(bot ? *bot : bot.emplace());
    --running_;
    co_await results_.Enter();
  }

  int running() const { return running_; }

 private:
  std::atomic<int> running_ = 0;
  std::vector<std::optional<bot::Bot>> bots_;
  ThreadPool results_{"search-results", 1};
  ThreadPool threads_;
};

// Lets a search run for `time` from now, while it is `wanted()`.
template <typename Wanted>
bot::Progress Within(absl::Duration time, Wanted wanted) {
  return [=, start = absl::Now()](int64_t /*nodes*/) {
    return wanted() ? absl::FDivDuration(absl::Now() - start, time) : 1.0;
  };
}

}  // namespace tictactoe

#endif  // SERVICE_LIVE_SEARCH_POOL_H_
