// Private to the library.

#ifndef CLIENT_CPP_ERROR_INFO_H_
#define CLIENT_CPP_ERROR_INFO_H_

#include "absl/status/status.h"
#include "google/rpc/error_details.pb.h"

namespace tictactoe::client {

// Empty if the status is no refusal of the service's.
google::rpc::ErrorInfo InfoOf(const absl::Status& status);

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_ERROR_INFO_H_
