#include "client/cli/view.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "client/cli/convert.h"
#include "client/records/notation.h"

namespace tictactoe::cli {
namespace {

constexpr std::string_view kFaint = "2";

std::string Painted(std::string_view style, std::string_view text) {
  static const bool kColour = [] {
    const char* no_colour = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return isatty(STDOUT_FILENO) == 1 &&
           (no_colour == nullptr || *no_colour == '\0') &&
           (terminal == nullptr || std::string_view(terminal) != "dumb");
  }();
  if (!kColour || style.empty()) return std::string(text);
  return absl::StrCat("\x1b[", style, "m", text, "\x1b[0m");
}

std::string_view StyleOf(char mark) {
  constexpr std::array<std::string_view, 8> kStyles = {
      "1;31", "1;36", "1;33", "1;32", "1;35", "1;34", "1;37", "1;91"};
  const size_t seat = std::string_view("XOABCDEF").find(mark);
  return seat < kStyles.size() ? kStyles[seat] : kFaint;
}

std::string Centred(std::string_view text, size_t width) {
  std::string padded((width - std::min(width, text.size())) / 2, ' ');
  padded += text;
  padded.resize(std::max(width, padded.size()), ' ');
  return padded;
}

std::string NameText(const v1::Player& player) {
  std::string mark =
      Painted(StyleOf(player.mark()[0]), Printable(player.mark()));
  if (player.player_id() == player.mark()) return mark;
  return absl::StrCat(
      player.open() ? "(open seat)" : Printable(player.player_id()), " (", mark,
      ")");
}

std::string NameText(const v1::Game& game, const std::string& player_id) {
  const auto player =
      std::ranges::find(game.players(), player_id, &v1::Player::player_id);
  return player == game.players().end() ? Printable(player_id)
                                        : NameText(*player);
}

std::string_view EndText(v1::EndReason reason) {
  switch (reason) {
    case v1::END_REASON_RESIGNATION:
      return " by resignation";
    case v1::END_REASON_TIMEOUT:
      return " on time";
    case v1::END_REASON_AGREEMENT:
      return " by agreement";
    case v1::END_REASON_NO_SHOW:
      return ", as a player did not show up";
    case v1::END_REASON_EXPIRED:
      return ", as a seat stayed open";
    case v1::END_REASON_RULING:
      return " by a ruling";
    default:
      return "";
  }
}

// For an Offer or an Event::Offered.
template <typename Terms>
std::string TermsText(const Terms& terms) {
  if (terms.kind() == v1::OFFER_KIND_DRAW) return " offers a draw";
  return absl::StrCat(" asks to go back to move ", terms.to_move_count());
}

}  // namespace

std::string BoardText(const v1::Game& game,
                      const std::map<engine::Cell, std::string>& notes) {
  const int cols = game.rules().cols();
  size_t width = 3;
  for (const auto& [cell, note] : notes)
    width = std::max(width, (note.size() + 2) | 1);
  std::set<engine::Cell> line;
  for (const v1::Cell& cell : game.winning_line()) line.insert(CellOf(cell));

  std::string letters = "    ";
  std::string numbers = "    ";
  for (int col = 0; col < cols; ++col) {
    letters += Centred(ColumnLetters(col), width);
    numbers += Centred(absl::StrCat(col), width);
  }
  std::string text = letters + "\n";
  for (int row = 0; row < game.board_size(); ++row) {
    absl::StrAppendFormat(&text, "%3d ", row + 1);
    for (engine::Cell cell = {row, 0}; const char mark : game.board(row)) {
      std::string shown = Printable(std::string(1, mark));
      std::string style(StyleOf(mark));
      if (line.contains(cell)) {
        shown = absl::StrCat("*", shown, "*");
        style += ";7";
      } else if (game.has_last_move() && CellOf(game.last_move()) == cell) {
        shown = absl::StrCat("[", shown, "]");
      } else if (notes.contains(cell)) {
        shown = notes.at(cell);
        style = shown.starts_with('W') ? "32" : "";
      }
      text += Painted(style, Centred(shown, width));
      ++cell.col;
    }
    absl::StrAppend(&text, Painted(kFaint, absl::StrCat(" ", row)), "\n");
  }
  const std::string_view legend =
      game.rules().gravity() ? "   column b = 1" : "   b1 = 0,1 (row,col)";
  return absl::StrCat(text, Painted(kFaint, absl::StrCat(numbers, legend)),
                      "\n");
}

std::string StatusText(const v1::Game& game) {
  std::string text;
  if (game.status() == v1::GAME_STATUS_WAITING) {
    text = "Waiting for players to join";
  } else if (game.status() == v1::GAME_STATUS_WIN) {
    text = absl::StrCat(NameText(game, game.winner_id()), " wins",
                        EndText(game.end_reason()));
  } else if (game.status() == v1::GAME_STATUS_DRAW) {
    text = absl::StrCat("Draw", EndText(game.end_reason()));
  } else if (game.status() == v1::GAME_STATUS_ABORTED) {
    text = absl::StrCat("Aborted", EndText(game.end_reason()));
  } else {
    text = NameText(game, game.next_player_id()) + " to move";
    if (game.has_deadline()) {
      text += absl::FormatTime(" by %H:%M:%S",
                               absl::FromUnixSeconds(game.deadline().seconds()),
                               absl::LocalTimeZone());
    }
  }
  if (!game.next_game_id().empty())
    absl::StrAppend(&text, "; the next round is ",
                    Printable(game.next_game_id()));
  if (game.has_offer()) {
    absl::StrAppend(&text, "; ", NameText(game, game.offer().player_id()),
                    TermsText(game.offer()));
  }
  return text + ".";
}

std::string TitleText(const v1::Game& game) {
  const v1::Rules& rules = game.rules();
  return absl::StrFormat(
      "%s%s%d×%d, %s%d in a row%s: %s", Printable(game.game_id()),
      game.game_id().empty() ? "" : "  ", rules.rows(), rules.cols(),
      rules.exact_length() ? "exactly " : "", rules.win_length(),
      rules.gravity() ? ", gravity" : "",
      absl::StrJoin(game.players(), " vs ",
                    [](std::string* out, const v1::Player& player) {
                      *out += NameText(player);
                    }));
}

std::string EventText(const v1::Event& event) {
  const std::string who = Printable(event.player_id());
  switch (event.kind_case()) {
    case v1::Event::kCreated:
      return "The game is created.";
    case v1::Event::kJoined:
      return who + " joins.";
    case v1::Event::kMoved:
      return absl::StrCat(who, " plays ", CellName(CellOf(event.moved())), ".");
    case v1::Event::kUndone:
      return absl::StrCat(who, " takes the game back to move ",
                          event.undone().to_move_count(), ".");
    case v1::Event::kOffered:
      return absl::StrCat(who, TermsText(event.offered()), ".");
    case v1::Event::kAnswered:
      return who + (event.answered().accept() ? " accepts." : " declines.");
    case v1::Event::kResigned:
      return who + " resigns.";
    case v1::Event::kTimedOut:
      return who + " runs out of time.";
    case v1::Event::kClockRestarted:
      return "The time that an outage took is given back.";
    case v1::Event::kFinalized:
      return "The result is final.";
    case v1::Event::kLeft:
      return who + " leaves.";
    case v1::Event::kAborted:
      return who.empty() ? "The time to join is up."
                         : who + " does not show up.";
    case v1::Event::kRuled:
      return event.ruled().note().empty()
                 ? "A ruling ends the game."
                 : "A ruling ends the game: " + Printable(event.ruled().note());
    case v1::Event::KIND_NOT_SET:
      break;
  }
  return "The game changes.";
}

std::string EvaluationText(const v1::Evaluation& evaluation) {
  const std::string cell = CellName(CellOf(evaluation.cell()));
  const std::string distance =
      evaluation.plies() <= 1
          ? ""
          : absl::StrCat(" in ", evaluation.plies(), " moves");
  switch (evaluation.outcome()) {
    case v1::OUTCOME_WIN:
      return absl::StrCat(cell, " wins", distance);
    case v1::OUTCOME_DRAW:
      return cell + " draws";
    case v1::OUTCOME_LOSS:
      return absl::StrCat(cell, " holds out longest, but loses", distance);
    default:
      return cell + " looks best, though nothing is proven";
  }
}

}  // namespace tictactoe::cli
