#ifndef SERVICE_REFEREE_GAME_STATE_H_
#define SERVICE_REFEREE_GAME_STATE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/game.h"
#include "service/referee/event.h"
#include "service/referee/game_clock.h"
#include "service/referee/listing.h"
#include "service/referee/settings.h"

namespace tictactoe {

enum class EndReason : uint8_t {
  kNone,
  kLine,
  kBoardFull,
  kResignation,
  kTimeout,
  kAgreement,
  kNoShow,
  kExpired,
  kRuling,
  kIllegalMoves
};

struct Offer {
  event::Offered terms;
  Seat seat;
  int64_t version = 0;
  SeatSet awaited;
};

// A game as it stands after some event. A plain value; only Apply changes it.
struct GameState {
  // The state at version 1. The setup is valid.
  GameState(std::shared_ptr<const GameSetup> created_from, absl::Time time);

  const Settings& settings() const { return setup->settings; }
  auto seats() const { return FirstSeats(settings().rules.players); }
  bool over() const { return end_reason != EndReason::kNone; }

  const std::string& player_id(Seat seat) const {
    return player_ids[seat.index()];
  }
  const std::optional<BotSettings>& bot(Seat seat) const {
    return settings().players[seat.index()].bot;
  }
  bool is_bot(Seat seat) const { return bot(seat).has_value(); }
  bool is_out(Seat seat) const { return game.retired(seat.mark()); }

  std::optional<Seat> SeatOf(std::string_view player_id) const;
  std::optional<Seat> FirstOpenSeat() const { return SeatOf(""); }
  std::optional<Seat> SeatToMove() const;
  std::optional<Seat> Winner() const;

  bool waiting() const { return !over() && FirstOpenSeat(); }
  bool paused() const { return !over() && clock.paused(); }
  bool BotToMove() const;
  int initial_move_count() const {
    return static_cast<int>(settings().initial_moves.size());
  }
  Phase phase() const;

  // The people still in the game; and those of them apart from `seat`.
  SeatSet People() const;
  SeatSet OtherPeople(Seat seat) const;

  // When the wait for players ends, the turn is lost on time or, after the end,
  // the result becomes final.
  std::optional<absl::Time> Deadline() const;

  std::shared_ptr<const GameSetup> setup;
  engine::Game game;
  std::vector<std::string> player_ids;  // Empty while a seat is open.
  std::vector<std::string> have_left;   // One for each time.
  GameClock clock;
  std::vector<std::pair<Seat, absl::Time>> ran_out;  // Of time, and when.
  int64_t version = 1;
  // The latest version whose event did more than give time back.
  int64_t acted_version = 1;
  // The latest version whose event changed the board, the seats or the result.
  int64_t position_version = 1;
  absl::Time create_time;
  absl::Time update_time;
  // When the turn, the wait for players or the undo window began.
  absl::Time turn_began;
  absl::Time resumed;     // When a pause last ended.
  absl::Time window_end;  // For joining while it waits; for undoing once over.
  EndReason end_reason = EndReason::kNone;
  std::optional<Seat> ruled_winner;
  bool aborted = false;
  bool result_is_final = false;
  std::optional<Offer> offer;
  std::array<uint8_t, engine::kMaxPlayers> illegal_moves = {};  // By seat.
  SeatSet have_offered;  // Since the last move or undo.
};

// Takes `state` to its next version. This is all that replay and recovery need.
// False if the event does not fit the state, which only a damaged log causes;
// the state is then of no further use.
[[nodiscard]] bool Apply(const Event& event, GameState& state);

// Who acted, or whose clock the event concerns; empty if it is nobody's.
// `later` is the game at any version since.
std::string_view PlayerOf(const Event& event, const GameState& later);

enum class MoveResult : uint8_t { kSuccess, kWin, kDraw, kLoss };

// What the move that has just been made brought its maker.
MoveResult ResultOfLastMove(const engine::Game& game);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_GAME_STATE_H_
