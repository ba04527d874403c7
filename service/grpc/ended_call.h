#ifndef SERVICE_GRPC_ENDED_CALL_H_
#define SERVICE_GRPC_ENDED_CALL_H_

#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "google/protobuf/descriptor.h"

namespace tictactoe {

// A call as it ends. The texts are the caller's own, unchecked, and empty where
// the call has none. They last only while it is being observed.
struct EndedCall {
  const google::protobuf::MethodDescriptor& method;
  const absl::Status& status;
  absl::Duration took;
  std::string_view key_name;
  std::string_view traceparent;
  std::string_view holder;  // The player whose token made the call.
  std::string_view game_id;
  std::string_view match_id;
  std::string_view player_id;
  std::string_view request_id;
};

using CallObserver = std::function<void(const EndedCall&)>;

}  // namespace tictactoe

#endif  // SERVICE_GRPC_ENDED_CALL_H_
