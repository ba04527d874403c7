#ifndef SERVICE_STORE_FEED_H_
#define SERVICE_STORE_FEED_H_

#include <cstdint>
#include <string>

namespace tictactoe {

// A place in the order of final results. Numbers rise from 1, and none is given
// twice in an epoch. Each opening of the store starts another epoch: so after a
// restore from a backup, which gives numbers again, they are other places.
struct FeedPlace {
  int64_t epoch = 0;
  int64_t number = 0;  // 0 is before the first, in any store.
};

struct FeedQuery {
  std::string label;  // Empty for any.
  FeedPlace after;
  // As in a ListQuery.
  int limit = 0;
  int64_t enough_events = INT64_MAX;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_FEED_H_
