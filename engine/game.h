#ifndef ENGINE_GAME_H_
#define ENGINE_GAME_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "engine/board.h"
#include "engine/mark.h"
#include "engine/move.h"
#include "engine/rules.h"
#include "engine/winning_strategy.h"

namespace tictactoe::engine {

enum class GameStatus : uint8_t { kInProgress, kWin, kDraw };

// Whether a move is legal, or else the first reason why not.
enum class Legality : uint8_t {
  kLegal,
  kGameOver,
  kWrongTurn,
  kOutOfBounds,
  kColumnFull,  // Only under gravity, like kUnsupported.
  kOccupied,
  kUnsupported,
};

// A phrase for people, such as "the cell is taken".
std::string_view Describe(Legality legality);

// One game: its board, turn order, status and moves. A copyable value with no
// lock of its own.
//
//   Game game = *Game::Create(Rules::ConnectFour());
//   if (game.Play(game.Landing(3)) != Legality::kLegal) ...
class Game {
 public:
  // Tic-tac-toe.
  Game() : Game(Rules(), DefaultStrategy(Rules())) {}

  // Fails as Rules::Validate does. `strategy` replaces the rule of winning.
  static absl::StatusOr<Game> Create(
      const Rules& rules, std::unique_ptr<WinningStrategy> strategy = nullptr);

  // Plays `cells` in turn. The error names the first illegal move and why.
  static absl::StatusOr<Game> Replay(const Rules& rules,
                                     std::span<const Cell> cells);

  Legality Check(Move move) const;

  // Makes the move if it is legal; otherwise changes nothing.
  [[nodiscard]] Legality Play(Move move) {
    return Play(move.cell(), move.mark());
  }
  [[nodiscard]] Legality Play(Cell cell) { return Play(cell, turn_); }

  // Takes back the last move, a winning one too. False if there is none, or
  // if a player has retired since.
  bool Undo();

  // Takes a player out: their marks stay, the turn skips them, and the last
  // player left wins. False if they are not in the game, or it is over.
  bool Retire(Mark mark);

  const Rules& rules() const { return rules_; }
  const Board& board() const { return board_; }
  GameStatus status() const { return status_; }
  bool over() const { return status_ != GameStatus::kInProgress; }

  // Who is to move. The turn does not pass at the end.
  Mark turn() const { return turn_; }
  // kNone unless the status is kWin.
  Mark winner() const { return winner_; }
  // Empty unless a move won the game.
  std::vector<Cell> WinningLine() const;
  bool retired(Mark mark) const { return (retired_ >> SeatOf(mark) & 1) != 0; }

  std::span<const Move> moves() const { return moves_; }
  int move_count() const { return static_cast<int>(moves_.size()); }
  // The move count below which Undo cannot go.
  int undo_floor() const { return undo_floor_; }

  // In no particular order, and valid until the next change. O(1).
  std::span<const Cell> legal_moves() const {
    return {open_.data(), over() ? 0 : open_.size()};
  }

  // Under gravity, where a mark dropped into `col` lands. For a full column or
  // one off the board it is row 0, so that Play says what is wrong.
  Cell Landing(int col) const;

 private:
  // Copies the strategy with the game.
  struct Strategy : std::unique_ptr<WinningStrategy> {
    explicit Strategy(unique_ptr strategy) : unique_ptr(std::move(strategy)) {}
    Strategy(const Strategy& other) : unique_ptr(other->Clone()) {}
    Strategy(Strategy&&) = default;
    Strategy& operator=(Strategy other) {
      swap(other);
      return *this;
    }
  };

  Game(const Rules& rules, std::unique_ptr<WinningStrategy> strategy);

  Legality Play(Cell cell, Mark mark);
  void PassTurn();

  // Where `cell`, or under gravity its column, stands in open_.
  int& Slot(Cell cell) {
    return slots_[rules_.gravity ? cell.col : board_.IndexOf(cell)];
  }
  void Open(Cell cell);

  Rules rules_;
  Board board_;
  Strategy strategy_;
  // Tic-tac-toe fits without an allocation.
  absl::InlinedVector<Move, 9> moves_;
  absl::InlinedVector<Cell, 9> open_;  // The cells that can be played.
  absl::InlinedVector<int, 9> slots_;
  int undo_floor_ = 0;
  Mark turn_ = Mark::kX;
  Mark winner_ = Mark::kNone;
  GameStatus status_ = GameStatus::kInProgress;
  uint8_t retired_ = 0;  // A bit for each seat.
};

}  // namespace tictactoe::engine

#endif  // ENGINE_GAME_H_
