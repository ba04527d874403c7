#ifndef CLIENT_CPP_THROTTLE_H_
#define CLIENT_CPP_THROTTLE_H_

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>

#include "absl/time/time.h"

namespace tictactoe::client {

// How long a healthy server may take to answer.
inline constexpr absl::Duration kSilence = absl::Seconds(3);

// Bounds a Client's calls under way. Past a busy server's limit gRPC would
// queue them itself, and then send only those that are about to expire. The
// bound halves when a call shows strain, and grows while none does.
//
// A call loses its slot if it is stuck: it has waited for a while, and a call
// that was sent later has been answered. So calls to one silent server leave
// room for the others. Thread-safe.
class Throttle {
 public:
  static constexpr int kLeast = 8;
  static constexpr int kMost = 1024;

  // One call's claim.
  struct Slot {
    int64_t number = 0;
    absl::Time sent;
  };

  enum class Ending : uint8_t { kAnswered, kOutOfTime, kFailed };

  // The time for an attempt. It grows when all calls are slow, as retries add
  // load.
  absl::Duration Patience();

  // Unless the slot is held, waits for up to half the time that the call has
  // `left`. That absorbs a burst. A queue that lasts is kept short: whoever
  // would wait too long is turned away at once, and so holds no thread. A call
  // that is `in_doubt` may have had its effect already, so it always gets to
  // wait.
  [[nodiscard]] bool Take(Slot& slot, absl::Time now, absl::Duration left,
                          bool in_doubt = false);

  // Learns from an attempt that was made with the slot.
  void Note(const Slot& slot, absl::Time now, Ending ending, bool strained);

  // Does nothing if the slot is not held.
  void Release(const Slot& slot);

 private:
  bool HasRoom(absl::Time now);

  std::mutex mu_;
  std::condition_variable room_;
  double bound_ = 256;
  int64_t last_number_ = 0;
  // When each holder was sent, by its number.
  std::map<int64_t, absl::Time> holders_;
  int64_t newest_answered_ = 0;
  absl::Duration newest_latency_;
  absl::Duration mean_latency_;
  int waiting_ = 0;
  absl::Time queue_began_;
  absl::Time turned_away_;
  absl::Time halved_;
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_THROTTLE_H_
