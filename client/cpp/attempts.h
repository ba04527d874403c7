// Private to the library: which failures are worth another attempt, and what a
// call remembers from one attempt to the next.

#ifndef CLIENT_CPP_ATTEMPTS_H_
#define CLIENT_CPP_ATTEMPTS_H_

#include "absl/random/random.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace tictactoe::client {

absl::BitGen& Random();

// Whether the service could not be reached or could not work, and may be able
// to soon.
bool IsOutage(const absl::Status& status);

// Whether the server has too much to do just now.
bool IsBusy(const absl::Status& status);

// What to tell the caller of a write, if an earlier attempt failed with
// `doubt`. The write stays in doubt unless the server got far enough to look
// for its request id.
absl::Status Outcome(const absl::Status& last, const absl::Status& doubt);

struct Attempts {
  void Note(const absl::Status& failure);

  // Pauses are random, and double up to half a second. False at once if no
  // further attempt is to follow.
  bool Pause();

  absl::Time end;
  bool repeats = true;
  bool writes = false;
  // The failure of the last attempt at a write that may have had its effect.
  absl::Status doubt;
  absl::Duration longest_pause = absl::Milliseconds(20);
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_ATTEMPTS_H_
