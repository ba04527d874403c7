#ifndef ENGINE_BOT_GOMOKU_PATTERN_H_
#define ENGINE_BOT_GOMOKU_PATTERN_H_

#include <cstdint>

#include "engine/bot/gomoku/shape.h"

namespace tictactoe::bot::gomoku {

inline constexpr int kDirections = 4;

// What a stone on an empty cell would make in all directions: four shapes.
class Pattern {
 public:
  static constexpr int kCodes = 1 << 4 * kDirections;

  Shape operator[](int direction) const {
    return static_cast<Shape>(code_ >> 4 * direction & 15);
  }
  Pattern With(int direction, Shape shape) const {
    Pattern pattern;
    pattern.code_ =
        static_cast<uint16_t>((code_ & ~(15 << 4 * direction)) |
                              static_cast<int>(shape) << 4 * direction);
    return pattern;
  }

  // Below kCodes, and different for each pattern.
  int code() const { return code_; }

  friend bool operator==(Pattern, Pattern) = default;

 private:
  uint16_t code_ = 0;
};

// How forcing a move is, in rising order.
enum class Threat : uint8_t {
  kNone,
  kQuiet,  // A two or a closed three.
  kThree,
  kDoubleThree,
  kFour,
  kFourAndMore,  // With a closed three, so that another four can follow.
  kFourThree,
  kOpenFour,  // Or two fours: two cells then make five.
  kFive,
};
inline constexpr int kThreats = static_cast<int>(Threat::kFive) + 1;

// Whether renju forbids X a move.
enum class Foul : uint8_t {
  kNo,
  kIfThreesAreReal,  // That depends on the cells around.
  kYes,
};
Foul FoulOf(Pattern pattern);

// For a player who is `restricted` by fouls, a move that may be one is at most
// kFour, so that every greater threat can be relied on.
Threat ThreatOf(Pattern pattern, bool restricted);

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_PATTERN_H_
