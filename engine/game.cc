#include "engine/game.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/variants/variants.h"

namespace tictactoe::engine {

std::string_view Describe(Legality legality) {
  switch (legality) {
    case Legality::kLegal:
      return "the move is legal";
    case Legality::kGameOver:
      return "the game is over";
    case Legality::kWrongTurn:
      return "it is another player's turn";
    case Legality::kOutOfBounds:
      return "the cell is off the board";
    case Legality::kColumnFull:
      return "the column is full";
    case Legality::kOccupied:
      return "the cell is taken";
    case Legality::kUnsupported:
      return "a mark in that column lands in another row";
    case Legality::kForbidden:
      return "the rules forbid that move";
    case Legality::kWrongBoard:
      return "the move belongs in another small board";
  }
  return "";
}

Game::Game(const Rules& rules, std::unique_ptr<RuleSet> custom)
    : rules_(rules),
      board_(rules.rows, rules.cols),
      rule_set_(std::move(custom)),
      slots_(rules.gravity ? rules.cols : board_.size()),
      custom_(rule_set_ != nullptr) {
  if (!custom_)
    rule_set_ = OwnedRuleSet(DefinitionOf(rules.variant).make(rules));
  may_object_ = !rule_set_->promises().never_objects;
  open_.reserve(slots_.size());
  for (int row = rules.gravity ? rules.rows - 1 : 0; row < rules.rows; ++row) {
    for (int col = 0; col < rules.cols; ++col) {
      Slot({row, col}) = static_cast<int>(open_.size());
      open_.push_back({row, col});
    }
  }
  GiveTurn(Mark::kX);
}

absl::StatusOr<Game> Game::Create(const Rules& rules,
                                  std::unique_ptr<RuleSet> custom) {
  if (absl::Status valid = rules.Validate(); !valid.ok()) return valid;
  return Game(rules, std::move(custom));
}

absl::StatusOr<Game> Game::Replay(const Rules& rules,
                                  std::span<const Cell> cells) {
  absl::StatusOr<Game> game = Create(rules);
  if (!game.ok()) return game;
  for (const Cell cell : cells) {
    if (game->Play(cell) != Legality::kLegal) {
      return absl::InvalidArgumentError(
          absl::StrCat("move ", game->move_count() + 1, " (", cell,
                       "): ", game->Explain({cell, game->turn()})));
    }
  }
  return game;
}

[[gnu::always_inline]] inline Legality Game::Check(Cell cell, Mark mark) const {
  if (over()) return Legality::kGameOver;
  if (mark != turn_) return Legality::kWrongTurn;
  if (!board_.Contains(cell)) return Legality::kOutOfBounds;
  if (rules_.gravity) {
    if (board_.At({0, cell.col}) != Mark::kNone) return Legality::kColumnFull;
    if (open_[slots_[cell.col]] != cell) return Legality::kUnsupported;
  } else if (board_.At(cell) != Mark::kNone) {
    return Legality::kOccupied;
  }
  if (!may_object_) [[likely]]
    return Legality::kLegal;
  return rule_set_->ObjectTo(board_, {cell, mark}).legality;
}

Legality Game::Check(Move move) const {
  return Check(move.cell(), move.mark());
}

std::string_view Game::Explain(Move move) const {
  const Legality legality = Check(move);
  const bool objected =
      legality == Legality::kForbidden || legality == Legality::kWrongBoard;
  const std::string_view why =
      objected ? rule_set_->ObjectTo(board_, move).why : "";
  return why.empty() ? Describe(legality) : why;
}

Cell Game::Landing(int col) const {
  const Cell top = {0, col};
  const bool has_room =
      rules_.gravity && board_.Contains(top) && board_.At(top) == Mark::kNone;
  return has_room ? open_[slots_[col]] : top;
}

Legality Game::Play(Cell cell, Mark mark) {
  const Legality legality = Check(cell, mark);
  if (legality != Legality::kLegal) return legality;

  const int slot = Slot(cell);
  if (rules_.gravity && cell.row > 0) {
    open_[slot] = {cell.row - 1, cell.col};
  } else {
    const Cell last = open_.back();
    open_[slot] = last;
    Slot(last) = slot;
    open_.pop_back();
  }
  moves_.emplace_back(cell, mark);
  board_.Set(cell, mark);

  // The verdict comes first: a move can both fill the board and make a line.
  if (const Verdict verdict = rule_set_->Judge(board_, {cell, mark});
      verdict != Verdict::kGoesOn) {
    status_ = GameStatus::kWin;
    winner_ = verdict == Verdict::kWin ? mark : NextInTurn();
  } else {
    GiveTurn(NextInTurn());
  }
  return Legality::kLegal;
}

bool Game::Undo() {
  if (move_count() == undo_floor_) return false;
  const Move move = moves_.back();
  moves_.pop_back();
  board_.Set(move.cell(), Mark::kNone);
  rule_set_->OnUndo(move);
  // Play in reverse, so that open_ is in the order it had.
  const int slot = Slot(move.cell());
  if (!rules_.gravity || move.cell().row == 0) {
    open_.push_back(move.cell());
    open_.back() = open_[slot];
    Slot(open_.back()) = static_cast<int>(open_.size()) - 1;
    Slot(move.cell()) = slot;
  }
  open_[slot] = move.cell();
  winner_ = Mark::kNone;
  status_ = GameStatus::kInProgress;
  turn_ = move.mark();
  allowed_.clear();
  return true;
}

bool Game::Retire(Mark mark) {
  const int seat = SeatOf(mark);
  if (over() || seat < 0 || seat >= rules_.players || retired(mark)) {
    return false;
  }
  retired_ |= 1 << seat;
  undo_floor_ = move_count();
  if (std::popcount(retired_) == rules_.players - 1) {
    status_ = GameStatus::kWin;
    winner_ = MarkOfSeat(std::countr_one(retired_));
  } else if (turn_ == mark) {
    GiveTurn(NextInTurn());
  }
  return true;
}

std::vector<Cell> Game::WinningLine() const {
  if (status_ != GameStatus::kWin || move_count() == undo_floor_) return {};
  return rule_set_->WinningLine(board_, moves_.back());
}

Mark Game::NextInTurn() const {
  Mark mark = turn_;
  do {
    const int next = SeatOf(mark) + 1;
    mark = MarkOfSeat(next == rules_.players ? 0 : next);
  } while (retired(mark));
  return mark;
}

// Or draws the game, if that player has no legal move.
void Game::GiveTurn(Mark mark) {
  if (may_object_ ? AllowsAnyMove(mark) : !open_.empty()) {
    turn_ = mark;
  } else {
    status_ = GameStatus::kDraw;
  }
}

bool Game::Allows(Move move) const {
  return rule_set_->ObjectTo(board_, move).legality == Legality::kLegal;
}

// Kept apart, so that what the ordinary games run stays small.
[[gnu::noinline]] bool Game::AllowsAnyMove(Mark mark) {
  allowed_.clear();
  return std::ranges::any_of(open_,
                             [&](Cell cell) { return Allows({cell, mark}); });
}

// Only on demand: a replay would pay for it with every move.
std::span<const Cell> Game::Allowed() const {
  if (!allowed_.empty()) return allowed_;
  for (const Cell cell : open_) {
    if (Allows({cell, turn_})) allowed_.push_back(cell);
  }
  return allowed_;
}

}  // namespace tictactoe::engine
