#ifndef CLIENT_CPP_THROTTLE_H_
#define CLIENT_CPP_THROTTLE_H_

#include <condition_variable>
#include <mutex>

#include "absl/time/time.h"

namespace tictactoe::client {

// Bounds a Client's calls under way. Past a busy server's limit gRPC would
// queue them itself, and then send only those that are about to expire. The
// bound halves when a call shows strain, and grows while none does.
// Thread-safe.
class Throttle {
 public:
  static constexpr int kLeast = 8;
  static constexpr int kMost = 1024;

  // Waits for a place, for up to half the time that the call has `left`. That
  // absorbs a burst. A queue that lasts is kept short: whoever would wait too
  // long is turned away at once, and so holds no thread. A call that is
  // `in_doubt` may have had its effect already, so it always gets to wait.
  [[nodiscard]] bool Enter(absl::Time now, absl::Duration left,
                           bool in_doubt = false);

  // For a call that was given its place at `entered`.
  void Leave(absl::Time entered, absl::Time now, bool strained);

 private:
  std::mutex mu_;
  std::condition_variable room_;
  double bound_ = 256;
  int under_way_ = 0;
  absl::Duration latency_;  // Of late.
  int waiting_ = 0;
  absl::Time queue_began_;
  absl::Time turned_away_;
  absl::Time halved_;
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_THROTTLE_H_
