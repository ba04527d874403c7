#include "engine/game.h"

#include <bit>
#include <utility>

#include "absl/strings/str_cat.h"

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
  }
  return "";
}

Game::Game(const Rules& rules, std::unique_ptr<WinningStrategy> strategy)
    : rules_(rules),
      board_(rules.rows, rules.cols),
      strategy_(std::move(strategy)),
      slots_(rules.gravity ? rules.cols : board_.size()) {
  open_.reserve(slots_.size());
  for (int row = rules.gravity ? rules.rows - 1 : 0; row < rules.rows; ++row) {
    for (int col = 0; col < rules.cols; ++col) Open({row, col});
  }
}

absl::StatusOr<Game> Game::Create(const Rules& rules,
                                  std::unique_ptr<WinningStrategy> strategy) {
  if (absl::Status valid = rules.Validate(); !valid.ok()) return valid;
  return Game(rules, strategy ? std::move(strategy) : DefaultStrategy(rules));
}

absl::StatusOr<Game> Game::Replay(const Rules& rules,
                                  std::span<const Cell> cells) {
  absl::StatusOr<Game> game = Create(rules);
  if (!game.ok()) return game;
  for (const Cell cell : cells) {
    const Legality legality = game->Play(cell);
    if (legality != Legality::kLegal) {
      return absl::InvalidArgumentError(
          absl::StrCat("move ", game->move_count() + 1, " (", cell,
                       "): ", Describe(legality)));
    }
  }
  return game;
}

Legality Game::Check(Move move) const {
  const Cell cell = move.cell();
  if (over()) return Legality::kGameOver;
  if (move.mark() != turn_) return Legality::kWrongTurn;
  if (!board_.Contains(cell)) return Legality::kOutOfBounds;
  if (!rules_.gravity) {
    return board_.At(cell) == Mark::kNone ? Legality::kLegal
                                          : Legality::kOccupied;
  }
  if (board_.At({0, cell.col}) != Mark::kNone) return Legality::kColumnFull;
  return open_[slots_[cell.col]] == cell ? Legality::kLegal
                                         : Legality::kUnsupported;
}

Cell Game::Landing(int col) const {
  const Cell top = {0, col};
  const bool has_room =
      rules_.gravity && board_.Contains(top) && board_.At(top) == Mark::kNone;
  return has_room ? open_[slots_[col]] : top;
}

Legality Game::Play(Cell cell, Mark mark) {
  const Move move(cell, mark);
  const Legality legality = Check(move);
  if (legality != Legality::kLegal) return legality;

  board_.Set(cell, mark);
  moves_.emplace_back(cell, mark);
  const int slot = Slot(cell);
  if (rules_.gravity && cell.row > 0) {
    open_[slot] = {cell.row - 1, cell.col};
  } else {
    open_[slot] = open_.back();
    Slot(open_.back()) = slot;
    open_.pop_back();
  }

  // The win comes first: a move can both fill the board and make a line.
  if (strategy_->OnMove(board_, move)) {
    status_ = GameStatus::kWin;
    winner_ = mark;
  } else if (open_.empty()) {
    status_ = GameStatus::kDraw;
  } else {
    PassTurn();
  }
  return Legality::kLegal;
}

bool Game::Undo() {
  if (move_count() == undo_floor_) return false;
  const Move move = moves_.back();
  moves_.pop_back();
  board_.Set(move.cell(), Mark::kNone);
  strategy_->OnUndo(move);
  if (rules_.gravity && move.cell().row > 0) {
    open_[Slot(move.cell())] = move.cell();
  } else {
    Open(move.cell());
  }
  turn_ = move.mark();
  winner_ = Mark::kNone;
  status_ = GameStatus::kInProgress;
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
    PassTurn();
  }
  return true;
}

std::vector<Cell> Game::WinningLine() const {
  if (status_ != GameStatus::kWin || move_count() == undo_floor_) return {};
  return strategy_->WinningLine(board_, moves_.back());
}

void Game::PassTurn() {
  do {
    const int next = SeatOf(turn_) + 1;
    turn_ = MarkOfSeat(next == rules_.players ? 0 : next);
  } while (retired(turn_));
}

void Game::Open(Cell cell) {
  Slot(cell) = static_cast<int>(open_.size());
  open_.push_back(cell);
}

}  // namespace tictactoe::engine
