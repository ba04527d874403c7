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

// When a judgement is made.
struct Moment {
  absl::Time time;  // Not before the game's last event.
  // How much of the time since that event fell in outages.
  absl::Duration given_back;
};

// The event that ends a turn, a wait for players or an undo window whose time
// has run out. It must be applied before any later command is decided.
Event Timeout(const GameState& state, Moment moment);

// The event that only gives time back, and so shows a game's new deadline.
Event Postponement(const GameState& state, Moment moment);

// The event that `command` amounts to, or its refusal. From `max_events` on,
// undos, offers, leaving, pauses and added time are refused.
absl::StatusOr<Event> Decide(const GameState& state, const Command& command,
                             Moment moment, int64_t max_events);

// VERSION_MISMATCH unless `expected` is 0, or the game has only been given time
// back since. That must not fail a retry that waited out the same outage.
absl::Status CheckVersion(const GameState& state, int64_t expected);

// What the maker of an illegal move is told. `before` is the game that it met.
absl::Status RefusalOf(const event::Rejected& rejected,
                       const GameState& before);

// Adds the fact `late_by` if the command is a move of a player who ran out of
// time.
absl::Status WithLateness(absl::Status refusal, const GameState& state,
                          const Command& command, absl::Time arrival);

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
