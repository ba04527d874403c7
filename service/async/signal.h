#ifndef SERVICE_ASYNC_SIGNAL_H_
#define SERVICE_ASYNC_SIGNAL_H_

#include <coroutine>
#include <utility>

#include "service/async/mutex.h"
#include "service/async/task.h"

namespace tictactoe {

// Wakes the one coroutine that awaits it. A Notify with nobody waiting is kept
// for the next wait; several count as one. Thread-safe.
class Signal {
 public:
  void Notify() {
    std::coroutine_handle<> waiter;
    {
      MutexLock lock(mu_);
      waiter = std::exchange(waiter_, {});
      kept_ = !waiter;
    }
    if (waiter) Resume(waiter);
  }

  bool await_ready() const { return false; }
  bool await_suspend(std::coroutine_handle<> self) {
    MutexLock lock(mu_);
    if (std::exchange(kept_, false)) return false;
    waiter_ = self;
    return true;
  }
  void await_resume() const {}

 private:
  Mutex mu_;
  bool kept_ ABSL_GUARDED_BY(mu_) = false;
  std::coroutine_handle<> waiter_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_SIGNAL_H_
