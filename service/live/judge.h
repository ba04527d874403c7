// Tells a retry from a new request, by the game's log alone. The referee
// cannot, because it sees only the game's state.

#ifndef SERVICE_LIVE_JUDGE_H_
#define SERVICE_LIVE_JUDGE_H_

#include <cstdint>
#include <variant>

#include "absl/status/statusor.h"
#include "service/live/caller.h"
#include "service/live/log/game_log.h"
#include "service/referee/referee.h"

namespace tictactoe {

// The command is a retry of the one that made this version.
struct Repeat {
  int64_t version;
};
using Decision = std::variant<Event, Repeat>;

// Recognizes a retry, and asks the referee about any other command.
absl::StatusOr<Decision> Judge(const GameLog& log, const Command& command,
                               const Caller& caller, Moment moment,
                               int64_t max_events);

// The refusal that goes with the event of that version, if it is an illegal
// move. The first attempt and its retries get the same.
absl::Status CheckNotRejected(const GameLog& log, int64_t version);

// For a create that found its id taken: OK if it is a retry.
absl::Status CheckRepeatedCreate(const GameLog& log, const Event& creation);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_JUDGE_H_
