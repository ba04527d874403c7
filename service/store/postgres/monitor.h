#ifndef SERVICE_STORE_POSTGRES_MONITOR_H_
#define SERVICE_STORE_POSTGRES_MONITOR_H_

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "absl/time/clock.h"
#include "service/async/ticker.h"
#include "service/store/health.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// Watches the database from a connection of its own: whether it answers,
// whether it takes writes, and what its clock says. Thread-safe.
class PostgresMonitor {
 public:
  // `probe` tries a write, on the monitor's thread.
  PostgresMonitor(const std::string& url, std::function<absl::Status()> probe)
      : probe_(std::move(probe)), db_(url) {}

  // Checks once, a write too, and goes on in the background.
  void Start();
  void Stop() { ticker_.reset(); }

  // While this is false, reads should fail at once rather than queue.
  bool answers() const { return answers_; }
  // The same for writes. After one has failed, only a probe makes it true
  // again.
  bool writable() const { return health_.ok(); }

  void ReadFailed() { hurry_ = true; }
  void WriteFailed(const absl::Status& error);

  absl::Time Now() const {
    return absl::Now() + absl::Microseconds(clock_offset_.load());
  }

 private:
  void Check(bool probe);

  const std::function<absl::Status()> probe_;
  PostgresConnection db_;
  std::atomic<bool> answers_ = true;
  std::atomic<bool> hurry_ = false;
  std::atomic<int64_t> clock_offset_ = 0;
  Health health_;
  absl::Time checked_;
  std::optional<Ticker> ticker_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_MONITOR_H_
