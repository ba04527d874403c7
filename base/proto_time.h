#ifndef BASE_PROTO_TIME_H_
#define BASE_PROTO_TIME_H_

#include "absl/time/time.h"

// From Protobuf's Duration and Timestamp. As templates they need no Protobuf.
namespace tictactoe {

absl::Duration DurationOf(const auto& duration) {
  return absl::Seconds(duration.seconds()) +
         absl::Nanoseconds(duration.nanos());
}

absl::Time TimeOf(const auto& timestamp) {
  return absl::UnixEpoch() + DurationOf(timestamp);
}

}  // namespace tictactoe

#endif  // BASE_PROTO_TIME_H_
