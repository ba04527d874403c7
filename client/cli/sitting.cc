#include "client/cli/sitting.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "client/cli/convert.h"
#include "client/cli/files.h"
#include "client/cli/prompt.h"
#include "client/cli/records/printable.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

constexpr std::string_view kHelp =
    R"(  undo              take your last move back
  hint              ask for the best move
  draw              offer a draw
  accept, decline   answer an offer
  resign            give up
  save FILE         write the game as it stands
  quit              leave
)";

void Say(const absl::Status& status) {
  if (!status.ok()) std::cout << Printable(TextOf(status).words) << '\n';
}

class Sitting {
 public:
  Sitting(Venue& venue, const std::vector<std::string>& our_ids,
          const Arguments& arguments)
      : venue_(venue),
        our_ids_(our_ids),
        arguments_(arguments),
        notation_(arguments.notation),
        prompt_(venue.changes()) {}

  absl::Status Run() {
    const absl::Status played = Converse();
    // Or the next to ask for a quick match would get an empty chair.
    if (arguments_.quick && game_.status() == v1::GAME_STATUS_WAITING)
      Say(venue_.Do(our_ids_.front(), action::Leave()));
    return played;
  }

 private:
  absl::Status Converse() {
    RETURN_IF_ERROR(Refresh());
    while (!game_.result_is_final()) {
      std::string line;
      const Prompt::Result result = prompt_.Read(Question(), line);
      const std::string word = absl::AsciiStrToLower(line);
      if (result == Prompt::Result::kEnded) break;
      if (result == Prompt::Result::kLine) {
        if (word == "quit" || word == "exit" || (Over() && word.empty())) break;
        if (!word.empty()) Say(Obey(line));
      }
      RETURN_IF_ERROR(Refresh());
    }
    return absl::OkStatus();
  }

  bool Over() const {
    return game_.status() != v1::GAME_STATUS_WAITING &&
           game_.status() != v1::GAME_STATUS_IN_PROGRESS;
  }

  bool IsOurs(const std::string& id) const {
    return std::ranges::count(our_ids_, id) > 0;
  }

  // Of the people at this keyboard, `preferred` if they are one.
  std::string Speaker(const std::string& preferred) const {
    return IsOurs(preferred) ? preferred : our_ids_.front();
  }

  std::string Undoer() const { return Speaker(game_.last_move().player_id()); }

  // The one of us whom an offer awaits, or empty.
  std::string Asked() const {
    const auto asked = std::ranges::find_first_of(
        our_ids_, game_.offer().awaited_player_ids());
    return asked == our_ids_.end() ? "" : *asked;
  }

  std::string_view Question() {
    if (!Asked().empty()) return "accept or decline> ";
    if (!Over()) return IsOurs(game_.next_player_id()) ? "> " : "";
    return !asked_to_undo_ && venue_.MayUndo(Undoer())
               ? "undo, or Enter to leave> "
               : "Enter to leave> ";
  }

  absl::Status Refresh() {
    ASSIGN_OR_RETURN(v1::Game now, venue_.Look());
    if (Recency(now) == Recency(game_)) return absl::OkStatus();
    const v1::Game before = std::exchange(game_, std::move(now));
    if (game_.version() == before.version()) {
      std::cout << kDeadlineMoved << ' ' << StatusText(game_) << '\n';
      return absl::OkStatus();
    }
    asked_to_undo_ &= Over();
    const absl::Status kept =
        arguments_.file.empty() ? absl::OkStatus() : Save(arguments_.file);
    if (before.version() == 0) {
      RETURN_IF_ERROR(kept);
      std::cout << TitleText(game_) << "\nType "
                << notation_.HowToWrite(RulesOf(game_)) << ", or help.\n";
    }
    std::cout << '\n' << BoardText(game_, notation_, venue_.NotesOn(game_));
    if (game_.has_last_move()) {
      std::cout << "Last move: "
                << notation_.Name(CellOf(game_.last_move()), RulesOf(game_))
                << ". ";
    }
    if (before.has_offer() && !game_.has_offer() &&
        before.move_count() == game_.move_count() &&
        before.status() == game_.status()) {
      std::cout << "The offer is not taken. ";
    }
    std::cout << StatusText(game_) << '\n';
    Say(kept);
    return absl::OkStatus();
  }

  absl::Status Save(const std::string& path) {
    if (path.empty()) return absl::InvalidArgumentError("write: save FILE");
    ASSIGN_OR_RETURN(const GameFile file, venue_.File());
    return saver_.Save(file, path);
  }

  absl::Status Obey(const std::string& line) {
    const std::string word = absl::AsciiStrToLower(line);
    const std::string player = Speaker(game_.next_player_id());
    if (word == "help" || word == "?") {
      std::cout << "To move, type " << notation_.HowToWrite(RulesOf(game_))
                << ". Or:\n"
                << kHelp;
    } else if (word == "hint") {
      ASSIGN_OR_RETURN(const v1::AnalyzeResponse hint, venue_.Hint());
      std::cout << EvaluationText(hint.evaluation(), game_, notation_) << ".\n";
    } else if (word == "save" || word.starts_with("save ")) {
      RETURN_IF_ERROR(
          Save(std::string(absl::StripAsciiWhitespace(line.substr(4)))));
      std::cout << "Saved.\n";
    } else if (word == "undo") {
      RETURN_IF_ERROR(venue_.Do(Undoer(), action::Undo()));
      asked_to_undo_ = true;
    } else if (word == "draw") {
      return venue_.Do(player, action::OfferDraw());
    } else if (word == "resign") {
      return venue_.Do(player, action::Resign());
    } else if (word == "accept" || word == "decline") {
      if (Asked().empty())
        return absl::FailedPreconditionError("no offer awaits your answer");
      return venue_.Do(
          Asked(), action::Answer{game_.offer().version(), word == "accept"});
    } else {
      return Move(player, line);
    }
    return absl::OkStatus();
  }

  absl::Status Move(const std::string& player, std::string_view cell) {
    ASSIGN_OR_RETURN(const Spot spot, notation_.Parse(cell, RulesOf(game_)));
    const std::string remark = NumberedColumnText(cell, game_, notation_);
    if (!remark.empty() && !std::exchange(told_of_numbers_, true))
      std::cout << remark << '\n';
    return venue_.Do(player, action::Move{spot.row, spot.col});
  }

  Venue& venue_;
  const std::vector<std::string>& our_ids_;
  const Arguments& arguments_;
  const Notation notation_;
  Prompt prompt_;
  Saver saver_;
  v1::Game game_;
  bool asked_to_undo_ = false;  // Since the end. A player may ask only once.
  bool told_of_numbers_ = false;
};

}  // namespace

absl::Status PlayAt(Venue& venue, const std::vector<std::string>& our_ids,
                    const Arguments& arguments) {
  return Sitting(venue, our_ids, arguments).Run();
}

}  // namespace tictactoe::cli
