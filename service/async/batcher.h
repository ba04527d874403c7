#ifndef SERVICE_ASYNC_BATCHER_H_
#define SERVICE_ASYNC_BATCHER_H_

#include <coroutine>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "service/async/thread_pool.h"

namespace tictactoe {

// Threads that each deal with all the items that have queued. It needs no
// timer: a batch is whatever came while they were busy. Thread-safe.
template <typename Item>
class Batcher {
 public:
  using Batch = std::span<Item* const>;

  Batcher(const char* name, int threads, std::function<void(Batch)> run)
      : run_(std::move(run)), workers_(name, threads) {}

  // Ends once `item` has been in a batch.
  auto Add(Item& item) {
    return Suspend([this, &item](std::coroutine_handle<> self) {
      MutexLock lock(mu_);
      queue_.push_back(&item);
      waiters_.push_back(self);
      if (queue_.size() == 1) Flush();
    });
  }

  // Runs `work` on one of the threads, between two batches.
  template <typename Work>
  Task<std::invoke_result_t<Work>> Between(Work work) {
    co_await workers_.Enter();
    auto result = work();
    co_await replies_.Enter();
    co_return result;
  }

 private:
  Detached Flush() {
    co_await workers_.Enter();
    std::vector<Item*> batch;
    std::vector<std::coroutine_handle<>> waiters;
    {
      MutexLock lock(mu_);
      batch.swap(queue_);
      waiters.swap(waiters_);
    }
    run_(batch);
    replies_.Post(waiters);
  }

  const std::function<void(Batch)> run_;
  Mutex mu_;
  std::vector<Item*> queue_ ABSL_GUARDED_BY(mu_);
  std::vector<std::coroutine_handle<>> waiters_ ABSL_GUARDED_BY(mu_);
  // Callers go on here, so that their work overlaps with the next batch.
  ThreadPool replies_{"batch-replies", 1};
  ThreadPool workers_;
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_BATCHER_H_
