#include "service/store/group_commit.h"

#include <utility>

namespace tictactoe {

Task<absl::Status> GroupCommit::Append(const Write& write,
                                       const Write* sequel) {
  Pending pending = {write, sequel};
  co_await Suspend([&](std::coroutine_handle<> self) {
    MutexLock lock(mu_);
    queue_.push_back(&pending);
    waiters_.push_back(self);
    if (queue_.size() == 1) Flush();
  });
  co_return std::move(pending.result);
}

Detached GroupCommit::Flush() {
  co_await writer_.Enter();
  std::vector<Pending*> batch;
  std::vector<std::coroutine_handle<>> waiters;
  {
    MutexLock lock(mu_);
    batch.swap(queue_);
    waiters.swap(waiters_);
  }
  const absl::Time start = absl::Now();
  commit_(batch);
  if (observer_) observer_(static_cast<int>(batch.size()), absl::Now() - start);
  replies_.Post(waiters);
}

}  // namespace tictactoe
