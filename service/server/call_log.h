#ifndef SERVICE_SERVER_CALL_LOG_H_
#define SERVICE_SERVER_CALL_LOG_H_

#include <string>

#include "service/grpc/ended_call.h"

namespace tictactoe {

// The line of --log_calls.
void LogCall(const EndedCall& call);

// "OK", "CANCELLED" or a refusal's reason.
std::string OutcomeOf(const absl::Status& status);

}  // namespace tictactoe

#endif  // SERVICE_SERVER_CALL_LOG_H_
