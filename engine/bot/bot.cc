#include "engine/bot/bot.h"

#include <algorithm>
#include <utility>

#include "engine/bot/book.h"
#include "engine/bot/casual.h"
#include "engine/bot/drop_prover.h"
#include "engine/bot/guesser.h"
#include "engine/bot/line_board.h"
#include "engine/bot/line_prover.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;
using engine::Game;

// The longest run of threats that is looked for, in the attacker's moves.
constexpr int kMaxForcedMoves = 20;

int EmptyCells(const Game& game) {
  return game.board().size() - game.move_count();
}

// `proof` is about the player who plays `cell`, with `empty` cells before it.
Evaluation Judge(Cell cell, const Proof& proof, int empty) {
  Evaluation evaluation = {cell};
  if (proof.low > 0) evaluation.outcome = Outcome::kWin;
  if (proof.high < 0) evaluation.outcome = Outcome::kLoss;
  if (proof.exact()) {
    if (proof.low == 0) evaluation.outcome = Outcome::kDraw;
    evaluation.plies = PliesToEnd(proof.low, empty);
  }
  return evaluation;
}

// Those of `moves` after which the opponent has no forced win, or all of them.
std::vector<int> WithoutBlunders(const std::vector<int>& moves,
                                 LineBoard& board, LineProver& prover) {
  std::vector<int> safe;
  for (const int cell : moves) {
    board.Play(cell);
    // A threat of our own only puts the question off until it is blocked.
    const LineBoard::Wins threat = board.WinsOf(1 - board.side());
    Proof proof = Proof::Nothing(board.empty());
    if (threat.count > 0 || !prover.FindForcedWin(kMaxForcedMoves, proof)) {
      safe.push_back(cell);
    }
    board.Undo(cell);
  }
  return safe.empty() ? moves : safe;
}

}  // namespace

Cell Bot::ChooseMove(const Game& game, Level level, uint64_t seed,
                     Progress progress) {
  const uint64_t dice = Mix(Mix(seed) + game.move_count());
  switch (level) {
    case Level::kRandom:
      return RandomMove(game, dice);
    case Level::kEasy:
      return EasyMove(game, dice);
    case Level::kMedium:
      return MediumMove(game, dice);
    case Level::kBest:
      break;
  }
  if (const std::optional<Cell> cell = BookMove(game)) return *cell;
  Budget budget(std::move(progress));
  return Think(game, dice, budget, 1).cell;
}

Analysis Bot::Analyze(const Game& game, bool each_move, Progress progress) {
  Budget budget(std::move(progress));
  const double share = each_move ? 0.4 : 1;
  Analysis analysis = {Think(game, /*seed=*/0, budget, share)};
  if (each_move) analysis.moves = JudgeEachMove(game, budget, share);
  for (Evaluation& move : analysis.moves) {
    // Each of the two searches may have proven what the other could not.
    if (move.cell == analysis.best.cell && move.plies == 0 &&
        analysis.best.outcome != Outcome::kUnknown) {
      move.outcome = analysis.best.outcome;
      move.plies = analysis.best.plies;
    }
    if (move.outcome == Outcome::kWin &&
        analysis.best.outcome == Outcome::kUnknown) {
      analysis.best = {move.cell, Outcome::kWin};
    }
  }
  return analysis;
}

Proof Bot::Solve(const Game& game, Progress progress) {
  Budget budget(std::move(progress));
  Proof proof = Proof::Nothing(EmptyCells(game));
  Prove(game, budget, proof);
  return proof;
}

void Bot::Forget() {
  table_.Reset();
  table_rules_.reset();
}

void Bot::UseTableFor(const engine::Rules& rules) {
  if (table_rules_.has_value() && table_rules_ != rules) Forget();
  if (!table_rules_.has_value() && !DropBoard::Fits(rules)) {
    // A board has fewer than 4^cells positions.
    table_.Reset(2 * rules.rows * rules.cols);
  }
  table_rules_ = rules;
}

void Bot::Prove(const Game& game, Budget& budget, Proof& proof) {
  UseTableFor(game.rules());
  if (DropBoard::Fits(game.rules())) {
    DropProver prover(game, table_, budget);
    Narrow(prover, DropProver::kStride, proof);
  } else {
    LineBoard board(game);
    LineProver prover(board, table_, budget);
    prover.FindForcedWin(kMaxForcedMoves, proof);
    Narrow(prover, /*stride=*/1, proof);
  }
}

Evaluation Bot::Think(const Game& game, uint64_t seed, Budget& budget,
                      double share) {
  const int empty = EmptyCells(game);
  // With many cells open, proofs are short or out of reach.
  const bool solvable = DropBoard::Fits(game.rules()) || empty <= 30;
  budget.AllowUpTo(share * (solvable ? 0.85 : 0.35));
  Proof proof = Proof::Nothing(empty);
  // So little is solved at once, and must be, however busy the machine is.
  Budget whatever_it_takes(Unlimited());
  Prove(game, empty <= 9 ? whatever_it_takes : budget, proof);

  std::optional<Cell> cell = proof.move;
  if (proof.low < 0 && proof.high >= 0) cell = BookMove(game);
  // A cell is only missing from an exact proof when every move loses at once.
  if (!cell) cell = Guess(game, seed, budget, proof.exact() ? 0 : share);
  return Judge(*cell, proof, empty);
}

Cell Bot::Guess(const Game& game, uint64_t seed, Budget& budget, double share) {
  LineBoard board(game);
  Guesser guesser(board, budget, seed);
  std::vector<int> moves = guesser.Promising(24);
  if (moves.size() > 1 && !DropBoard::Fits(game.rules())) {
    budget.AllowUpTo(share * 0.92);
    LineProver prover(board, table_, budget);
    moves = WithoutBlunders(moves, board, prover);
  }
  moves.resize(std::min<size_t>(moves.size(), 12));
  budget.AllowUpTo(share);
  return board.CellAt(guesser.Best(moves, board.empty()));
}

std::vector<Evaluation> Bot::JudgeEachMove(Game game, Budget& budget,
                                           double from_share) {
  std::vector<Cell> cells(game.legal_moves().begin(), game.legal_moves().end());
  std::ranges::sort(cells);
  const int empty = EmptyCells(game);
  std::vector<Proof> replies(cells.size(), Proof::Nothing(empty - 1));
  // First a slice of half the time for each move, so that a hard one cannot
  // starve the easy ones; then all that is left for those still open.
  for (const bool sliced : {true, false}) {
    for (size_t i = 0; i < cells.size(); ++i) {
      const double slices =
          static_cast<double>(i + 1) / static_cast<double>(cells.size());
      budget.AllowUpTo(sliced ? from_share + (1 - from_share) / 2 * slices : 1);
      if (game.Play(cells[i]) != engine::Legality::kLegal) continue;
      if (game.over()) {
        const bool won = game.status() == engine::GameStatus::kWin;
        replies[i].low = replies[i].high = won ? -WinNow(empty) : 0;
      } else if (!replies[i].exact() && !budget.spent()) {
        Prove(game, budget, replies[i]);
      }
      game.Undo();
    }
  }
  std::vector<Evaluation> moves;
  moves.reserve(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    moves.push_back(
        Judge(cells[i], {-replies[i].high, -replies[i].low}, empty));
  }
  return moves;
}

}  // namespace tictactoe::bot
