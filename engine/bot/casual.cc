#include "engine/bot/casual.h"

#include <algorithm>
#include <vector>

#include "engine/bot/guesser.h"
#include "engine/bot/line_board.h"

namespace tictactoe::bot {

engine::Cell RandomMove(const engine::Game& game, uint64_t dice) {
  // By rank, so that a seed keeps its move whatever order the engine has.
  std::vector<engine::Cell> cells(game.legal_moves().begin(),
                                  game.legal_moves().end());
  const auto chosen = cells.begin() + static_cast<int>(dice % cells.size());
  std::ranges::nth_element(cells, chosen);
  return *chosen;
}

engine::Cell EasyMove(const engine::Game& game, uint64_t dice) {
  LineBoard board(game);
  Budget budget(Unlimited());
  const std::vector<int> moves = Guesser(board, budget, dice).Promising(4);
  return board.CellAt(moves[dice % moves.size()]);
}

engine::Cell MediumMove(const engine::Game& game, uint64_t dice) {
  if (Mix(dice) % 8 == 0) return EasyMove(game, dice);
  LineBoard board(game);
  Budget budget(NodeLimit(200'000));
  Guesser guesser(board, budget, dice);
  return board.CellAt(guesser.Best(guesser.Promising(8), /*max_depth=*/2));
}

}  // namespace tictactoe::bot
