#ifndef SERVICE_ASYNC_ASYNC_LOCK_H_
#define SERVICE_ASYNC_ASYNC_LOCK_H_

#include <coroutine>

#include "service/async/mutex.h"
#include "service/async/task.h"

namespace tictactoe {

// A first-come, first-served lock for coroutines. Those waiting for it hold no
// thread, so it may be held across I/O.
class AsyncLock {
 public:
  // Awaitable, and while it waits a link of the queue.
  class Acquire : public std::suspend_always {
   public:
    explicit Acquire(AsyncLock& lock) : lock_(lock) {}
    bool await_suspend(std::coroutine_handle<> self) {
      coroutine_ = self;
      return lock_.MustWait(this);
    }

   private:
    friend class AsyncLock;
    AsyncLock& lock_;
    std::coroutine_handle<> coroutine_;
    Acquire* next_ = nullptr;
  };

  // Hands the lock to the next in the queue, if any.
  void Release() {
    Acquire* next = nullptr;
    {
      MutexLock lock(mu_);
      next = first_;
      held_ = next != nullptr;
      if (held_) first_ = next->next_;
    }
    if (next != nullptr) Resume(next->coroutine_);
  }

 private:
  bool MustWait(Acquire* waiter) {
    MutexLock lock(mu_);
    if (!std::exchange(held_, true)) return false;
    (first_ == nullptr ? first_ : last_->next_) = waiter;
    last_ = waiter;
    return true;
  }

  Mutex mu_;
  bool held_ ABSL_GUARDED_BY(mu_) = false;
  Acquire* first_ ABSL_GUARDED_BY(mu_) = nullptr;
  Acquire* last_ ABSL_GUARDED_BY(mu_) = nullptr;
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_ASYNC_LOCK_H_
