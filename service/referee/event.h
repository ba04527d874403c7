#ifndef SERVICE_REFEREE_EVENT_H_
#define SERVICE_REFEREE_EVENT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "absl/time/time.h"
#include "engine/move.h"
#include "service/referee/seat.h"
#include "service/referee/settings.h"

namespace tictactoe {

enum class OfferKind : uint8_t { kUndo, kDraw };
enum class Ruling : uint8_t { kWin, kDraw, kAbort };
enum class Adjustment : uint8_t { kPause, kResume, kAddTime };

namespace event {

struct Created {
  std::shared_ptr<const GameSetup> setup;
};
struct Joined {
  std::string player_id;
  bool quick = false;  // By quick match.
};
struct Moved {
  engine::Cell cell;
  std::optional<absl::Duration> time_used;  // In a game with a clock.
};
struct Undone {
  int to_move_count = 0;
  int64_t offer_version = 0;  // Of the offer that this accepts, if any.
  // If set, taking back increments leaves a player one increment, or what they
  // had if that was less. It is unset only in stored events of older releases.
  bool spares_an_increment = false;
};
struct Offered {
  OfferKind kind = OfferKind::kUndo;
  int to_move_count = 0;  // For an undo.
};
struct Answered {
  int64_t offer_version = 0;
  bool accept = false;
};
struct Resigned {};
struct TimedOut {};
// Records time that was given back. Release 1.0 wrote it with no time, and then
// it starts the turn again.
struct ClockRestarted {};
struct Finalized {};
struct Left {
  std::string player_id;
};
// The event's seat made no first move. Without a seat, the game never filled.
struct Aborted {};
struct Ruled {
  Ruling ruling = Ruling::kAbort;
  std::string winner_id;
  std::string note;
};
// An illegal move, in a game with a limit on them.
struct Rejected {
  std::optional<int> row;
  int col = 0;
  std::string reason;
};
struct ClockAdjusted {
  Adjustment adjustment = Adjustment::kPause;
  std::string note;
  std::string player_id;  // Who gets `time`, for kAddTime.
  absl::Duration time;
};

}  // namespace event

// The order is stored: add at the end.
using Change =
    std::variant<event::Created, event::Joined, event::Moved, event::Undone,
                 event::Offered, event::Answered, event::Resigned,
                 event::TimedOut, event::ClockRestarted, event::Finalized,
                 event::Left, event::Aborted, event::Ruled,
                 event::ClockAdjusted, event::Rejected>;

// One change to a game. Its version is its place in the log.
struct Event {
  absl::Time time;
  std::optional<Seat> seat;  // Who acted, or whose clock it concerns.
  std::string request_id;
  Change change;
  // Of the time since the last event, what is charged to nobody.
  absl::Duration given_back;
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_EVENT_H_
