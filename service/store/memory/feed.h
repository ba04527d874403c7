#ifndef SERVICE_STORE_MEMORY_FEED_H_
#define SERVICE_STORE_MEMORY_FEED_H_

#include <deque>

#include "service/store/store.h"

namespace tictactoe::memory {

// The memory store's feed of events. Not thread-safe.
class Feed {
 public:
  // Beyond `most` entries, the oldest are forgotten early.
  explicit Feed(int most) : most_(most) {}

  // Returns the entry's number.
  int64_t Add(const Notice& entry, absl::Time time);
  FeedPart Read(FeedPlace after, int most) const;
  void Forget(absl::Time cutoff);

  bool Knows(FeedPlace place) const {
    return place.epoch == 0 && place.number <= last_;
  }
  absl::Time last_time() const { return last_time_; }

 private:
  struct Run : FeedRun {
    absl::Time time;  // Of its latest entry.
  };

  void ForgetOldest();

  const int most_;
  std::deque<Run> runs_;
  int64_t forgotten_ = 0;
  int64_t last_ = 0;
  absl::Time last_time_;
};

}  // namespace tictactoe::memory

#endif  // SERVICE_STORE_MEMORY_FEED_H_
