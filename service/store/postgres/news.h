#ifndef SERVICE_STORE_POSTGRES_NEWS_H_
#define SERVICE_STORE_POSTGRES_NEWS_H_

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "service/async/ticker.h"
#include "service/store/notices.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// The store's notices. Each transaction leaves its own as a row of
// tictactoe.news, and each server reads the rows that its last snapshot did not
// show: so the cost follows the changes, and none is lost with its writer.
// Numbering makes the feeds from the same rows.
//
// NOTIFY only says that it is worth looking now. It is sent after the commits,
// as it holds a lock on the whole database until its own has ended.
// Thread-safe.
class News {
 public:
  // These may block. `notify` sends on the channel `tictactoe`; `forget`
  // deletes the rows that a snapshot shows.
  News(PostgresConnection db, Notices& notices, std::function<void()> notify,
       std::function<void(const std::string& snapshot)> forget);

  // After a commit that has left news.
  void Ring();

 private:
  void Listen();
  void Read();
  void Forget();

  Notices& notices_;
  const std::function<void()> notify_;
  const std::function<void(const std::string&)> forget_;

  Mutex mu_;
  bool ringing_ ABSL_GUARDED_BY(mu_) = false;
  absl::Time rung_ ABSL_GUARDED_BY(mu_);
  std::string snapshot_ ABSL_GUARDED_BY(mu_);

  // The reader's own.
  PostgresConnection db_;
  std::string era_;  // Of the snapshot; empty after a failure.
  absl::Time read_at_;

  std::string old_snapshot_;  // The forgetter's own.

  Ticker bell_;
  Ticker forgetter_;
  std::optional<Ticker> reader_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_NEWS_H_
