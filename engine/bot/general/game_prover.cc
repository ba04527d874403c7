#include "engine/bot/general/game_prover.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "absl/log/check.h"
#include "engine/bot/mix.h"
#include "engine/bot/searcher.h"

namespace tictactoe::bot {
namespace {

using engine::Cell;

// What a bucket's second word holds. Its first is a second hash.
struct Bounds {
  int32_t low;
  int32_t high;
};

}  // namespace

GameProver::GameProver(engine::Game game, Table& table, Budget& budget)
    : game_(std::move(game)),
      table_(table),
      budget_(budget),
      promises_(game_.rule_set().promises()) {
  for (const engine::Move move : game_.moves())
    of_moves_ = With(of_moves_, move, !promises_.order_is_forgotten);
  merits_.fill(std::vector<int64_t>(game_.board().size()));
}

bool GameProver::Probe(int threshold, Proof& proof) {
  const std::optional<Cell> move = MoveAbove(threshold);
  if (budget_.spent()) return false;
  if (move) {
    proof.low = threshold + 1;
    proof.move = move;
  } else {
    proof.high = threshold;
  }
  return true;
}

std::optional<Cell> GameProver::MoveAbove(int threshold) {
  std::vector<Cell> cells(game_.legal_moves().begin(),
                          game_.legal_moves().end());
  if (!budget_.Spend(static_cast<int>(cells.size()) / 8)) return std::nullopt;
  std::ranges::sort(cells, std::greater(),
                    [&](Cell cell) { return std::pair(Merit(cell), cell); });
  const Hashes before = of_moves_;
  for (const Cell cell : cells) {
    of_moves_ =
        With(before, {cell, game_.turn()}, !promises_.order_is_forgotten);
    CHECK(game_.Play(cell) == engine::Legality::kLegal);
    const bool above =
        game_.over() ? FinalScore() > threshold : !IsAbove(-threshold - 1);
    game_.Undo();
    of_moves_ = before;
    if (!budget_.Spend(MoveCost(game_))) break;
    if (above) {
      // A move that settled a deep question is tried early elsewhere too.
      const int64_t depth = EmptyCells(game_) - std::abs(threshold);
      Merit(cell) += 1 + depth * depth;
      return cell;
    }
  }
  return std::nullopt;
}

bool GameProver::IsAbove(int threshold) {
  Bounds known = {-EmptyCells(game_), EmptyCells(game_)};
  const auto is_known = [&] {
    return threshold < known.low || threshold >= known.high;
  };
  if (is_known()) return threshold < known.low;
  const auto [index, check] = OfPosition();
  const Table::Bucket bucket = table_.At(index);
  if (bucket[0] == check) known = std::bit_cast<Bounds>(bucket[1]);
  if (is_known()) return threshold < known.low;

  const bool above = MoveAbove(threshold).has_value();
  if (budget_.spent()) return false;
  known =
      above ? Bounds{threshold + 1, known.high} : Bounds{known.low, threshold};
  bucket[0] = check;
  bucket[1] = std::bit_cast<uint64_t>(known);
  return above;
}

int GameProver::FinalScore() const {
  if (game_.status() == engine::GameStatus::kDraw) return 0;
  return (game_.winner() == game_.turn() ? 1 : -1) * (EmptyCells(game_) + 1);
}

GameProver::Hashes GameProver::With(Hashes hashes, engine::Move move,
                                    bool in_order) const {
  uint64_t key = (game_.board().IndexOf(move.cell()) * uint64_t{4} +
                  static_cast<int>(move.mark())) *
                 2;
  for (uint64_t& hash : hashes)
    hash = (in_order ? Mix(hash) : hash) ^ Mix(key++);
  return hashes;
}

GameProver::Hashes GameProver::OfPosition() const {
  Hashes hashes = of_moves_;
  if (promises_.never_objects) return hashes;
  for (const Cell cell : game_.legal_moves())
    hashes = With(hashes, {cell, engine::Mark::kNone}, /*in_order=*/false);
  return hashes;
}

int64_t& GameProver::Merit(Cell cell) {
  return merits_[engine::SeatOf(game_.turn())][game_.board().IndexOf(cell)];
}

}  // namespace tictactoe::bot
