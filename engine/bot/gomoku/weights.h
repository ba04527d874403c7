#ifndef ENGINE_BOT_GOMOKU_WEIGHTS_H_
#define ENGINE_BOT_GOMOKU_WEIGHTS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "engine/bot/gomoku/pattern.h"

// Every tuned number. A position's value is a sum of weights, and so is a
// move's urgency. Both are logarithms of odds: of winning, and of being the
// best move.
namespace tictactoe::bot::gomoku {

// So much more makes the odds e times as good.
inline constexpr int kWeightScale = 400;

// Whose pattern or threat a weight is for.
enum Role : uint8_t { kMover, kWaiter };

// A pattern counts as the six pairs of its shapes, since lines that cross are
// worth more than their sum. Fives need no weight: they leave no choice.
inline constexpr int kWeighedShapes = static_cast<int>(Shape::kOpenFour) + 1;
inline constexpr int kPairs = kWeighedShapes * (kWeighedShapes + 1) / 2;

// Calls `visit` with the number of each pair, below kPairs.
template <typename Visit>
void ForEachPair(Pattern pattern, Visit visit) {
  for (int i = 1; i < kDirections; ++i) {
    for (int j = 0; j < i; ++j) {
      const int high = static_cast<int>(std::max(pattern[i], pattern[j]));
      const int low = static_cast<int>(std::min(pattern[i], pattern[j]));
      // Cells far from all stones count for nothing, however many there are.
      if (high > static_cast<int>(Shape::kOne) && high < kWeighedShapes) {
        visit(high * (high + 1) / 2 + low);
      }
    }
  }
}

// Moves further than this from an earlier one are all equally far.
inline constexpr int kFar = 5;

// Where each weight stands among the others.
constexpr int PairValue(Role role, int pair) { return role * kPairs + pair; }
constexpr int PairUrgency(Role role, int pair) {
  return (2 + role) * kPairs + pair;
}
// For having any move that makes `threat`.
constexpr int ThreatValue(Role role, Threat threat) {
  return 4 * kPairs + role * kThreats + static_cast<int>(threat);
}
// For lying 1 to kFar cells from that player's last stone.
constexpr int DistanceUrgency(Role role, int distance) {
  return 4 * kPairs + 2 * kThreats + role * kFar + distance - 1;
}
inline constexpr int kWeights = 4 * kPairs + 2 * kThreats + 2 * kFar;

// The weights, and their sums for every pattern. Immutable.
class Weights {
 public:
  using Numbers = std::array<int, kWeights>;

  // All that follows from a pattern. The arrays are by Role.
  struct Prospect {
    std::array<int16_t, 2> value = {};
    std::array<int16_t, 2> urgency = {};
    Threat threat = Threat::kNone;
    Foul foul = Foul::kNo;
  };

  explicit Weights(const Numbers& numbers);

  // Those of weights.inc, which the tuner writes.
  static const Weights& Tuned();

  const Numbers& numbers() const { return numbers_; }
  int operator[](int index) const { return numbers_[index]; }

  // By Pattern::code, for a player who is `restricted` by fouls or is not.
  const Prospect* prospects(bool restricted) const {
    return prospects_[restricted ? 1 : 0].data();
  }

 private:
  void Weigh(Pattern pattern);

  Numbers numbers_;
  std::array<std::vector<Prospect>, 2> prospects_;
};

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_WEIGHTS_H_
