#include "engine/bot/gomoku/position.h"

#include "engine/bot/mix.h"
#include "engine/steps.h"

namespace tictactoe::bot::gomoku {
namespace {

bool Contains(const engine::Rules& rules, engine::Cell cell) {
  return cell.row >= 0 && cell.row < rules.rows && cell.col >= 0 &&
         cell.col < rules.cols;
}

}  // namespace

bool Position::Fits(const engine::Rules& rules) {
  return rules.win_length == 5 && !rules.gravity && rules.players == 2 &&
         (rules.variant == engine::Variant::kNone ||
          rules.variant == engine::Variant::kRenju);
}

// Rows share the border between them.
Position::Position(const engine::Rules& rules, const Weights& weights)
    : weights_(weights),
      renju_(rules.variant == engine::Variant::kRenju),
      reach_(renju_ || rules.exact_length ? kReach : kReach - 1),
      middle_{rules.rows / 2, rules.cols / 2},
      stride_(rules.cols + kReach),
      steps_{1, stride_, stride_ + 1, stride_ - 1},
      points_((rules.rows + 2 * kReach) * stride_ + kReach),
      blocks_(points_.size() / 64 + 1),
      empty_(rules.rows * rules.cols) {
  const LineRule rule =
      rules.exact_length ? LineRule::kExactlyFive : LineRule::kFiveOrMore;
  for (const int side : {0, 1}) {
    shapes_[side] =
        ShapesUnder(restricted(side) ? LineRule::kRenju : rule).data();
    prospects_[side] = weights.prospects(restricted(side));
  }
  for (int row = 0; row < rules.rows; ++row) {
    for (int col = 0; col < rules.cols; ++col) {
      AddCell({row, col}, rules);
    }
  }
}

Position::Position(const engine::Game& game, const Weights& weights)
    : Position(game.rules(), weights) {
  for (const engine::Move move : game.moves()) Play(IndexOf(move.cell()));
}

void Position::AddCell(engine::Cell cell, const engine::Rules& rules) {
  Point& point = points_[IndexOf(cell)];
  point.row = static_cast<int16_t>(cell.row);
  point.col = static_cast<int16_t>(cell.col);
  point.empty = true;
  const bool near_edge =
      !Contains(rules, {cell.row - reach_, cell.col - reach_}) ||
      !Contains(rules, {cell.row + reach_, cell.col + reach_});
  for (int direction = 0; direction < kDirections; ++direction) {
    Line line = 0;
    for (int offset = -reach_; near_edge && offset <= reach_; ++offset) {
      if (!Contains(rules,
                    engine::Walk(cell, engine::kSteps[direction], offset))) {
        line += kBlocked * Place(offset);
      }
    }
    for (const int side : {0, 1}) {
      point.lines[direction][side] = line;
      point.patterns[side] =
          point.patterns[side].With(direction, shapes_[side][line]);
    }
  }
  for (const int side : {0, 1}) Tally(IndexOf(cell), side, 1);
}

void Position::Play(int cell) {
  if (cell != kNoCell) Change(cell, side(), 1);
  moves_.push_back(cell);
  for (uint64_t& hash : hashes_) hash = ~hash;
}

void Position::Undo() {
  const int cell = moves_.back();
  moves_.pop_back();
  for (uint64_t& hash : hashes_) hash = ~hash;
  if (cell != kNoCell) Change(cell, side(), -1);
}

// Adds an empty cell's pattern to all the totals, or takes it out of them.
inline void Position::Tally(int cell, int side, int sign) {
  const Weights::Prospect& now = prospect(side, cell);
  values_[side][kMover] += sign * now.value[kMover];
  values_[side][kWaiter] += sign * now.value[kWaiter];
  doubtful_ += now.foul == Foul::kNo ? 0 : sign;
  const int threat = static_cast<int>(now.threat);
  counts_[side][threat] += sign;
  blocks_[cell >> 6][side][threat] ^= uint64_t{1} << (cell & 63);
}

// A cell with a stone is left as it was when last empty. That is right again
// when the stone is taken off, since all later ones are off by then.
void Position::Change(int cell, int owner, int sign) {
  empty_ -= sign;
  points_[cell].empty = sign < 0;
  for (const int side : {0, 1}) Tally(cell, side, -sign);
  hashes_[0] ^= Mix(4 * cell + owner);
  hashes_[1] ^= Mix(4 * cell + owner + 2);
  const std::array<int, 2> digits = {sign * (owner == 0 ? kOwn : kBlocked),
                                     sign * (owner == 1 ? kOwn : kBlocked)};
  for (int direction = 0; direction < kDirections; ++direction) {
    for (int offset = -reach_; offset <= reach_; ++offset) {
      const int near = cell - offset * steps_[direction];
      Point& point = points_[near];
      if (!point.empty || offset == 0) continue;
      for (const int side : {0, 1}) {
        Line& line = point.lines[direction][side];
        line += digits[side] * Place(offset);
        const Shape shape = shapes_[side][line];
        if (shape == point.patterns[side][direction]) continue;
        Tally(near, side, -1);
        point.patterns[side] = point.patterns[side].With(direction, shape);
        Tally(near, side, 1);
      }
    }
  }
}

int Position::Find(int side, Threat threat) const {
  for (int block = 0;; ++block) {
    const uint64_t bits = blocks_[block][side][static_cast<int>(threat)];
    if (bits != 0) return 64 * block + std::countr_zero(bits);
  }
}

Shape Position::ShapeWith(int side, int cell, int direction, int offset,
                          int digit) const {
  return shapes_[side]
                [points_[cell].lines[direction][side] + digit * Place(offset)];
}

Threat Position::ThreatIfBlocked(int side, int cell, int direction,
                                 int offset) const {
  const Shape shape = ShapeWith(side, cell, direction, offset, kBlocked);
  return prospects_[side][pattern(side, cell).With(direction, shape).code()]
      .threat;
}

// A three is real if a move that is no foul itself makes it an open four.
bool Position::IsFoul(int cell) {
  const Foul foul = prospect(0, cell).foul;
  if (foul != Foul::kIfThreesAreReal) return foul == Foul::kYes;
  Change(cell, 0, 1);
  int real_threes = 0;
  for (int direction = 0; direction < kDirections; ++direction) {
    if (!IsThree(pattern(0, cell)[direction])) continue;
    for (int offset = 1 - kReach; offset < kReach; ++offset) {
      const int next = cell + offset * steps_[direction];
      if (IsEmpty(next) &&
          ShapeWith(0, cell, direction, offset, kOwn) == Shape::kOpenFour &&
          threat(0, next) != Threat::kFive && !IsFoul(next)) {
        ++real_threes;
        break;
      }
    }
  }
  Change(cell, 0, -1);
  return real_threes > 1;
}

}  // namespace tictactoe::bot::gomoku
