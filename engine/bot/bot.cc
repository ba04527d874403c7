#include "engine/bot/bot.h"

#include <algorithm>
#include <utility>

#include "engine/bot/book.h"
#include "engine/bot/drop_board.h"
#include "engine/bot/gomoku/position.h"
#include "engine/bot/mix.h"
#include "engine/bot/searcher.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;
using engine::Game;

// The tuned searchers have rules of their own built in, so each gets only the
// games that those are the rules of.
const Searcher& SearcherFor(const Game& game) {
  if (game.custom()) return GeneralSearcher();
  if (gomoku::Position::Fits(game.rules())) return GomokuSearcher();
  return game.rules().variant == engine::Variant::kNone ? LineSearcher()
                                                        : GeneralSearcher();
}

// By rank, so that a seed keeps its move whatever order the engine has.
Cell RandomMove(const Game& game, uint64_t dice) {
  std::vector<Cell> cells(game.legal_moves().begin(), game.legal_moves().end());
  const auto chosen = cells.begin() + static_cast<int>(dice % cells.size());
  std::ranges::nth_element(cells, chosen);
  return *chosen;
}

// `proof` is about the player who plays `cell` in `game`.
Evaluation Judge(const Game& game, Cell cell, const Proof& proof) {
  Evaluation evaluation = {cell};
  if (proof.low > 0) evaluation.outcome = Outcome::kWin;
  if (proof.high < 0) evaluation.outcome = Outcome::kLoss;
  if (proof.exact()) {
    if (proof.low == 0) evaluation.outcome = Outcome::kDraw;
    evaluation.plies = SearcherFor(game).Plies(game, proof.low);
  }
  return evaluation;
}

}  // namespace

Cell Bot::ChooseMove(const Game& game, Level level, uint64_t seed,
                     Progress progress) {
  const uint64_t dice = Mix(Mix(seed) + game.move_count());
  if (level == Level::kRandom) return RandomMove(game, dice);
  if (level != Level::kBest) {
    const bool easy = level == Level::kEasy || Mix(dice) % 8 == 0;
    return easy ? SearcherFor(game).EasyMove(game, dice)
                : SearcherFor(game).MediumMove(game, dice);
  }
  if (const std::optional<Cell> cell = BookMove(game)) return *cell;
  UseTableFor(game);
  Budget budget(std::move(progress));
  return Think(game, dice, budget, 1).cell;
}

Analysis Bot::Analyze(const Game& game, bool each_move, Progress progress) {
  UseTableFor(game);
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
  UseTableFor(game);
  Budget budget(std::move(progress));
  Proof proof = SearcherFor(game).Unproven(game);
  SearcherFor(game).Prove(game, table_, budget, proof);
  return proof;
}

void Bot::Forget() {
  table_.Reset();
  table_rules_.reset();
  table_is_empty_ = true;
}

void Bot::UseTableFor(const Game& game) {
  // Nothing tells one caller's rule set from another's.
  const auto rules = game.custom() ? std::nullopt : std::optional(game.rules());
  if (rules && rules == table_rules_) return;
  if (&SearcherFor(game) != &LineSearcher() || !DropBoard::Fits(game.rules())) {
    // A board has fewer than 4^cells positions.
    table_.Reset(2 * game.board().size());
  } else if (!table_is_empty_) {
    table_.Reset();
  }
  table_rules_ = rules;
  table_is_empty_ = false;
}

Evaluation Bot::Think(const Game& game, uint64_t seed, Budget& budget,
                      double share) {
  const Searcher& searcher = SearcherFor(game);
  budget.AllowUpTo(share * searcher.ProofShare(game));
  Proof proof = searcher.Unproven(game);
  // So little is solved at once, and must be, however busy the machine is.
  Budget whatever_it_takes(Unlimited());
  searcher.Prove(game, table_,
                 EmptyCells(game) <= 9 ? whatever_it_takes : budget, proof);
  std::optional<Cell> cell = proof.move;
  if (proof.low < 0 && proof.high >= 0) cell = BookMove(game);
  // A cell is only missing from an exact proof when every move loses at once.
  if (!cell)
    cell =
        searcher.Guess(game, table_, budget, proof.exact() ? 0 : share, seed);
  return Judge(game, *cell, proof);
}

std::vector<Evaluation> Bot::JudgeEachMove(Game game, Budget& budget,
                                           double from_share) {
  std::vector<Cell> cells(game.legal_moves().begin(), game.legal_moves().end());
  std::ranges::sort(cells);
  const Searcher& searcher = SearcherFor(game);
  // No score is higher than that of a win with this move.
  const int at_once = searcher.Unproven(game).high;
  std::vector<std::optional<Proof>> replies(cells.size());
  // First a slice of half the time for each move, so that a hard one cannot
  // starve the easy ones; then all that is left for those still open.
  for (const bool sliced : {true, false}) {
    for (size_t i = 0; i < cells.size(); ++i) {
      const double slices =
          static_cast<double>(i + 1) / static_cast<double>(cells.size());
      budget.AllowUpTo(sliced ? from_share + (1 - from_share) / 2 * slices : 1);
      if (game.Play(cells[i]) != engine::Legality::kLegal) continue;
      std::optional<Proof>& reply = replies[i];
      if (game.status() == engine::GameStatus::kDraw) {
        reply = {0, 0};
      } else if (game.over()) {
        const int score = game.winner() == game.turn() ? -at_once : at_once;
        reply = {score, score};
      } else if (!reply) {
        reply = searcher.Unproven(game);
      }
      if (!reply->exact() && !budget.spent())
        searcher.Prove(game, table_, budget, *reply);
      game.Undo();
    }
  }
  std::vector<Evaluation> moves;
  moves.reserve(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    moves.push_back(
        Judge(game, cells[i], {-replies[i]->high, -replies[i]->low}));
  }
  return moves;
}

}  // namespace tictactoe::bot
