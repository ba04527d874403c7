#include "engine/bot/gomoku/pattern.h"

namespace tictactoe::bot::gomoku {
namespace {

// How many of the shapes lie between the two, both included.
int Count(Pattern pattern, Shape least, Shape most) {
  int count = 0;
  for (int direction = 0; direction < kDirections; ++direction) {
    if (pattern[direction] >= least && pattern[direction] <= most) ++count;
  }
  return count;
}

bool Has(Pattern pattern, Shape shape) {
  return Count(pattern, shape, shape) > 0;
}
int Threes(Pattern pattern) {
  return Count(pattern, Shape::kThree, Shape::kWideThree);
}
int Fours(Pattern pattern) {
  return Count(pattern, Shape::kFour, Shape::kOpenFour);
}

}  // namespace

Foul FoulOf(Pattern pattern) {
  if (Has(pattern, Shape::kFive)) return Foul::kNo;
  if (Has(pattern, Shape::kFoul) || Fours(pattern) > 1) return Foul::kYes;
  return Threes(pattern) > 1 ? Foul::kIfThreesAreReal : Foul::kNo;
}

Threat ThreatOf(Pattern pattern, bool restricted) {
  if (Has(pattern, Shape::kFive)) return Threat::kFive;
  const int fours = Fours(pattern);
  const int threes = Threes(pattern);
  if (const Foul foul = FoulOf(pattern); restricted && foul != Foul::kNo) {
    if (foul == Foul::kYes) return Threat::kNone;
    return fours > 0 ? Threat::kFour : Threat::kThree;
  }
  if (fours > 1 || Has(pattern, Shape::kOpenFour)) return Threat::kOpenFour;
  if (fours > 0) {
    if (threes > 0) return Threat::kFourThree;
    return Has(pattern, Shape::kClosedThree) ? Threat::kFourAndMore
                                             : Threat::kFour;
  }
  if (threes > 0) return threes > 1 ? Threat::kDoubleThree : Threat::kThree;
  return Count(pattern, Shape::kClosedTwo, Shape::kClosedThree) > 0
             ? Threat::kQuiet
             : Threat::kNone;
}

}  // namespace tictactoe::bot::gomoku
