#include "client/cli/board.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/convert.h"
#include "client/cli/records/printable.h"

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

// Draws the rows of one board, with rules between its small boards if it has
// any.
class Drawing {
 public:
  Drawing(const v1::Game& game, const Notes& notes)
      : game_(game), notes_(notes) {
    for (const auto& [cell, note] : notes.cells)
      width_ = std::max(width_, (note.size() + 2) | 1);
    for (const v1::Cell& cell : game.winning_line()) line_.insert(CellOf(cell));
  }

  // `piece` gives each column's text.
  template <typename Piece>
  std::string Across(std::string_view between, Piece piece) const {
    std::string text;
    for (int col = 0; col < game_.rules().cols(); ++col) {
      if (BeginsSmallBoard(col)) text += Painted(kFaint, between);
      text += piece(col, width_);
    }
    return text;
  }

  std::string Cell(engine::Cell cell) const {
    const std::string& row = game_.board(cell.row);
    const char mark = cell.col < std::ssize(row) ? row[cell.col] : '?';
    std::string shown = Printable(std::string(1, mark));
    std::string style(StyleOf(mark));
    if (line_.contains(cell)) {
      shown = absl::StrCat("*", shown, "*");
      style += ";7";
    } else if (game_.has_last_move() && CellOf(game_.last_move()) == cell) {
      shown = absl::StrCat("[", shown, "]");
    } else if (notes_.cells.contains(cell)) {
      shown = notes_.cells.at(cell);
      style = shown.starts_with('W') ? "32" : "";
    }
    return Painted(style, Centred(shown, width_));
  }

  // Of a row or a column, but for the first.
  bool BeginsSmallBoard(int index) const {
    return index > 0 && !game_.small_boards().empty() &&
           index * game_.small_boards_size() % game_.board_size() == 0;
  }

 private:
  const v1::Game& game_;
  const Notes& notes_;
  size_t width_ = 3;
  std::set<engine::Cell> line_;
};

}  // namespace

Notes NotesOnLegalMoves(const v1::GetStateResponse& state) {
  const v1::Game& game = state.game();
  if (state.legal_moves().empty() || game.rules().gravity()) return {};
  Notes allowed = {.legend = "+ can be played."};
  for (const v1::Cell& cell : state.legal_moves())
    allowed.cells[CellOf(cell)] = "+";
  Notes barred = {.legend = "# cannot be played."};
  for (int row = 0; row < game.board_size(); ++row) {
    for (engine::Cell cell = {row, 0}; const char mark : game.board(row)) {
      if (mark == '.' && !allowed.cells.contains(cell))
        barred.cells[cell] = "#";
      ++cell.col;
    }
  }
  if (barred.cells.empty()) return {};
  return allowed.cells.size() < barred.cells.size() ? allowed : barred;
}

std::string BoardText(const v1::Game& game, const Notation& notation,
                      const Notes& notes) {
  const Drawing drawing(game, notes);
  std::string text = "    " + drawing.Across(" ", [&](int col, size_t width) {
    return Centred(notation.ColumnLabel(col), width);
  });
  for (int row = 0; row < game.board_size(); ++row) {
    if (drawing.BeginsSmallBoard(row)) {
      text += "\n    " + drawing.Across("+", [](int /*col*/, size_t width) {
        return Painted(kFaint, std::string(width, '-'));
      });
    }
    absl::StrAppendFormat(&text, "\n%3s %s",
                          notation.RowLabel(row, game.board_size()),
                          drawing.Across("|", [&](int col, size_t /*width*/) {
                            return drawing.Cell({row, col});
                          }));
    if (row >= game.small_boards_size()) continue;
    text += "   ";
    for (const char mark : game.small_boards(row))
      text += " " + MarkText(std::string(1, mark));
    if (row == 0) text += "  small boards";
  }
  return absl::StrCat(text, "\n", notes.legend,
                      notes.legend.empty() ? "" : "\n");
}

std::string MarkText(const std::string& mark) {
  return Painted(StyleOf(mark[0]), Printable(mark));
}

}  // namespace tictactoe::cli
