#include "engine/bot/gomoku/threat_prover.h"

#include <algorithm>
#include <bit>

#include "engine/bot/gomoku/memo.h"
#include "engine/bot/mix.h"

namespace tictactoe::bot::gomoku {
namespace {

constexpr uint64_t kAttackSalt = Mix(-101);
constexpr uint64_t kDefenceSalt = Mix(-102);

struct Proof {
  int32_t cell = Position::kNoCell;  // What won, or what held.
  int16_t wins_in = 0;
  int16_t failed_effort = -1;
};

// The effort of each kind of move, if it is the most urgent.
constexpr int kFourEffort = 1;
constexpr int kThreeEffort = 2;
constexpr int kQuietEffort = 5;
// The attacker considers no more moves than this.
constexpr int kWidth = 20;
// A quiet move is followed up only if it threatens a win this plain.
constexpr int kThreatEffort = 8;
// Losses get less effort than wins, which also yield the move to play.
constexpr int kLossHandicap = 4;

// What a move costs the attacker, when `rank` more urgent ones were there.
int EffortOf(Threat threat, int rank) {
  if (threat >= Threat::kFourThree) return kFourEffort;
  const int late = std::bit_width(static_cast<unsigned>(rank));
  if (threat >= Threat::kFour) return kFourEffort + late;
  return (threat >= Threat::kThree ? kThreeEffort : kQuietEffort) + late;
}

Threat LeastAffordable(int effort) {
  if (effort >= kQuietEffort) return Threat::kQuiet;
  return effort >= kThreeEffort ? Threat::kThree : Threat::kFour;
}

}  // namespace

std::optional<ThreatProver::Ending> ThreatProver::Prove(int max_effort) {
  for (int effort = 0; effort <= max_effort && !budget_.spent(); ++effort) {
    int cell = Position::kNoCell;
    if (const int moves = Attack(effort, &cell)) return {{2 * moves - 1, cell}};
    if (const int moves = Defend(std::max(0, effort - kLossHandicap))) {
      return {{2 * moves, Position::kNoCell}};
    }
  }
  return std::nullopt;
}

int ThreatProver::Attack(int effort, int* winning_cell) {
  const int side = position_.side();
  int cell = Position::kNoCell;
  int moves = 0;
  if (position_.Count(side, Threat::kFive) > 0) {
    cell = position_.Find(side, Threat::kFive);
    moves = 1;
  } else if (ply_ >= kMaxPly - 1 || !budget_.Spend(position_.node_cost())) {
    return 0;
  } else if (position_.Count(1 - side, Threat::kFive) > 0) {
    // A block is free, or the defender could put off the end with fours.
    cell = position_.Find(1 - side, Threat::kFive);
    moves = AttackAt(cell, effort);
  } else if (position_.Count(side, Threat::kOpenFour) > 0 &&
             !MayRunOutOfMoves(1 - side)) {
    cell = position_.Find(side, Threat::kOpenFour);
    moves = 2;
  } else if (effort > 0) {
    moves = AttackWithChoice(effort, cell);
  }
  if (winning_cell != nullptr) *winning_cell = cell;
  return moves;
}

int ThreatProver::AttackWithChoice(int effort, int& cell) {
  const Memo<Proof> memo(&table_, position_, kAttackSalt);
  const Proof known = memo.Read();
  cell = known.cell;
  if (known.wins_in > 0 || known.failed_effort >= effort) return known.wins_in;

  const int side = position_.side();
  MoveList& list = lists_[ply_];
  if (position_.FacesOpenFour()) {
    list.FindDefences(position_);
  } else {
    list.FindThreats(position_, LeastAffordable(effort));
  }
  int moves = 0;
  for (int rank = 0; moves == 0 && list.size() > 0 && rank < kWidth; ++rank) {
    cell = list.Next();
    const int left = effort - EffortOf(position_.threat(side, cell), rank);
    if (left >= 0) moves = AttackAt(cell, left);
    if (budget_.spent()) return 0;
  }
  memo.Write({cell, static_cast<int16_t>(moves), static_cast<int16_t>(effort)});
  return moves;
}

int ThreatProver::AttackAt(int cell, int effort) {
  if (!position_.Allows(cell)) return 0;
  position_.Play(cell);
  ++ply_;
  const int moves = Defend(effort);
  --ply_;
  position_.Undo();
  return moves > 0 ? moves + 1 : 0;
}

int ThreatProver::Defend(int effort) {
  const int attacker = 1 - position_.side();
  if (position_.Count(1 - attacker, Threat::kFive) > 0 ||
      !budget_.Spend(position_.node_cost())) {
    return 0;
  }
  const bool cramped = MayRunOutOfMoves(1 - attacker);
  if (cramped && Promising(position_, 1, 0).empty()) return 0;
  if (const int fives = position_.Count(attacker, Threat::kFive); fives > 0) {
    const int block = position_.Find(attacker, Threat::kFive);
    return fives > 1 || !position_.Allows(block) ? 1 : DefendAt(block, effort);
  }

  const Memo<Proof> memo(&table_, position_, kDefenceSalt);
  const Proof known = memo.Read();
  if (known.wins_in > 0 || known.failed_effort >= effort) return known.wins_in;
  MoveList& list = lists_[ply_];
  if (position_.FacesOpenFour() && !cramped) {
    list.FindDefences(position_);
  } else {
    // A move that threatens nothing is given up before trying every reply.
    if (DefendAt(Position::kNoCell, std::min(effort, kThreatEffort)) == 0) {
      return 0;
    }
    list.FindAll(position_);
  }
  list.Prefer(known.cell);
  int cell = Position::kNoCell;
  // A move that is not listed loses to the open four and the five.
  int moves = 2;
  while (moves > 0 && list.size() > 0) {
    cell = list.Next();
    if (!position_.Allows(cell)) continue;
    const int after = DefendAt(cell, effort);
    moves = after == 0 ? 0 : std::max(moves, after);
    if (!budget_.Spend(list.size() / 256)) return 0;
  }
  memo.Write({cell, static_cast<int16_t>(moves), static_cast<int16_t>(effort)});
  return moves;
}

int ThreatProver::DefendAt(int cell, int effort) {
  position_.Play(cell);
  ++ply_;
  const int moves = Attack(effort);
  --ply_;
  position_.Undo();
  return moves;
}

// In renju, X draws by having only fouls left, even against an open four. That
// cannot be within two moves while enough cells are free of doubt: a move takes
// its own, and changes no more than those on its lines.
bool ThreatProver::MayRunOutOfMoves(int defender) const {
  constexpr int kChangedByAMove = 1 + 2 * kReach * kDirections;
  return position_.restricted(defender) &&
         position_.surely_allowed() <= 2 * kChangedByAMove;
}

}  // namespace tictactoe::bot::gomoku
