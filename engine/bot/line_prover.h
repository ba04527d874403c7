#ifndef ENGINE_BOT_LINE_PROVER_H_
#define ENGINE_BOT_LINE_PROVER_H_

#include <optional>
#include <vector>

#include "engine/bot/budget.h"
#include "engine/bot/line_board.h"
#include "engine/bot/prover.h"
#include "engine/bot/table.h"

namespace tictactoe::bot {

// The solver for any rules. Every question it asks is "can the attacker force
// a win within so many of their own moves?".
class LineProver final : public Prover {
 public:
  // Answers are about `board` as it stands at each call, which is a game in
  // progress. `table` holds nothing but what LineProvers for the same rules
  // wrote. All three outlive this.
  LineProver(LineBoard& board, Table& table, Budget& budget)
      : board_(board), table_(table), budget_(budget) {}

  bool Probe(int threshold, Proof& proof) override;

  // Looks for a win by the side to move in which every move threatens to win
  // at once, so that every reply is forced: gomoku's continuous fours. Raises
  // `proof` if there is one within `max_moves`.
  bool FindForcedWin(int max_moves, Proof& proof);

 private:
  struct Question {
    int attacker;
    bool threats_only;  // The attacker may only threaten or block.
  };

  // At the root, `decisive` gets the move with which the side to move has its
  // way, if there is one. Below the root it is null.
  bool AttackerWins(Question question, int moves, int* decisive);
  // The answer, where it takes no search.
  std::optional<bool> Obvious(Question question, int moves) const;
  bool TooFewWindows(int attacker, int moves) const;
  std::vector<int> Candidates(Question question, int moves) const;

  LineBoard& board_;
  Table& table_;
  Budget& budget_;
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_LINE_PROVER_H_
