#ifndef SERVICE_STORE_POSTGRES_NUMBERING_H_
#define SERVICE_STORE_POSTGRES_NUMBERING_H_

#include <atomic>
#include <functional>
#include <string>

#include "absl/time/time.h"
#include "service/async/task.h"
#include "service/async/thread_pool.h"
#include "service/store/feed.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// Store::NumberFeed, with one run for all who are waiting. Thread-safe.
class Numbering {
 public:
  // What one call of tictactoe.number_feed hands to the next.
  struct Progress {
    FeedPlace newest;
    FeedPlace own;  // The last that this server gave, in its own epoch.
    std::string era;
    std::string cleared;  // A snapshot that shows no news left to be numbered.
  };
  // Calls that function.
  using Step =
      std::function<absl::StatusOr<PostgresRows>(int most, const Progress&)>;

  // `thread` is a single one, on which the steps may block.
  Numbering(ThreadPool& thread, Step step)
      : thread_(thread), step_(std::move(step)) {}

  Task<absl::Status> Run();

  // The last place that is known to be on the standby. One that is only visible
  // could be given to another entry after a failover.
  FeedPlace confirmed() const;

 private:
  absl::Status NumberAll();

  ThreadPool& thread_;
  const Step step_;
  std::atomic<int64_t> arrivals_ = 0;
  mutable Mutex mu_;
  FeedPlace confirmed_ ABSL_GUARDED_BY(mu_);

  // The thread's own.
  Progress progress_;
  int64_t served_ = 0;
  absl::Status outcome_;
  absl::Time written_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_NUMBERING_H_
