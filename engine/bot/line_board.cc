#include "engine/bot/line_board.h"

#include <algorithm>

#include "engine/steps.h"

namespace tictactoe::bot {
namespace {

// A window's worth grows fivefold with each of its last five marks, and slowly
// before that.
int Worth(int marks, int missing) {
  constexpr std::array<int, 5> kNearlyFull = {625, 625, 125, 25, 5};
  return (missing < 5 ? kNearlyFull[missing] : 1) + marks;
}

}  // namespace

LineBoard::LineBoard(const engine::Game& game)
    : rules_(game.rules()),
      empty_(size()),
      crossing_(size()),
      flanking_(size()),
      playable_(size()) {
  for (int side = 0; side < 2; ++side) {
    threats_[side] = Bitboard(size());
    prospects_[side].resize(size());
    open_[side].resize(rules_.win_length + 1);
  }
  for (const engine::Cell step : engine::kSteps) {
    AddWindows(step);
  }
  for (int cell = rules_.gravity ? size() - rules_.cols : 0; cell < size();
       ++cell) {
    playable_.Flip(cell);
  }
  for (const engine::Move move : game.moves()) {
    Play(game.board().IndexOf(move.cell()));
  }
}

void LineBoard::AddWindows(engine::Cell step) {
  const int length = rules_.win_length;
  const int stride = step.row * rules_.cols + step.col;
  for (int first = 0; first < size(); ++first) {
    const auto on_board = [&, from = CellAt(first)](int steps) {
      const int row = from.row + step.row * steps;
      const int col = from.col + step.col * steps;
      return row >= 0 && row < rules_.rows && col >= 0 && col < rules_.cols;
    };
    if (!on_board(length - 1)) continue;
    const int index = static_cast<int>(windows_.size());
    windows_.push_back({first, stride});
    for (int i = 0; i < length; ++i) {
      crossing_[first + i * stride].push_back(index);
    }
    for (const int i : {-1, length}) {
      if (rules_.exact_length && on_board(i)) {
        flanking_[first + i * stride].push_back(index);
      }
    }
    Tally(windows_.back(), 0, 1);
    Tally(windows_.back(), 1, 1);
  }
}

LineBoard::Wins LineBoard::WinsOf(int side) const {
  Wins wins;
  if (open_[side][1] == 0) return wins;
  threats_[side].ForEachAlsoIn(playable_, [&](int cell) {
    ++wins.count;
    wins.cell = cell;
  });
  return wins;
}

void LineBoard::Change(int cell, int sign) {
  const int mover = sign > 0 ? side() : 1 - side();
  empty_ -= sign;
  playable_.Flip(cell);
  if (rules_.gravity && cell >= rules_.cols) playable_.Flip(cell - rules_.cols);
  hashes_[0] ^= Mix(4 * cell + mover);
  hashes_[1] ^= Mix(4 * cell + mover + 2);
  for (const int index : crossing_[cell]) {
    Adjust(windows_[index], mover, sign, 0);
    Adjust(windows_[index], 1 - mover, 0, sign);
  }
  for (const int index : flanking_[cell]) {
    Adjust(windows_[index], mover, 0, sign);
  }
}

void LineBoard::Adjust(Window& window, int side, int marks, int spoilers) {
  if (window.spoilers[side] == 0) Tally(window, side, -1);
  window.marks[side] = static_cast<int16_t>(window.marks[side] + marks);
  window.spoilers[side] =
      static_cast<int16_t>(window.spoilers[side] + spoilers);
  if (window.spoilers[side] == 0) Tally(window, side, 1);
}

// Adds an open window to all the totals, or takes it out of them.
void LineBoard::Tally(const Window& window, int side, int sign) {
  const int missing = rules_.win_length - window.marks[side];
  const int worth = sign * Worth(window.marks[side], missing);
  open_[side][missing] += sign;
  strength_[side] += worth;
  for (int i = 0; i < rules_.win_length; ++i) {
    const int cell = window.first + i * window.step;
    Prospect& prospect = prospects_[side][cell];
    prospect.pull += worth;
    if (missing == 2) {
      prospect.two_short = static_cast<int16_t>(prospect.two_short + sign);
    } else if (missing == 1) {
      const bool was_threat = prospect.one_short > 0;
      prospect.one_short = static_cast<int16_t>(prospect.one_short + sign);
      if (was_threat != (prospect.one_short > 0)) threats_[side].Flip(cell);
    }
  }
}

}  // namespace tictactoe::bot
