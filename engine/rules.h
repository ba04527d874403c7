#ifndef ENGINE_RULES_H_
#define ENGINE_RULES_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"

namespace tictactoe::engine {

inline constexpr int kMaxSide = 1000;

// The numbers are stored. engine/variants/ has the rules of each.
enum class Variant : uint8_t { kNone, kMisere, kRenju, kUltimate };
inline constexpr Variant kLastVariant = Variant::kUltimate;

// Which game is played. The default is tic-tac-toe.
struct Rules {
  int rows = 3;
  int cols = 3;
  int win_length = 3;
  bool gravity = false;       // Marks fall to the highest row number.
  bool exact_length = false;  // A run longer than win_length does not win.
  int players = 2;
  Variant variant = Variant::kNone;

  static constexpr Rules TicTacToe() { return {}; }
  static constexpr Rules ConnectFour() { return {6, 7, 4, /*gravity=*/true}; }
  static constexpr Rules Gomoku() { return {15, 15, 5}; }
  static constexpr Rules Renju() {
    return {15, 15, 5, false, false, 2, Variant::kRenju};
  }
  static constexpr Rules Ultimate() {
    return {9, 9, 3, false, false, 2, Variant::kUltimate};
  }

  // Fills in what is 0. One side alone makes a square; then `preset` gives what
  // is missing, or else a variant that has a board of its own; without either,
  // the board is 3×3 and the shorter side wins.
  static Rules Resolve(const std::optional<Rules>& preset, int rows, int cols,
                       int win_length, Variant variant = Variant::kNone);

  // INVALID_ARGUMENT, starting with the name of a field, unless playable.
  absl::Status Validate() const;

  friend bool operator==(const Rules&, const Rules&) = default;
};

}  // namespace tictactoe::engine

#endif  // ENGINE_RULES_H_
