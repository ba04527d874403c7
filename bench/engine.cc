// The engine alone, through its public API.
//
//   engine tic-tac-toe|connect-four|gomoku   random games for a second
//   engine SIDE PAIRS                        moves and undos, to count
//   instructions

#include <iostream>
#include <map>
#include <string>

#include "absl/log/check.h"
#include "absl/time/clock.h"
#include "engine/game.h"

namespace tictactoe::engine {
namespace {

void PlayRandomGames(const Rules& rules) {
  const Game empty = Game::Create(rules).value();
  uint64_t random = 1;
  int64_t moves = 0;
  double seconds = 0;
  for (const absl::Time start = absl::Now(); seconds < 1;) {
    for (int round = 0; round < 1000; ++round) {
      Game game = empty;
      while (!game.over()) {
        random = random * 6364136223846793005 + 1442695040888963407;
        const auto legal = game.legal_moves();
        CHECK(game.Play(legal[(random >> 32) * legal.size() >> 32]) ==
              Legality::kLegal);
      }
      moves += game.move_count();
    }
    seconds = absl::ToDoubleSeconds(absl::Now() - start);
  }
  std::cout << R"({"moves_per_second": )"
            << static_cast<double>(moves) / seconds << "}\n";
}

void MoveAndUndo(int side, int pairs) {
  Game game = Game::Create({side, side, side}).value();
  for (int i = 0; i < pairs; ++i) {
    CHECK(game.Play(Cell{side / 2, side / 2}) == Legality::kLegal &&
          game.Undo());
  }
}

}  // namespace
}  // namespace tictactoe::engine

int main(int argc, char** argv) {
  using tictactoe::engine::Rules;
  const std::map<std::string, Rules> presets = {
      {"tic-tac-toe", Rules::TicTacToe()},
      {"connect-four", Rules::ConnectFour()},
      {"gomoku", Rules::Gomoku()}};
  if (argc == 2 && presets.contains(argv[1])) {
    tictactoe::engine::PlayRandomGames(presets.at(argv[1]));
  } else if (argc == 3) {
    tictactoe::engine::MoveAndUndo(std::stoi(argv[1]), std::stoi(argv[2]));
  } else {
    std::cerr << "usage: engine tic-tac-toe|connect-four|gomoku, or engine "
                 "SIDE PAIRS\n";
    return 2;
  }
}
