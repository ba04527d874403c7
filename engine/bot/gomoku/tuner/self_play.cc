#include "engine/bot/gomoku/tuner/self_play.h"

#include <array>
#include <cmath>
#include <optional>
#include <random>
#include <ranges>
#include <utility>

#include "engine/bot/gomoku/evaluation.h"
#include "engine/bot/gomoku/moves.h"
#include "engine/bot/gomoku/search.h"

namespace tictactoe::bot::gomoku {
namespace {

using Counts = std::array<uint16_t, kWeights>;

// A game that goes on so long is as good as drawn.
constexpr int kMostMoves = 100;
// One move in so many is a slip. Most positions that a search judges follow
// poor moves, so the lessons must have some too.
constexpr int kSlipEvery = 12;
// The share of a position's lesson that comes from later in the game, and not
// from its own search.
constexpr double kHindsight = 0.7;
// How many other moves the chosen one is compared with.
constexpr int kRivals = 30;

Sum ToSum(const Counts& counts) {
  Sum sum;
  for (int weight = 0; weight < kWeights; ++weight) {
    if (counts[weight] > 0) {
      sum.push_back({static_cast<uint16_t>(weight), counts[weight]});
    }
  }
  sum.shrink_to_fit();
  return sum;
}

// Two to seven stones, close together, anywhere on the board.
void PlayOpening(Position& position, std::mt19937_64& dice) {
  const auto below = [&](int limit) {
    return static_cast<int>(dice() % limit);
  };
  const engine::Cell corner = {below(9), below(9)};
  for (int stones = 2 + below(6); stones > 0;) {
    const int cell =
        position.IndexOf({corner.row + below(7), corner.col + below(7)});
    if (position.IsEmpty(cell) &&
        position.threat(position.side(), cell) < Threat::kThree) {
      position.Play(cell);
      --stones;
    }
  }
}

// Most openings are all but won, and would teach little of a close game.
void PlayEvenOpening(Position& position, Table& table, std::mt19937_64& dice) {
  while (true) {
    PlayOpening(position, dice);
    Budget budget(Unlimited());
    const int value = Search(position, &table, budget).Run(0, 3).value;
    if (std::abs(value) < kWeightScale) return;
    while (position.Played(1) != Position::kNoCell) position.Undo();
  }
}

// The most urgent moves, but for `chosen`.
std::vector<int> Rivals(const Position& position, int chosen) {
  MoveList moves;
  moves.FindSensible(position);
  std::vector<int> rivals;
  while (moves.size() > 0 && rivals.size() < kRivals) {
    if (const int cell = moves.Next(); cell != chosen) rivals.push_back(cell);
  }
  return rivals;
}

Example Choice(const Position& position, int chosen,
               const std::vector<int>& rivals) {
  Example example = {{UrgencySum(position, chosen)}};
  for (const int cell : rivals) {
    example.options.push_back(UrgencySum(position, cell));
  }
  return example;
}

struct Turn {
  std::optional<Sum> sum;        // Unset if a search would not evaluate it.
  std::optional<double> chance;  // Of winning. Unset if there was no choice.
  bool slipped = false;
};

// Goes back through a game, so that each turn learns from those after it.
void LookBack(std::vector<Turn> turns, std::vector<Example>& values) {
  std::optional<double> chance;
  for (Turn& turn : std::views::reverse(turns)) {
    if (chance) chance = 1 - *chance;
    if (turn.chance) {
      chance = chance && !turn.slipped
                   ? std::lerp(*turn.chance, *chance, kHindsight)
                   : *turn.chance;
    }
    if (turn.sum && chance) {
      values.push_back(
          {{std::move(*turn.sum), {}}, static_cast<float>(*chance)});
    }
  }
}

}  // namespace

Sum ValueSum(const Position& position) {
  Counts counts = {};
  for (const Role role : {kMover, kWaiter}) {
    const int side = position.side() ^ role;
    position.ForEach(side, Threat::kNone, [&](int cell) {
      ForEachPair(position.pattern(side, cell),
                  [&](int pair) { ++counts[PairValue(role, pair)]; });
      const Threat threat = position.threat(side, cell);
      if (threat != Threat::kNone) counts[ThreatValue(role, threat)] = 1;
    });
  }
  return ToSum(counts);
}

Sum UrgencySum(const Position& position, int cell) {
  Counts counts = {};
  for (const Role role : {kMover, kWaiter}) {
    ForEachPair(position.pattern(position.side() ^ role, cell),
                [&](int pair) { ++counts[PairUrgency(role, pair)]; });
    const int last = position.Played(role == kMover ? 2 : 1);
    ++counts[DistanceUrgency(role, Distance(position, cell, last))];
  }
  return ToSum(counts);
}

void PlayItself(const Weights& weights, int nodes, uint64_t seed, Table& table,
                Lessons& lessons) {
  std::mt19937_64 dice(seed);
  Position position(engine::Rules::Gomoku(), weights);
  PlayEvenOpening(position, table, dice);
  std::vector<Turn> turns;
  while (turns.size() < kMostMoves &&
         position.Count(position.side(), Threat::kFive) == 0) {
    Budget budget(NodeLimit(nodes));
    auto [cell, value] = Search(position, &table, budget).Run(dice());
    Turn& turn = turns.emplace_back();
    if (position.Count(1 - position.side(), Threat::kFive) == 0) {
      const std::vector<int> rivals = Rivals(position, cell);
      if (!rivals.empty()) {
        turn.chance = 1 / (1 + std::exp(-1.0 * value / kWeightScale));
      }
      Budget unlimited(Unlimited());
      if (PliesToWinByFours(position, unlimited) > 0) {
        turn.chance = 1;
        break;
      }
      turn.sum = ValueSum(position);
      if (!rivals.empty() && value >= -kMaxValue) {
        lessons.urgencies.push_back(Choice(position, cell, rivals));
        turn.slipped = dice() % kSlipEvery == 0;
        if (turn.slipped) {
          cell = rivals[dice() % std::min<size_t>(rivals.size(), 8)];
        }
      }
    }
    position.Play(cell);
  }
  LookBack(std::move(turns), lessons.values);
}

}  // namespace tictactoe::bot::gomoku
