#ifndef SERVICE_STORE_SQLITE_FEED_H_
#define SERVICE_STORE_SQLITE_FEED_H_

#include <string>

#include "service/store/sqlite/connection.h"
#include "service/store/store.h"

// The feed of events, as a table of runs. Everything here runs within a
// transaction of its caller's, and does what Store says.
namespace tictactoe {

// The entries of one transaction, which become one run.
class FeedWriter {
 public:
  // Each opening of the store has its own `epoch`.
  FeedWriter(SqliteConnection& db, int64_t epoch) : db_(db), end_{epoch} {}

  absl::StatusOr<FeedPlace> Add(const Notice& entry, absl::Time time);
  absl::Status Finish();

 private:
  SqliteConnection& db_;
  FeedPlace end_;
  absl::Time time_;
  std::string lines_;
};

absl::StatusOr<bool> KnowsPlace(SqliteConnection& db, FeedPlace place);
absl::Status GetFeed(SqliteConnection& db, FeedPlace after, int most,
                     FeedPart& part);
absl::Status ForgetEntries(SqliteConnection& db, absl::Time cutoff, bool& more);

}  // namespace tictactoe

#endif  // SERVICE_STORE_SQLITE_FEED_H_
