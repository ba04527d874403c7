#include "engine/bot/gomoku/moves.h"

#include <climits>
#include <functional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "engine/bot/mix.h"

namespace tictactoe::bot::gomoku {
namespace {

using Cells = absl::InlinedVector<int, 16>;

// The cells on which a stone keeps `attacker` from an open four at `cell`.
Cells Stoppers(const Position& position, int attacker, int cell) {
  Cells cells = {cell};
  for (int direction = 0; direction < kDirections; ++direction) {
    if (position.pattern(attacker, cell)[direction] < Shape::kFour) continue;
    for (int offset = 1 - kReach; offset < kReach; ++offset) {
      const int near = cell + offset * position.step(direction);
      if (offset != 0 && position.IsEmpty(near) &&
          position.ThreatIfBlocked(attacker, cell, direction, offset) <
              Threat::kOpenFour) {
        cells.push_back(near);
      }
    }
  }
  return cells;
}

// kNoCell if no move is legal.
int NearestTheMiddle(Position& position) {
  const engine::Cell middle = position.middle();
  int nearest = Position::kNoCell;
  int least = INT_MAX;
  position.ForEach(position.side(), Threat::kNone, [&](int cell) {
    const engine::Cell at = position.CellAt(cell);
    const int distance =
        std::abs(at.row - middle.row) + std::abs(at.col - middle.col);
    if (distance < least && position.Allows(cell)) {
      least = distance;
      nearest = cell;
    }
  });
  return nearest;
}

}  // namespace

int Urgency(const Position& position, int cell) {
  const int side = position.side();
  const Weights& weights = position.weights();
  return position.prospect(side, cell).urgency[kMover] +
         position.prospect(1 - side, cell).urgency[kWaiter] +
         weights[DistanceUrgency(
             kMover, Distance(position, cell, position.Played(2)))] +
         weights[DistanceUrgency(kWaiter,
                                 Distance(position, cell, position.Played(1)))];
}

std::vector<int> Promising(Position& position, int count, uint64_t seed) {
  std::vector<int> cells;
  const auto add = [&](int cell) {
    if (cell != Position::kNoCell && position.Allows(cell)) {
      cells.push_back(cell);
    }
  };
  const int side = position.side();
  if (position.Count(side, Threat::kFive) > 0) {
    return {position.Find(side, Threat::kFive)};
  }
  if (position.Count(1 - side, Threat::kFive) > 0) {
    position.ForEach(1 - side, Threat::kFive, add);
    count = 1;
  } else {
    MoveList moves;
    moves.FindSensible(position);
    // With some to spare, for the seed to choose from.
    while (moves.size() > 0 && std::ssize(cells) < count + 8) add(moves.Next());
  }
  if (cells.empty()) add(NearestTheMiddle(position));
  std::ranges::sort(cells, std::greater(), [&](int cell) {
    return std::pair(Urgency(position, cell), Mix(seed + cell));
  });
  cells.resize(std::min<size_t>(cells.size(), count));
  return cells;
}

void MoveList::FindThreats(const Position& position, Threat least) {
  moves_.clear();
  position.ForEach(position.side(), least,
                   [&](int cell) { Add(position, cell); });
}

void MoveList::FindDefences(const Position& position) {
  const int side = position.side();
  const int attacker = 1 - side;
  const int first = position.Find(attacker, Threat::kOpenFour);
  Cells defences = Stoppers(position, attacker, first);
  position.ForEach(attacker, Threat::kOpenFour, [&](int cell) {
    if (cell == first || defences.empty()) return;
    const Cells stoppers = Stoppers(position, attacker, cell);
    const auto misses = [&](int defence) {
      return std::ranges::find(stoppers, defence) == stoppers.end();
    };
    defences.erase(std::ranges::remove_if(defences, misses).begin(),
                   defences.end());
  });
  FindThreats(position, Threat::kFour);
  for (const int cell : defences) {
    if (position.threat(side, cell) < Threat::kFour) Add(position, cell);
  }
}

void MoveList::FindSensible(const Position& position) {
  if (position.FacesOpenFour()) {
    FindDefences(position);
    return;
  }
  moves_.clear();
  position.ForEachOfEitherSide(Threat::kQuiet,
                               [&](int cell) { Add(position, cell); });
}

void MoveList::FindAll(const Position& position) {
  moves_.clear();
  position.ForEach(position.side(), Threat::kNone,
                   [&](int cell) { Add(position, cell); });
}

void MoveList::Prefer(int cell) {
  const auto move = std::ranges::find(moves_, cell, &Move::cell);
  if (move != moves_.end()) move->urgency = INT_MAX;
}

// Most nodes try only a few of their moves, so sorting them would not pay.
int MoveList::Next() {
  if (moves_.empty()) return Position::kNoCell;
  Move* best = moves_.data();
  int most = best->urgency;
  for (Move& move : moves_) {
    if (move.urgency > most) {
      most = move.urgency;
      best = &move;
    }
  }
  const int cell = best->cell;
  *best = moves_.back();
  moves_.pop_back();
  return cell;
}

}  // namespace tictactoe::bot::gomoku
