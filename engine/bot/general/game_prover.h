#ifndef ENGINE_BOT_GENERAL_GAME_PROVER_H_
#define ENGINE_BOT_GENERAL_GAME_PROVER_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/bot/budget.h"
#include "engine/bot/prover.h"
#include "engine/bot/table.h"
#include "engine/game.h"

namespace tictactoe::bot {

// What a move through Game, with its undo, adds to a Budget.
inline int MoveCost(const engine::Game& game) {
  return game.rule_set().promises().never_objects
             ? 1
             : 1 + game.board().size() / 32;
}

// The solver for any rule set: it tries every legal move through Game. Since a
// move can lose, its scores count both players' moves: a win scores the number
// of cells that were empty before the last move.
class GameProver final : public Prover {
 public:
  // `table` and `budget` outlive this.
  GameProver(engine::Game game, Table& table, Budget& budget);

  bool Probe(int threshold, Proof& proof) override;

 private:
  using Hashes = std::array<uint64_t, 2>;  // Independent of each other.

  // A move that scores above `threshold`, if there is one.
  std::optional<engine::Cell> MoveAbove(int threshold);
  bool IsAbove(int threshold);

  // Of the last move, for the player who made it.
  int FinalScore() const;
  Hashes With(Hashes hashes, engine::Move move, bool in_order) const;
  Hashes OfPosition() const;
  int64_t& Merit(engine::Cell cell);

  engine::Game game_;
  Table& table_;
  Budget& budget_;
  engine::RuleSet::Promises promises_;
  Hashes of_moves_ = {1, 2};
  std::array<std::vector<int64_t>, 2> merits_;  // By seat and cell.
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_GENERAL_GAME_PROVER_H_
