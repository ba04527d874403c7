#include <memory>
#include <utility>
#include <vector>

#include "engine/variants/variants.h"
#include "engine/winning_strategy.h"

namespace tictactoe::engine {
namespace {

class Misere final : public RuleSet {
 public:
  explicit Misere(std::unique_ptr<WinningStrategy> lines)
      : lines_(std::move(lines)) {}

  Verdict Judge(const Board& board, Move move) override {
    return lines_->OnMove(board, move) ? Verdict::kLoss : Verdict::kGoesOn;
  }

  void OnUndo(Move move) override { lines_->OnUndo(move); }

  std::vector<Cell> WinningLine(const Board& board, Move move) const override {
    return lines_->WinningLine(board, move);
  }

  std::unique_ptr<RuleSet> Copy() const override {
    return std::make_unique<Misere>(lines_->Clone());
  }

  Promises promises() const override {
    return {.never_objects = true, .order_is_forgotten = true};
  }

 private:
  std::unique_ptr<WinningStrategy> lines_;
};

}  // namespace

std::unique_ptr<RuleSet> NewMisere(const Rules& rules) {
  return std::make_unique<Misere>(DefaultStrategy(rules));
}

}  // namespace tictactoe::engine
