#ifndef ENGINE_BOT_DROP_PROVER_H_
#define ENGINE_BOT_DROP_PROVER_H_

#include "engine/bot/budget.h"
#include "engine/bot/drop_board.h"
#include "engine/bot/prover.h"
#include "engine/bot/table.h"
#include "engine/game.h"

namespace tictactoe::bot {

// The solver for Connect Four, and for the other sizes that fit a DropBoard.
class DropProver final : public Prover {
 public:
  // The best stride for Narrow, by measurement.
  static constexpr int kStride = 5;

  // `game` is in progress. `table` is at its full size, and holds nothing but
  // what DropProvers for the same rules wrote. It and `budget` outlive this.
  DropProver(const engine::Game& game, Table& table, Budget& budget);

  bool Probe(int threshold, Proof& proof) override;

 private:
  using Bits = DropBoard::Bits;
  struct Children;

  // Returns a lower bound above `alpha` or an upper bound that is not. The
  // player to move has no win at once; `moves` are those that do not lose at
  // once, and there is at least one. `danger` is the opponent's threats.
  int Search(DropPosition position, Bits moves, Bits danger, int alpha);

  // The moves that do not let the opponent, with `danger`, win at once.
  Bits SafeMoves(Bits stones, Bits danger) const;
  void Expand(DropPosition position, Bits moves, Bits danger,
              Children& children) const;
  int FollowUpBound(DropPosition position, const Children& children) const;
  uint64_t Hash(DropPosition position) const;

  const engine::Game& game_;
  const DropBoard board_;
  Table& table_;
  Budget& budget_;
  // Breaks ties between moves in favour of the middle.
  std::array<Bits, DropBoard::kMaxCols> centrality_ = {};
  int mirror_from_;
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_DROP_PROVER_H_
