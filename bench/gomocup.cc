// BEST as an engine that speaks the Gomocup protocol on its standard streams.
// It thinks for `INFO timeout_turn` of CPU time, so that a busy machine does
// not weaken it, or for `INFO max_node` nodes. `INFO rule` may ask for exactly
// five (1) or renju (4).

#include <algorithm>
#include <array>
#include <ctime>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/bot/bot.h"

namespace tictactoe {
namespace {

using engine::Cell;

std::optional<std::string> ReadLine() {
  std::string line;
  if (!std::getline(std::cin, line)) return std::nullopt;
  return absl::AsciiStrToUpper(absl::StripAsciiWhitespace(line));
}

// Empty unless `text` is `count` numbers with commas between them.
std::vector<int> Numbers(std::string_view text, size_t count) {
  std::vector<int> numbers;
  for (const std::string_view word : absl::StrSplit(text, ',')) {
    if (!absl::SimpleAtoi(word, &numbers.emplace_back())) return {};
  }
  if (numbers.size() != count) return {};
  return numbers;
}

class Brain {
 public:
  // The line to answer with, if any. The protocol's cells are "column,row".
  std::string Answer(std::string_view command, std::string_view rest) {
    if (command == "ABOUT") return R"(name="tictactoe")";
    if (command == "INFO") return Note(rest);
    if (command == "START") return Start(absl::StrCat(rest, ",", rest));
    if (command == "RECTSTART") return Start(rest);
    if (command == "RESTART") return Start(absl::StrCat(cols_, ",", rows_));
    if (command == "BEGIN") return Reply({});
    if (command == "BOARD") return ReadBoard();
    if (command != "TURN" && command != "TAKEBACK") return "UNKNOWN command";

    const std::vector<int> xy = Numbers(rest, 2);
    if (xy.empty()) return "ERROR expected x,y";
    const Cell cell = {xy[1], xy[0]};
    if (command == "TAKEBACK") {
      return std::erase(moves_, cell) > 0 ? "OK" : "ERROR the cell is empty";
    }
    std::vector<Cell> moves = moves_;
    moves.push_back(cell);
    return Reply(std::move(moves));
  }

 private:
  std::string Note(std::string_view info) {
    const std::pair<std::string_view, std::string_view> words =
        absl::StrSplit(info, absl::MaxSplits(' ', 1));
    int64_t value = 0;
    if (!absl::SimpleAtoi(words.second, &value)) return "";
    if (words.first == "TIMEOUT_TURN") milliseconds_ = value;
    if (words.first == "MAX_NODE") nodes_ = value;
    if (words.first == "RULE") rule_ = value;
    return "";
  }

  std::string Start(std::string_view size) {
    const std::vector<int> sides = Numbers(size, 2);
    if (sides.empty()) return "ERROR expected a size";
    const absl::Status valid = engine::Rules{sides[1], sides[0], 5}.Validate();
    if (!valid.ok()) return absl::StrCat("ERROR ", valid.message());
    cols_ = sides[0];
    rows_ = sides[1];
    moves_.clear();
    bot_.Forget();
    return "OK";
  }

  std::string ReadBoard() {
    std::array<std::vector<Cell>, 2> stones;  // Ours and the opponent's.
    bool readable = true;
    for (auto line = ReadLine(); line && line != "DONE"; line = ReadLine()) {
      const std::vector<int> stone = Numbers(*line, 3);
      readable = readable && !stone.empty() && (stone[2] == 1 || stone[2] == 2);
      if (readable) stones[stone[2] - 1].push_back({stone[1], stone[0]});
    }
    if (!readable) return "ERROR expected x,y,1 or x,y,2";
    const size_t ahead = stones[1].size() - stones[0].size();
    if (ahead > 1) return "ERROR with these stones it is not our turn";
    std::vector<Cell> moves;
    moves.reserve(stones[0].size() + stones[1].size());
    for (size_t i = 0; i < stones[0].size() + stones[1].size(); ++i) {
      moves.push_back(stones[(i + ahead) % 2][i / 2]);
    }
    return Reply(std::move(moves));
  }

  std::string Reply(std::vector<Cell> moves) {
    engine::Rules rules = {rows_, cols_, 5};
    rules.exact_length = (rule_ & 5) == 1;
    if ((rule_ & 4) != 0) rules.variant = engine::Variant::kRenju;
    const absl::StatusOr<engine::Game> game =
        engine::Game::Replay(rules, moves);
    if (!game.ok()) return absl::StrCat("ERROR ", game.status().message());
    if (game->over()) return "ERROR the game is over";
    const Cell cell =
        bot_.ChooseMove(*game, bot::Level::kBest, /*seed=*/0, Allowance());
    moves_ = std::move(moves);
    moves_.push_back(cell);
    return absl::StrCat(cell.col, ",", cell.row);
  }

  bot::Progress Allowance() const {
    if (nodes_ > 0) return bot::NodeLimit(nodes_);
    const double ticks = std::max(
        1.0, static_cast<double>(milliseconds_) * CLOCKS_PER_SEC / 1e3);
    return [ticks, start = std::clock()](int64_t /*nodes*/) {
      return static_cast<double>(std::clock() - start) / ticks;
    };
  }

  bot::Bot bot_;
  int rows_ = 15;
  int cols_ = 15;
  int64_t rule_ = 0;
  int64_t milliseconds_ = 1000;
  int64_t nodes_ = 0;
  std::vector<Cell> moves_;
};

}  // namespace
}  // namespace tictactoe

int main() {
  tictactoe::Brain brain;
  while (const std::optional<std::string> line = tictactoe::ReadLine()) {
    const std::pair<std::string_view, std::string_view> words =
        absl::StrSplit(*line, absl::MaxSplits(' ', 1));
    if (words.first == "END") break;
    if (words.first.empty()) continue;
    const std::string answer = brain.Answer(words.first, words.second);
    if (!answer.empty()) std::cout << answer << '\n' << std::flush;
  }
}
