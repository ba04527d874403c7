#include "engine/bot/gomoku/weights.h"

namespace tictactoe::bot::gomoku {

Weights::Weights(const Numbers& numbers) : numbers_(numbers) {
  for (auto& prospects : prospects_) prospects.resize(Pattern::kCodes);
  for (int number = 0; number < kShapes * kShapes * kShapes * kShapes;
       ++number) {
    Pattern pattern;
    for (int direction = 0, rest = number; direction < kDirections;
         ++direction, rest /= kShapes) {
      pattern = pattern.With(direction, static_cast<Shape>(rest % kShapes));
    }
    Weigh(pattern);
  }
}

const Weights& Weights::Tuned() {
  static const Weights* const tuned = new Weights({
#include "engine/bot/gomoku/weights.inc"
  });
  return *tuned;
}

void Weights::Weigh(Pattern pattern) {
  Prospect& free = prospects_[0][pattern.code()];
  ForEachPair(pattern, [&](int pair) {
    for (const Role role : {kMover, kWaiter}) {
      free.value[role] = static_cast<int16_t>(free.value[role] +
                                              numbers_[PairValue(role, pair)]);
      free.urgency[role] = static_cast<int16_t>(
          free.urgency[role] + numbers_[PairUrgency(role, pair)]);
    }
  });
  free.threat = ThreatOf(pattern, /*restricted=*/false);

  // A likely foul is worth nothing to X, and O need not hurry to take it.
  Prospect& restricted = prospects_[1][pattern.code()];
  const Foul foul = FoulOf(pattern);
  restricted = foul == Foul::kNo
                   ? free
                   : Prospect{.threat = ThreatOf(pattern, /*restricted=*/true),
                              .foul = foul};
}

}  // namespace tictactoe::bot::gomoku
