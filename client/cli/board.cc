#include "client/cli/board.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>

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
  Drawing(const v1::Game& game, const Notes& notes) : game_(game) {
    for (const auto& [cell, note] : notes.cells)
      width_ = std::max(width_, (note.size() + 2) | 1);
    for (const auto& [cell, note] : notes.cells)
      special_[cell] =
          Painted(note.starts_with('W') ? "32" : "", Centred(note, width_));
    if (game.has_last_move()) Frame(CellOf(game.last_move()), "[", "]", "");
    for (const v1::Cell& cell : game.winning_line())
      Frame(CellOf(cell), "*", "*", ";7");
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

  const std::string& Cell(engine::Cell cell) {
    if (const auto found = special_.find(cell); found != special_.end())
      return found->second;
    const char mark = MarkAt(cell);
    std::string& text = plain_[static_cast<uint8_t>(mark)];
    if (text.empty())
      text = Painted(StyleOf(mark), Centred(Printable({&mark, 1}), width_));
    return text;
  }

  // Of a row or a column, but for the first.
  bool BeginsSmallBoard(int index) const {
    return index > 0 && !game_.small_boards().empty() &&
           index * game_.small_boards_size() % game_.board_size() == 0;
  }

 private:
  char MarkAt(engine::Cell cell) const {
    const bool on_board = cell.row >= 0 && cell.row < game_.board_size() &&
                          cell.col >= 0 &&
                          cell.col < std::ssize(game_.board(cell.row));
    return on_board ? game_.board(cell.row)[cell.col] : '?';
  }

  void Frame(engine::Cell cell, std::string_view left, std::string_view right,
             std::string_view more_style) {
    const char mark = MarkAt(cell);
    special_[cell] = Painted(
        absl::StrCat(StyleOf(mark), more_style),
        Centred(absl::StrCat(left, Printable({&mark, 1}), right), width_));
  }

  const v1::Game& game_;
  size_t width_ = 3;
  std::map<engine::Cell, std::string> special_;
  std::array<std::string, 256> plain_;  // By mark, made when it is first met.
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
  Drawing drawing(game, notes);
  std::string text = "    " + drawing.Across(" ", [&](int col, size_t width) {
    return Centred(notation.ColumnLabel(col), width);
  });
  for (int row = 0; row < game.board_size(); ++row) {
    if (drawing.BeginsSmallBoard(row)) {
      text += "\n    " + drawing.Across("+", [](int /*col*/, size_t width) {
        return Painted(kFaint, std::string(width, '-'));
      });
    }
    absl::StrAppendFormat(
        &text, "\n%3s %s", notation.RowLabel(row, game.board_size()),
        drawing.Across("|", [&](int col, size_t /*width*/) -> std::string_view {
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
