#ifndef SERVICE_STORE_POSTGRES_MONITOR_H_
#define SERVICE_STORE_POSTGRES_MONITOR_H_

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "service/async/clock.h"
#include "service/async/ticker.h"
#include "service/store/health.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// Fails too if the database is not in this release's format.
absl::StatusOr<absl::Time> ReadClock(PostgresConnection& db);

// Watches the database from a connection of its own: whether it answers, and
// whether it takes writes. It has `clock` follow the database's. Thread-safe.
class PostgresMonitor {
 public:
  // `probe` tries a write, on the monitor's thread.
  PostgresMonitor(PostgresConnection db, Clock& clock,
                  std::function<absl::Status()> probe)
      : clock_(clock), probe_(std::move(probe)), db_(std::move(db)) {}

  // Checks reading and writing once, and then goes on in the background.
  void Start();
  void Stop() { ticker_.reset(); }

  // While this is false, reads should fail at once rather than queue.
  bool answers() const { return answers_; }
  // The same for writes. After one has failed, only a probe makes it true
  // again.
  bool writable() const { return health_.ok(); }

  void ReadFailed() { hurry_ = true; }
  void WriteFailed(const absl::Status& error);

 private:
  void Check(bool probe);

  Clock& clock_;
  const std::function<absl::Status()> probe_;
  PostgresConnection db_;
  std::atomic<bool> answers_ = true;
  std::atomic<bool> hurry_ = false;
  Health health_;
  absl::Time checked_;
  std::optional<Ticker> ticker_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_MONITOR_H_
