#include "engine/bot/gomoku/evaluation.h"

#include <algorithm>

#include "engine/bot/gomoku/moves.h"

namespace tictactoe::bot::gomoku {
namespace {

constexpr int kMostFours = 10;

bool HasFour(const Position& position, int side) {
  return position.Count(side, Threat::kFour) +
             position.Count(side, Threat::kFourAndMore) +
             position.Count(side, Threat::kFourThree) +
             position.Count(side, Threat::kOpenFour) >
         0;
}

bool InLine(const Position& position, int cell, int other) {
  const engine::Cell a = position.CellAt(cell);
  const engine::Cell b = position.CellAt(other);
  const int rows = std::abs(a.row - b.row);
  const int cols = std::abs(a.col - b.col);
  return (rows == 0 || cols == 0 || rows == cols) && std::max(rows, cols) < 5;
}

int ByFours(Position& position, Budget& budget, int fours);

// Plays the four at `cell` and the block, and goes on from there.
int AfterFour(Position& position, Budget& budget, int fours, int cell) {
  if (!position.Allows(cell) || !budget.Spend(position.node_cost())) return 0;
  const int attacker = position.side();
  position.Play(cell);
  int plies = 3;
  const int block = position.Find(attacker, Threat::kFive);
  if (position.Allows(block)) {
    position.Play(block);
    plies = ByFours(position, budget, fours + 1);
    if (plies > 0) plies += 2;
    position.Undo();
  }
  position.Undo();
  return plies;
}

int ByFours(Position& position, Budget& budget, int fours) {
  const int side = position.side();
  if (position.Count(side, Threat::kFive) > 0) return 1;
  if (const int fives = position.Count(1 - side, Threat::kFive); fives > 0) {
    const int block = position.Find(1 - side, Threat::kFive);
    return fives == 1 && position.threat(side, block) >= Threat::kFour
               ? AfterFour(position, budget, fours, block)
               : 0;
  }
  int plies = PliesToWinAtOnce(position);
  if (plies > 0 || fours >= kMostFours) return plies;
  // A plain four leads nowhere, unless blocking it is a foul.
  const Threat least =
      position.restricted(1 - side) ? Threat::kFour : Threat::kFourAndMore;
  position.ForEach(side, least, [&](int cell) {
    // Fours that do not build on each other would be tried in every order.
    if (plies > 0 ||
        (fours > 0 && !InLine(position, cell, position.Played(2)))) {
      return;
    }
    plies = AfterFour(position, budget, fours, cell);
  });
  return plies;
}

}  // namespace

int Evaluate(const Position& position) {
  int value = 0;
  for (const Role role : {kMover, kWaiter}) {
    const int side = position.side() ^ role;
    value += position.Value(side, role);
    for (int i = static_cast<int>(Threat::kQuiet); i < kThreats; ++i) {
      const auto threat = static_cast<Threat>(i);
      value += position.Count(side, threat) > 0
                   ? position.weights()[ThreatValue(role, threat)]
                   : 0;
    }
  }
  return std::clamp(value, -kMaxValue, kMaxValue);
}

int PliesToWinAtOnce(const Position& position) {
  const int side = position.side();
  if (position.Count(side, Threat::kOpenFour) > 0) return 3;
  const bool two_threats = position.Count(side, Threat::kFourThree) > 0 ||
                           position.Count(side, Threat::kDoubleThree) > 0;
  return two_threats && !HasFour(position, 1 - side) ? 5 : 0;
}

int PliesToWinByFours(Position& position, Budget& budget) {
  return ByFours(position, budget, 0);
}

}  // namespace tictactoe::bot::gomoku
