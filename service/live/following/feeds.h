#ifndef SERVICE_LIVE_FOLLOWING_FEEDS_H_
#define SERVICE_LIVE_FOLLOWING_FEEDS_H_

#include "service/live/following/changes.h"
#include "service/live/following/event_page.h"
#include "service/live/following/page.h"

namespace tictactoe {

// The feed of results and the feed of events. A read that has caught up and has
// nothing to give waits for more, for at most `wait`. Thread-safe.
class Feeds {
 public:
  Feeds(Store& store, Changes& changes, Access& access)
      : pages_(store, access), store_(store), changes_(changes) {}

  // Empty only if the caller has caught up.
  Task<absl::StatusOr<Results>> Read(FeedQuery query, absl::Duration wait,
                                     Caller& caller);
  // Ends on a thread on which the page may be replayed.
  Task<absl::StatusOr<EventPage>> Read(EventQuery query, absl::Duration wait,
                                       Caller& caller);

  // The place after everything that has been stored so far.
  Task<absl::StatusOr<FeedPlace>> End();

 private:
  template <typename Page, typename Query>
  Task<absl::StatusOr<Page>> Await(Query query, std::string topic,
                                   absl::Duration wait, Caller& caller);
  Task<absl::StatusOr<Results>> ReadNow(FeedQuery& query, const Caller& caller);
  Task<absl::StatusOr<EventPage>> ReadNow(EventQuery& query,
                                          const Caller& caller);
  Task<absl::Status> Number();

  PageReader pages_;
  Store& store_;
  Changes& changes_;
  // Pages of events are read one at a time, as those of a PageReader are.
  AsyncLock events_turn_;
  ThreadPool events_thread_{"event-pages", 1};
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_FEEDS_H_
