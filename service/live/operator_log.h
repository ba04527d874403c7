#ifndef SERVICE_LIVE_OPERATOR_LOG_H_
#define SERVICE_LIVE_OPERATOR_LOG_H_

#include <string_view>

#include "absl/time/time.h"
#include "service/referee/event.h"
#include "service/referee/game_state.h"

namespace tictactoe {

// The server logs what players may ask an operator about afterwards: timeouts,
// rulings, time that was given back, and deletes. `key_name` is the API key of
// the call that caused it, or empty.

// `event` has been stored, and was judged with `given_back` for an outage.
void LogForOperator(const Event& event, const GameState& after,
                    absl::Duration given_back, std::string_view key_name);

void LogDeletion(std::string_view game_id, bool expired,
                 std::string_view key_name);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_OPERATOR_LOG_H_
