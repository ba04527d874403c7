#ifndef SERVICE_STORE_POSTGRES_NUMBERING_H_
#define SERVICE_STORE_POSTGRES_NUMBERING_H_

#include <atomic>
#include <functional>

#include "absl/time/time.h"
#include "service/async/task.h"
#include "service/async/thread_pool.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// Store::NumberFeed, with one run for all who are waiting. Thread-safe.
class Numbering {
 public:
  // Calls tictactoe.number_feed.
  using Step =
      std::function<absl::StatusOr<PostgresRows>(int64_t confirmed, int most)>;

  // `thread` is a single one, on which the steps may block.
  Numbering(ThreadPool& thread, Step step)
      : thread_(thread), step_(std::move(step)) {}

  Task<absl::Status> Run();

  // The last number that is known to be on the standby. One that is only
  // visible could be given to another game after a failover.
  int64_t confirmed() const { return confirmed_; }

 private:
  absl::Status NumberAll();

  ThreadPool& thread_;
  const Step step_;
  std::atomic<int64_t> confirmed_ = 0;
  std::atomic<int64_t> arrivals_ = 0;

  // The thread's own.
  int64_t served_ = 0;
  absl::Status outcome_;
  absl::Time written_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_NUMBERING_H_
