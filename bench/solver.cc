// Solves the first LINES positions of a file in Pascal Pons' format, each from
// an empty table and with no book, and prints the mean time. A line is columns
// from 1, one digit a move, and then the score. A wrong score is an error.

#include <iostream>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/text_file.h"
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

absl::Status SolveFile(const std::string& path, int most) {
  ASSIGN_OR_RETURN(const std::vector<std::string> lines, ReadLines(path));
  bot::Bot bot;
  absl::Duration spent;
  int solved = 0;
  for (int i = 0; i < std::ssize(lines) && solved < most; ++i) {
    if (absl::StripAsciiWhitespace(lines[i]).empty()) continue;
    const std::string error = Solve(bot, lines[i], spent);
    if (!error.empty()) return InFile(path, ErrorAt(i + 1, error));
    ++solved;
  }
  if (solved == 0)
    return InFile(path, absl::InvalidArgumentError("no positions"));
  std::cout << R"({"solved": )" << solved << R"(, "us": )"
            << absl::ToDoubleMicroseconds(spent / solved) << "}\n";
  return absl::OkStatus();
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) {
  int most = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[2], &most)) {
    std::cerr << "usage: solver FILE LINES\n";
    return 2;
  }
  const absl::Status status = tictactoe::SolveFile(argv[1], most);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
