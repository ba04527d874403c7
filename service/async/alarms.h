#ifndef SERVICE_ASYNC_ALARMS_H_
#define SERVICE_ASYNC_ALARMS_H_

#include <chrono>
#include <utility>

#include "absl/container/btree_set.h"
#include "absl/time/time.h"
#include "service/async/mutex.h"
#include "service/async/signal.h"
#include "service/async/ticker.h"

namespace tictactoe {

// One thread that notifies signals when their time has come. Thread-safe.
class Alarms {
 public:
  using Entry = std::pair<std::chrono::steady_clock::time_point, Signal*>;

  // Notifies `signal` after `delay`, unless it is destroyed first. The waiter
  // is woken under a lock, so it must move to another thread before that.
  class Alarm {
   public:
    Alarm(Alarms& alarms, Signal& signal, absl::Duration delay);
    Alarm(const Alarm&) = delete;
    ~Alarm();

   private:
    Alarms& alarms_;
    const Entry entry_;
  };

 private:
  absl::Duration Ring();

  Mutex mu_;
  absl::btree_set<Entry> entries_ ABSL_GUARDED_BY(mu_);
  Ticker ticker_{"alarms", absl::InfiniteDuration(), [this] { return Ring(); }};
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_ALARMS_H_
