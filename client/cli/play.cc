#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <optional>

#include "absl/strings/ascii.h"
#include "base/status_macros.h"
#include "client/cli/convert.h"
#include "client/cli/table.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

constexpr std::string_view kHelp =
    R"(  b1 or 0,1   play a cell: column letter and row from 1, or row,col from 0
  b or 1      play a column, under gravity
  undo        take your last move back
  hint        ask for the best move
  resign      give up
  accept, decline   answer an offer
  quit        leave
)";

// A byte at a time: poll cannot see what a buffer has swallowed.
std::optional<std::string> ReadLine() {
  std::string line;
  char byte = 0;
  while (read(STDIN_FILENO, &byte, 1) == 1) {
    if (byte == '\n') return line;
    line += byte;
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

class Sitting {
 public:
  Sitting(Table& table, const std::vector<std::string>& our_ids)
      : table_(table), our_ids_(our_ids) {}

  absl::Status Run() {
    RETURN_IF_ERROR(Refresh());
    while (!game_.result_is_final()) {
      if (AwaitInput()) {
        const std::optional<std::string> line = ReadLine();
        if (!line || !typed_) std::cout << Printable(line.value_or("")) << '\n';
        const std::string word = absl::AsciiStrToLower(
            absl::StripAsciiWhitespace(line.value_or("quit")));
        if (word == "quit" || word == "exit" || (Over() && word.empty())) break;
        const absl::Status done = Obey(word);
        if (!done.ok()) std::cout << Printable(done.message()) << '\n';
        prompted_ = false;
      }
      RETURN_IF_ERROR(Refresh());
    }
    return absl::OkStatus();
  }

 private:
  bool IsOurs(const std::string& id) const {
    return std::ranges::count(our_ids_, id) > 0;
  }

  bool Over() const {
    return game_.status() == v1::GAME_STATUS_WIN ||
           game_.status() == v1::GAME_STATUS_DRAW ||
           game_.status() == v1::GAME_STATUS_ABORTED;
  }

  // Of the people at this keyboard, `preferred` if they are one.
  std::string Speaker(const std::string& preferred) const {
    return IsOurs(preferred) ? preferred : our_ids_.front();
  }

  absl::Status Refresh() {
    const int64_t shown = game_.version();
    ASSIGN_OR_RETURN(game_, table_.Look());
    if (game_.version() == shown) return absl::OkStatus();
    if (shown == 0)
      std::cout << TitleText(game_) << "\nType a move, or help.\n";
    std::cout << (std::exchange(prompted_, false) ? "\n\n" : "\n")
              << BoardText(game_);
    if (game_.has_last_move()) {
      std::cout << "Last move: " << CellName(CellOf(game_.last_move())) << ". ";
    }
    std::cout << StatusText(game_) << '\n';
    return absl::OkStatus();
  }

  // False if the game has changed instead. People may type at any time, but a
  // script's next line is meant for its next turn.
  bool AwaitInput() {
    const bool asked =
        std::ranges::any_of(game_.offer().awaited_player_ids(),
                            [&](const std::string& id) { return IsOurs(id); });
    const bool our_turn = asked || Over() || IsOurs(game_.next_player_id());
    if (our_turn && !std::exchange(prompted_, true)) {
      if (Over()) std::cout << "undo, or Enter to leave";
      std::cout << (asked ? "accept or decline> " : "> ");
    }
    std::cout << std::flush;
    std::array<pollfd, 2> sources = {
        {{our_turn || typed_ ? STDIN_FILENO : -1, POLLIN, 0},
         {table_.changes(), POLLIN, 0}}};
    return poll(sources.data(), sources.size(), -1) > 0 &&
           sources[1].revents == 0;
  }

  absl::Status Obey(const std::string& word) {
    const std::string player = Speaker(game_.next_player_id());
    if (word.empty()) return absl::OkStatus();
    if (word == "help" || word == "?") {
      std::cout << kHelp;
      return absl::OkStatus();
    }
    if (word == "hint") {
      ASSIGN_OR_RETURN(const v1::Evaluation hint, table_.Hint());
      std::cout << EvaluationText(hint) << ".\n";
      return absl::OkStatus();
    }
    if (word == "undo")
      return table_.Undo(Speaker(game_.last_move().player_id()));
    if (word == "resign") return table_.Resign(player);
    if (word == "accept" || word == "decline") {
      return table_.Answer(player, game_.offer().version(), word == "accept");
    }
    ASSIGN_OR_RETURN(const Spot spot,
                     Notation().Parse(word, FromProto(game_.rules(), 2)));
    return table_.Move(player, spot);
  }

  Table& table_;
  const std::vector<std::string>& our_ids_;
  const bool typed_ = isatty(STDIN_FILENO) == 1;
  v1::Game game_;
  bool prompted_ = false;
};

}  // namespace

absl::Status PlayAt(Table& table, const std::vector<std::string>& our_ids) {
  return Sitting(table, our_ids).Run();
}

}  // namespace tictactoe::cli
