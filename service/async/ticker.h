#ifndef SERVICE_ASYNC_TICKER_H_
#define SERVICE_ASYNC_TICKER_H_

#include <chrono>
#include <functional>
#include <thread>

#include "absl/time/time.h"
#include "service/async/mutex.h"

namespace tictactoe {

// A thread that calls `tick` again and again: first after `delay`, and then
// after as long as the last call returned. `tick` may block.
class Ticker {
 public:
  Ticker(const char* name, absl::Duration delay,
         std::function<absl::Duration()> tick);

  // Waits for a tick that is under way.
  ~Ticker();

  // Has a tick begin no later than `delay` from now. Thread-safe.
  void TickWithin(absl::Duration delay);

 private:
  using Clock = std::chrono::steady_clock;

  bool AwaitTick();

  Mutex mu_;
  CondVar changed_;
  Clock::time_point next_ ABSL_GUARDED_BY(mu_) = Clock::time_point::max();
  bool stopping_ ABSL_GUARDED_BY(mu_) = false;
  std::jthread thread_;
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_TICKER_H_
