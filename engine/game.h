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
#include "engine/rule_set.h"
#include "engine/rules.h"
#include "engine/winning_strategy.h"

namespace tictactoe::engine {

enum class GameStatus : uint8_t { kInProgress, kWin, kDraw };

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
  Game() : Game(Rules(), nullptr) {}

  // Fails as Rules::Validate does. `custom` replaces the rule set that `rules`
  // name.
  static absl::StatusOr<Game> Create(const Rules& rules,
                                     std::unique_ptr<RuleSet> custom = nullptr);

  // Plays `cells` in turn. The error names the first illegal move and why.
  static absl::StatusOr<Game> Replay(const Rules& rules,
                                     std::span<const Cell> cells);

  Legality Check(Move move) const;

  // Check's answer as a phrase for people, in the rule set's words if it
  // objects.
  std::string_view Explain(Move move) const;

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
  const RuleSet& rule_set() const { return *rule_set_; }
  // The rule set is the caller's own, so rules() does not tell the game.
  bool custom() const { return custom_; }
  const Board& board() const { return board_; }
  GameStatus status() const { return status_; }
  bool over() const { return status_ != GameStatus::kInProgress; }

  // Who is to move. The turn does not pass at the end.
  Mark turn() const { return turn_; }
  // kNone unless the status is kWin.
  Mark winner() const { return winner_; }
  // Empty unless a move won or lost the game.
  std::vector<Cell> WinningLine() const;
  bool retired(Mark mark) const { return (retired_ >> SeatOf(mark) & 1) != 0; }

  std::span<const Move> moves() const { return moves_; }
  int move_count() const { return static_cast<int>(moves_.size()); }
  // The move count below which Undo cannot go.
  int undo_floor() const { return undo_floor_; }

  // In an order that moves() decides, and valid until the next change. O(1),
  // unless the rule set may object: then the first call after a change finds
  // them, so two threads may not make it at once.
  std::span<const Cell> legal_moves() const {
    if (over()) return {};
    return may_object_ ? Allowed() : open_;
  }

  // Under gravity, where a mark dropped into `col` lands. For a full column or
  // one off the board it is row 0, so that Play says what is wrong.
  Cell Landing(int col) const;

 private:
  // Copies the rule set with the game.
  struct OwnedRuleSet : std::unique_ptr<RuleSet> {
    explicit OwnedRuleSet(unique_ptr rule_set)
        : unique_ptr(std::move(rule_set)) {}
    OwnedRuleSet(const OwnedRuleSet& other) : unique_ptr(other->Copy()) {}
    OwnedRuleSet(OwnedRuleSet&&) = default;
    OwnedRuleSet& operator=(OwnedRuleSet other) {
      swap(other);
      return *this;
    }
  };

  Game(const Rules& rules, std::unique_ptr<RuleSet> custom);

  Legality Check(Cell cell, Mark mark) const;
  Legality Play(Cell cell, Mark mark);
  Mark NextInTurn() const;
  void GiveTurn(Mark mark);
  bool Allows(Move move) const;
  bool AllowsAnyMove(Mark mark);
  std::span<const Cell> Allowed() const;

  // Where `cell`, or under gravity its column, stands in open_.
  int& Slot(Cell cell) {
    return slots_[rules_.gravity ? cell.col : board_.IndexOf(cell)];
  }

  Rules rules_;
  Board board_;
  OwnedRuleSet rule_set_;
  // Tic-tac-toe fits without an allocation.
  absl::InlinedVector<Move, 9> moves_;
  absl::InlinedVector<Cell, 9>
      open_;  // The free cells that a mark can land on.
  absl::InlinedVector<int, 9> slots_;
  // If may_object_, the legal ones of open_; empty until they are asked for.
  mutable std::vector<Cell> allowed_;
  int undo_floor_ = 0;
  Mark turn_ = Mark::kX;
  Mark winner_ = Mark::kNone;
  GameStatus status_ = GameStatus::kInProgress;
  uint8_t retired_ = 0;  // A bit for each seat.
  bool custom_ = false;
  bool may_object_ = false;
};

}  // namespace tictactoe::engine

#endif  // ENGINE_GAME_H_
