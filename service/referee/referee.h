#ifndef SERVICE_REFEREE_REFEREE_H_
#define SERVICE_REFEREE_REFEREE_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "engine/game.h"
#include "service/referee/command.h"
#include "service/referee/event.h"
#include "service/referee/game_state.h"

// The judgements, as pure functions. They change nothing: Apply does that.
namespace tictactoe {

// A deadline found later than this was missed because the service was down.
inline constexpr absl::Duration kOutage = absl::Seconds(5);

// What the passing of time has brought about by `now`, if anything. It must be
// applied before any command is decided.
std::optional<Event> Overdue(const GameState& state, absl::Time now);

// The event that `command` amounts to, or its refusal. From `max_events` on,
// undos and offers are refused.
absl::StatusOr<Event> Decide(const GameState& state, const Command& command,
                             absl::Time now, int64_t max_events);

// Whether `action` asks for what `event` did, and so can be a retry of it.
bool Repeats(const Action& action, const Event& event);

// The cell that `move` means for the player to move, if the engine allows it.
absl::StatusOr<engine::Cell> LegalCell(const engine::Game& game,
                                       const action::Move& move);

// NOT_A_PLAYER or WRONG_SEAT unless the id names a seat that the caller, a
// person or one of the server's bots, may act for.
absl::StatusOr<Seat> OwnSeat(const GameState& state, std::string_view player_id,
                             bool from_bot);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_REFEREE_H_
