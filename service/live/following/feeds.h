#ifndef SERVICE_LIVE_FOLLOWING_FEEDS_H_
#define SERVICE_LIVE_FOLLOWING_FEEDS_H_

#include "service/live/following/changes.h"
#include "service/live/following/page.h"

namespace tictactoe {

// Final results, each once and in one order. Thread-safe.
class Feeds {
 public:
  Feeds(Store& store, Changes& changes)
      : pages_(store), store_(store), changes_(changes) {}

  // Empty only if the caller has caught up, and nothing has come for `wait`.
  Task<absl::StatusOr<Results>> Read(const FeedQuery& query,
                                     absl::Duration wait, Caller& caller);

 private:
  Task<absl::StatusOr<Results>> ReadNow(const FeedQuery& query,
                                        const Caller& caller);

  PageReader pages_;
  Store& store_;
  Changes& changes_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_FEEDS_H_
