#ifndef SERVICE_STORE_FEED_H_
#define SERVICE_STORE_FEED_H_

#include <cstdint>
#include <string>
#include <vector>

// A store numbers every event and every deletion, in an order that only grows
// at its end. That is the feed of events. The feed of results has those of the
// numbers that made a result final.
namespace tictactoe {

// Numbers rise from 1, and none is given twice in an epoch. A store that goes
// back, as after a restore, gives numbers again, but in another epoch.
struct FeedPlace {
  int64_t epoch = 0;
  int64_t number = 0;  // 0 is before the first, in any store.

  friend bool operator==(const FeedPlace&, const FeedPlace&) = default;
};

// For the feed of results.
struct FeedQuery {
  std::string label;  // Empty for any.
  FeedPlace after;
  // As in a ListQuery.
  int limit = 0;
  int64_t enough_events = INT64_MAX;
};

// Entries of the feed of events that have consecutive numbers in one epoch.
struct FeedRun {
  FeedPlace end;
  std::string lines;  // As AppendLine writes them.
};

struct FeedPart {
  bool knows_place = false;  // The one that was asked for.
  int64_t forgotten = 0;     // The entries up to this number have expired.
  FeedPlace newest;
  std::vector<FeedRun> runs;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_FEED_H_
