#ifndef ENGINE_BOT_GOMOKU_THREAT_PROVER_H_
#define ENGINE_BOT_GOMOKU_THREAT_PROVER_H_

#include <optional>
#include <vector>

#include "engine/bot/budget.h"
#include "engine/bot/gomoku/moves.h"
#include "engine/bot/gomoku/position.h"
#include "engine/bot/table.h"

namespace tictactoe::bot::gomoku {

// Proves wins by threats: fours, threes, and quiet moves that prepare them.
// Only the attacker's moves are selected. Every legal defence is answered, so
// what it finds is proven; what it does not find may still be there.
class ThreatProver {
 public:
  // `position` is of a game in progress. `table` holds nothing from other
  // rules. All three outlive this.
  ThreatProver(Position& position, Table& table, Budget& budget)
      : position_(position), table_(table), budget_(budget) {}

  // The end that the side to move can force, or cannot escape.
  struct Ending {
    int plies;  // At most, and 1 if there is a five. Even for a loss.
    int cell;   // The move that wins.
  };

  // Looks for a win of either side, ever harder, until it finds one, the budget
  // is spent or `max_effort` has failed. Each of the attacker's moves takes
  // some effort: 1 to 10, and the more the less forcing and urgent it is.
  std::optional<Ending> Prove(int max_effort);

 private:
  static constexpr int kMaxPly = 120;

  // These return in how many of its own moves the attacker wins at the latest,
  // or 0 if no win was found. In Attack it is the attacker's turn.
  int Attack(int effort, int* winning_cell = nullptr);
  int AttackWithChoice(int effort, int& cell);
  int AttackAt(int cell, int effort);
  int Defend(int effort);
  int DefendAt(int cell, int effort);

  bool MayRunOutOfMoves(int defender) const;

  Position& position_;
  Table& table_;
  Budget& budget_;
  int ply_ = 0;
  std::vector<MoveList> lists_ = std::vector<MoveList>(kMaxPly);  // By ply.
};

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_THREAT_PROVER_H_
