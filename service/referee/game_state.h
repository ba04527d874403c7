#ifndef SERVICE_REFEREE_GAME_STATE_H_
#define SERVICE_REFEREE_GAME_STATE_H_

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/game.h"
#include "service/referee/event.h"
#include "service/referee/game_clock.h"
#include "service/referee/listing.h"
#include "service/referee/settings.h"

namespace tictactoe {

using Seats = std::bitset<engine::kMaxPlayers>;

enum class EndReason : uint8_t {
  kNone,
  kLine,
  kBoardFull,
  kResignation,
  kTimeout,
  kAgreement
};

struct Offer {
  event::Offered terms;
  int seat = kNoSeat;
  int64_t version = 0;
  Seats awaited;
};

// A game as it stands after some event. A plain value; only Apply changes it.
struct GameState {
  // The state at version 1. The setup's rules are valid.
  GameState(std::shared_ptr<const GameSetup> created_from, absl::Time time);

  const Settings& settings() const { return setup->settings; }
  int seats() const { return static_cast<int>(player_ids.size()); }
  bool over() const { return end_reason != EndReason::kNone; }
  bool is_bot(int seat) const {
    return settings().players[seat].bot.has_value();
  }
  bool is_out(int seat) const { return game.retired(engine::MarkOfSeat(seat)); }

  // These give kNoSeat where there is none. "" finds the first open seat.
  int SeatOf(std::string_view player_id) const;
  int SeatToMove() const;
  int Winner() const { return engine::SeatOf(game.winner()); }

  bool waiting() const { return SeatOf("") != kNoSeat; }
  bool BotToMove() const;
  Phase phase() const;

  // The people still in the game, apart from `seat`.
  Seats OtherPeople(int seat) const;

  // When the turn is lost on time or, after the end, the result becomes final.
  std::optional<absl::Time> Deadline() const;

  std::shared_ptr<const GameSetup> setup;
  engine::Game game;
  std::vector<std::string> player_ids;  // Empty while a seat is open.
  GameClock clock;
  int64_t version = 1;
  absl::Time create_time;
  absl::Time update_time;
  absl::Time end_time;
  EndReason end_reason = EndReason::kNone;
  bool result_is_final = false;
  std::optional<Offer> offer;
  Seats have_offered;  // Since the last move.
};

// Takes `state` to its next version. This is all that replay and recovery need.
// False if the event does not fit the state, which only a damaged log causes;
// the state is then of no further use.
[[nodiscard]] bool Apply(const Event& event, GameState& state);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_GAME_STATE_H_
