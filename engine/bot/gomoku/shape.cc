#include "engine/bot/gomoku/shape.h"

namespace tictactoe::bot::gomoku {
namespace {

using ShapeTable = std::array<Shape, kLines>;
using Digits = std::array<int, 2 * kReach + 1>;

// The length of the run through the middle, once that is played.
int Run(const Digits& digits) {
  int first = kReach;
  int last = kReach;
  while (first > 0 && digits[first - 1] == kOwn) --first;
  while (last < 2 * kReach && digits[last + 1] == kOwn) ++last;
  return last - first + 1;
}

// `table` has the shapes of all lines with one more stone.
Shape Classify(int line, LineRule rule, const ShapeTable& table) {
  Digits digits = {};
  for (int rest = line, distance = 1; distance <= kReach; ++distance) {
    digits[kReach - distance] = rest % 3;
    digits[kReach + distance] = rest / 3 % 3;
    rest /= 9;
  }
  const int run = Run(digits);
  if (run == 5 || (run > 5 && rule == LineRule::kFiveOrMore)) {
    return Shape::kFive;
  }
  if (run > 5) return rule == LineRule::kRenju ? Shape::kFoul : Shape::kDead;

  std::array<int, kShapes> next = {};
  for (int offset = 1 - kReach; offset < kReach; ++offset) {
    if (offset == 0 || digits[kReach + offset] != 0) continue;
    ++next[static_cast<int>(table[line + kOwn * Place(offset)])];
  }
  const auto ways = [&](auto... shapes) {
    return (next[static_cast<int>(shapes)] + ...);
  };
  using enum Shape;
  if (ways(kFive) > 1) {
    return rule == LineRule::kRenju && run < 4 ? kFoul : kOpenFour;
  }
  if (ways(kFive) > 0) return kFour;
  if (ways(kOpenFour) > 0) return ways(kOpenFour) > 1 ? kWideThree : kThree;
  if (ways(kFour) > 0) return kClosedThree;
  if (const int threes = ways(kThree, kWideThree); threes > 0) {
    return threes > 3 ? kWideTwo : threes == 3 ? kTwo : kNarrowTwo;
  }
  if (ways(kClosedThree) > 0) return kClosedTwo;
  if (ways(kNarrowTwo, kTwo, kWideTwo) > 0) return kOne;
  return ways(kClosedTwo) > 0 ? kClosedOne : kDead;
}

template <LineRule kRule>
const ShapeTable& TableFor() {
  static const ShapeTable table = [] {
    ShapeTable shapes = {};
    // Downward, since one more stone makes a larger number.
    for (int line = kLines - 1; line >= 0; --line) {
      shapes[line] = Classify(line, kRule, shapes);
    }
    return shapes;
  }();
  return table;
}

}  // namespace

std::span<const Shape, kLines> ShapesUnder(LineRule rule) {
  switch (rule) {
    case LineRule::kFiveOrMore:
      return TableFor<LineRule::kFiveOrMore>();
    case LineRule::kExactlyFive:
      return TableFor<LineRule::kExactlyFive>();
    case LineRule::kRenju:
      break;
  }
  return TableFor<LineRule::kRenju>();
}

}  // namespace tictactoe::bot::gomoku
