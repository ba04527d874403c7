#ifndef ENGINE_RULES_H_
#define ENGINE_RULES_H_

#include <optional>

#include "absl/status/status.h"

namespace tictactoe::engine {

inline constexpr int kMaxSide = 1000;

// Which game is played. The default is tic-tac-toe.
struct Rules {
  int rows = 3;
  int cols = 3;
  int win_length = 3;
  bool gravity = false;       // Marks fall to the highest row number.
  bool exact_length = false;  // A run longer than win_length does not win.
  int players = 2;

  static constexpr Rules TicTacToe() { return {}; }
  static constexpr Rules ConnectFour() { return {6, 7, 4, /*gravity=*/true}; }
  static constexpr Rules Gomoku() { return {15, 15, 5}; }

  // Fills in what is 0. One side alone makes a square; then `preset` gives what
  // is missing; without one, the board is 3×3 and the shorter side wins.
  static Rules Resolve(const std::optional<Rules>& preset, int rows, int cols,
                       int win_length);

  // INVALID_ARGUMENT, naming the field and its range, unless playable.
  absl::Status Validate() const;

  friend bool operator==(const Rules&, const Rules&) = default;
};

}  // namespace tictactoe::engine

#endif  // ENGINE_RULES_H_
