// Solves the first LINES positions of a file in Pascal Pons' format, each from
// an empty table and with no book, and prints the mean time. A line is columns
// from 1, one digit a move, and then the score. A wrong score is an error.

#include <fstream>
#include <iostream>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "engine/bot/bot.h"

namespace tictactoe {
namespace {

// Empty if all is well.
std::string Solve(bot::Bot& bot, const std::string& line,
                  absl::Duration& spent) {
  std::istringstream fields(line);
  std::string columns;
  int score = 0;
  if (!(fields >> columns >> score)) return "expected columns and a score";
  bot.Forget();
  const absl::Time start = absl::Now();
  engine::Game game = *engine::Game::Create(engine::Rules::ConnectFour());
  for (const char digit : columns) {
    if (game.Play(game.Landing(digit - '1')) != engine::Legality::kLegal ||
        game.over()) {
      return "not a game in progress";
    }
  }
  const int found = bot.Solve(game, bot::Unlimited()).low;
  spent += absl::Now() - start;
  return found == score ? "" : "the solver's score is " + std::to_string(found);
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) {
  int most = 0;
  std::ifstream file(argc == 3 ? argv[1] : "");
  if (!file || !absl::SimpleAtoi(argv[2], &most)) {
    std::cerr << "usage: solver FILE LINES, with a readable file\n";
    return 2;
  }
  tictactoe::bot::Bot bot;
  absl::Duration spent;
  int solved = 0;
  std::string line;
  for (int number = 1; solved < most && std::getline(file, line); ++number) {
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    if (const std::string error = tictactoe::Solve(bot, line, spent);
        !error.empty()) {
      std::cerr << argv[1] << ": line " << number << ": " << error << '\n';
      return 1;
    }
    ++solved;
  }
  std::cout << R"({"solved": )" << solved << R"(, "us": )"
            << absl::ToDoubleMicroseconds(spent / std::max(solved, 1)) << "}\n";
}
