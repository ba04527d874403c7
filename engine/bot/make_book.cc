// Writes the Connect Four opening book to standard output:
//
//   tools/bazel run //engine/bot:make_book > book.inc && mv book.inc engine/bot
//
// It follows the first player's winning moves through every defence, and stops
// at positions that the solver proves won, from an empty table, within
// kEasyNodes. That is a small part of a bot's default think time.

#include <iostream>
#include <set>
#include <string>

#include "absl/log/check.h"
#include "engine/bot/drop_prover.h"

namespace tictactoe::bot {
namespace {

constexpr int64_t kEasyNodes = 1'500'000;

class BookMaker {
 public:
  // It is the first player's turn after `line`, and they can force a win.
  void Visit(const std::string& line) {
    const DropPosition position = DropPosition::Of(board_, game_);
    const DropBoard::Bits key = board_.Key(position.own, position.stones);
    if (!seen_.insert(std::min(key, board_.Mirror(key))).second) return;
    if (IsEasy(position.empty)) return;

    const engine::Cell answer = WinningMove(position.empty);
    const std::string answered = line + Digit(answer.col);
    std::cout << '"' << answered << " \"\n" << std::flush;
    CHECK(game_.Play(answer) == engine::Legality::kLegal);
    for (int col = 0; col < board_.cols; ++col) {
      if (game_.Play(game_.Landing(col)) != engine::Legality::kLegal) continue;
      Visit(answered + Digit(col));
      game_.Undo();
    }
    game_.Undo();
  }

 private:
  static char Digit(int col) { return static_cast<char>('1' + col); }

  bool IsEasy(int empty) {
    bots_table_.Reset();
    Budget budget(NodeLimit(kEasyNodes));
    DropProver prover(game_, bots_table_, budget);
    Proof proof = Proof::Nothing(empty);
    Narrow(prover, DropProver::kStride, proof, /*enough=*/1);
    return proof.low > 0;
  }

  engine::Cell WinningMove(int empty) {
    Budget budget(Unlimited());
    DropProver prover(game_, large_table_, budget);
    Proof proof = Proof::Nothing(empty);
    Narrow(prover, DropProver::kStride, proof, /*enough=*/1);
    CHECK(proof.low > 0 && proof.move.has_value());
    return *proof.move;
  }

  engine::Game game_ = *engine::Game::Create(engine::Rules::ConnectFour());
  const DropBoard board_{game_.rules()};
  std::set<DropBoard::Bits> seen_;
  Table bots_table_;
  Table large_table_{26};
};

}  // namespace
}  // namespace tictactoe::bot

int main() {
  std::cout << "// Written by //engine/bot:make_book. Do not edit.\n";
  tictactoe::bot::BookMaker().Visit("");
}
