#ifndef SERVICE_ASYNC_CLOCK_H_
#define SERVICE_ASYNC_CLOCK_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

#include "absl/time/time.h"

namespace tictactoe {

// The time at which the process started, plus the time that has passed since.
// Setting the machine's clock does not change it, so use it to measure waits.
absl::Time SteadyNow();

// The service's time, in whole microseconds. It runs with a steady clock, and
// can be moved forward to agree with other servers. Thread-safe.
class Clock {
 public:
  explicit Clock(std::function<absl::Time()> steady = SteadyNow)
      : steady_(std::move(steady)) {}

  // Before anybody has used the time. From now on only AtLeast moves it.
  void MakeManual();
  bool manual() const { return manual_; }

  absl::Time Now() const;
  // How far it is ahead of the steady clock.
  absl::Duration offset() const { return absl::Microseconds(offset_.load()); }

  // Only before anybody has used the time.
  void Set(absl::Time time);

  // Moves it forward, if it shows less than `time`.
  void AtLeast(absl::Time time);

  // For each reading of a clock that this one follows. It catches up at once,
  // but falls back by very little, since a reading may only have been slow.
  void Follow(absl::Time reading);

 private:
  int64_t OffsetTo(absl::Time time) const;

  std::function<absl::Time()> steady_;
  bool manual_ = false;
  std::atomic<int64_t> offset_ = 0;
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_CLOCK_H_
