#ifndef ENGINE_BOT_PROVER_H_
#define ENGINE_BOT_PROVER_H_

#include <optional>

#include "engine/move.h"

namespace tictactoe::bot {

// A score is the exact value of a position for the player to move. 0 is a
// draw. A win scores 1 with the winner's last possible move and 1 more for
// each of their moves that it comes sooner; a loss is the opposite. A score
// does not depend on where the search began, so tables can hold it.

// The score of winning with the next move, when `empty` cells are left.
constexpr int WinNow(int empty) { return (empty + 1) / 2; }
// The score of losing to the opponent's next move.
constexpr int LoseNext(int empty) { return -(empty / 2); }

// How many moves of both players the game still takes.
constexpr int PliesToEnd(int score, int empty) {
  if (score == 0) return empty;
  return score > 0 ? 2 * (WinNow(empty) - score) + 1
                   : 2 * (score - LoseNext(empty)) + 2;
}

// What is proven about a position: low <= score <= high.
struct Proof {
  int low = 0;
  int high = 0;
  // Scores at least `low`. Unset while that is true of every move.
  std::optional<engine::Cell> move;

  static Proof Nothing(int empty) { return {LoseNext(empty), WinNow(empty)}; }
  bool exact() const { return low == high; }
};

// Answers yes-or-no questions about one position, by null-window alpha-beta.
class Prover {
 public:
  virtual ~Prover() = default;

  // Finds out whether the score is above `threshold`, which lies in
  // [low, high), and narrows `proof` by the answer. Returns false, leaving it
  // alone, if the budget runs out.
  virtual bool Probe(int threshold, Proof& proof) = 0;
};

// Iterative deepening: probes from the quickest wins and losses toward the
// draw, `stride` scores at a time, until the proof is exact, its lower bound
// has reached `enough`, or the budget is spent.
void Narrow(Prover& prover, int stride, Proof& proof,
            std::optional<int> enough = std::nullopt);

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_PROVER_H_
