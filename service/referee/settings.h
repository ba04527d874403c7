#ifndef SERVICE_REFEREE_SETTINGS_H_
#define SERVICE_REFEREE_SETTINGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "engine/bot/bot.h"
#include "engine/move.h"
#include "engine/rules.h"
#include "service/referee/uid.h"

// What a game is created with. None of it changes afterwards. The numbers of
// the enums are stored.
namespace tictactoe {

inline constexpr int kMaxBoardSide = 100;
inline constexpr int kMaxRounds = 1000;
inline constexpr absl::Duration kTenYears = absl::Hours(10 * 366 * 24);

enum class Preset : uint8_t { kNone, kTicTacToe, kConnectFour, kGomoku };
enum class UndoPolicy : uint8_t { kLastMover, kConsent, kDisabled };

struct BotSettings {
  bot::Level level = bot::Level::kRandom;
  std::optional<int64_t> seed;  // Unset, the game's uid stands in.

  friend bool operator==(const BotSettings&, const BotSettings&) = default;
};

struct Player {
  std::string id;  // Empty for an open seat.
  std::optional<BotSettings> bot;

  friend bool operator==(const Player&, const Player&) = default;
};

// Zero means "none" in each field, and in all of them "no clock".
struct TimeControl {
  absl::Duration per_move;
  absl::Duration total;
  absl::Duration increment;
  absl::Duration first_move;

  friend bool operator==(const TimeControl&, const TimeControl&) = default;
};

using Cells = std::vector<engine::Cell>;

struct Settings {
  engine::Rules rules;
  Preset preset = Preset::kNone;  // Only shown: the rules are resolved.
  std::vector<Player> players;    // As many as the rules say, in turn order.
  UndoPolicy undo_policy = UndoPolicy::kLastMover;
  absl::Duration undo_window;
  TimeControl clock;
  std::string label;
  absl::Duration join_timeout;  // Zero for none.
  Cells initial_moves;          // Legal, and they do not end the game.
  std::vector<std::pair<std::string, std::string>> metadata;  // Sorted.
  // If not empty, the players change seats when the last one is taken: seat i
  // goes to whoever has waited in seat_order[i].
  std::vector<int> seat_order;
  int illegal_move_limit = 0;  // Zero for none.
  bool imported = false;       // Its result stays out of the feed of results.

  bool HasClock() const { return clock != TimeControl(); }
  friend bool operator==(const Settings&, const Settings&) = default;
};

struct Score {
  int wins = 0;
  int draws = 0;

  int HalfPoints() const { return 2 * wins + draws; }
  friend bool operator==(const Score&, const Score&) = default;
};

// A game's place in a match. match.h scores it.
struct Round {
  std::string match_id;
  Uid match_uid = {};
  int rounds = 1;
  int number = 1;
  std::vector<Score> scores;  // Before this round, in the first round's order.
  std::vector<Cells> openings;
  bool play_all_rounds = false;

  friend bool operator==(const Round&, const Round&) = default;
};

// All that a game's first event says.
struct GameSetup {
  std::string game_id;
  Uid uid = {};
  Settings settings;
  std::optional<Round> round;
  bool quick = false;  // Made by quick match, for its first player.

  friend bool operator==(const GameSetup&, const GameSetup&) = default;
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_SETTINGS_H_
