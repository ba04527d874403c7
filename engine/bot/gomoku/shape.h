#ifndef ENGINE_BOT_GOMOKU_SHAPE_H_
#define ENGINE_BOT_GOMOKU_SHAPE_H_

#include <array>
#include <cstdint>
#include <span>

namespace tictactoe::bot::gomoku {

// What a stone on an empty cell would make along one line. Up to kFour, a shape
// is named after what further stones can make of it.
enum class Shape : uint8_t {
  kDead,         // No five through this cell can ever be made.
  kClosedOne,    // Can become a closed two.
  kOne,          // Can become a two.
  kClosedTwo,    // Can become a closed three.
  kNarrowTwo,    // Can become a three, by one or two cells.
  kTwo,          // By three cells.
  kWideTwo,      // By more.
  kClosedThree,  // Can become a four.
  kThree,        // Can become an open four, by one cell.
  kWideThree,    // By more.
  kFour,         // One cell makes five.
  kOpenFour,     // Two cells do.
  kFive,
  kFoul,  // Only under kRenju: an overline, or two fours in this one line.
};
inline constexpr int kShapes = static_cast<int>(Shape::kFoul) + 1;

constexpr bool IsThree(Shape shape) {
  return shape == Shape::kThree || shape == Shape::kWideThree;
}

// What makes five for one player.
enum class LineRule : uint8_t {
  kFiveOrMore,
  kExactlyFive,
  kRenju,  // Exactly five, and with fouls: renju's rule for X.
};

// A line is the five cells on either side of a cell as one player sees them: a
// number in base 3, with a digit for each. The fifth only tells five from six.
using Line = uint16_t;
inline constexpr int kReach = 5;
inline constexpr int kLines = 59'049;
inline constexpr int kOwn = 1;      // An empty cell's digit is 0.
inline constexpr int kBlocked = 2;  // The opponent's, or off the board.

// The place value of the digit for the cell `offset` steps away.
constexpr int Place(int offset) {
  constexpr std::array<int, 2 * kReach + 1> kPlaces = {
      6561, 729, 81, 9, 1, 0, 3, 27, 243, 2187, 19'683};
  return kPlaces[offset + kReach];
}

// The shape of every line. Worked out on first use; thread-safe.
std::span<const Shape, kLines> ShapesUnder(LineRule rule);

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_SHAPE_H_
