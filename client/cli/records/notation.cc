#include "client/cli/records/notation.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tictactoe::cli {

Spot Notation::Place(Written written, int rows) const {
  const int first = count_from.value_or(0);
  Spot spot = {.col = written.lettered ? written.col : written.col - first};
  if (!written.row) return spot;
  const int row = *written.row - (written.lettered ? 1 : first);
  spot.row = row_one == RowOne::kBottom ? rows - 1 - row : row;
  return spot;
}

absl::StatusOr<Spot> Notation::Parse(std::string_view text,
                                     const engine::Rules& rules) const {
  const std::optional<Written> written = ParseWritten(text);
  if (written && (written->row || rules.gravity))
    return Place(*written, rules.rows);
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", text.substr(0, 40), "\" is not a cell: write ", HowToWrite(rules)));
}

std::string Notation::RowLabel(int row, int rows) const {
  return absl::StrCat((row_one == RowOne::kBottom ? rows - 1 - row : row) +
                      count_from.value_or(1));
}

std::string Notation::ColumnLabel(int col) const {
  return count_from ? absl::StrCat(col + *count_from) : ColumnLetters(col);
}

std::string Notation::Name(engine::Cell cell,
                           const engine::Rules& rules) const {
  const std::string row = RowLabel(cell.row, rules.rows);
  if (!count_from) return ColumnLabel(cell.col) + row;
  return (rules.gravity ? "column " : row + ",") + ColumnLabel(cell.col);
}

std::string Notation::HowToWrite(const engine::Rules& rules) const {
  if (rules.gravity) return "a column, like " + ColumnLabel(rules.cols / 2);
  return (count_from ? "a row and a column, like "
                     : "a column and a row, like ") +
         Name({0, rules.cols / 2}, rules);
}

std::string ColumnLetters(int col) {
  const char last = static_cast<char>('a' + col % 26);
  return (col < 26 ? "" : ColumnLetters(col / 26 - 1)) + last;
}

std::optional<int> ParseNumber(std::string_view word) {
  // "1." numbers a move, and "1e4" is that with a cell.
  const size_t other = word.find_first_not_of("0123456789.");
  const bool plain = other == std::string_view::npos ||
                     absl::StartsWithIgnoreCase(word.substr(other), "e+");
  double number = 0;
  if (!plain || other == 0 || word.starts_with('.') || word.ends_with('.') ||
      !absl::SimpleAtod(word, &number) || number >= 1e9 ||
      number != std::trunc(number)) {
    return std::nullopt;
  }
  return static_cast<int>(number);
}

std::optional<Written> ParseLettered(std::string_view word) {
  const size_t letters =
      std::ranges::find_if_not(word, absl::ascii_isalpha) - word.begin();
  if (letters < 1 || letters > 2) return std::nullopt;
  Written written = {.col = -1, .lettered = true};
  for (const char letter : word.substr(0, letters))
    written.col = (written.col + 1) * 26 + absl::ascii_tolower(letter) - 'a';
  if (letters == word.size()) return written;
  written.row = ParseNumber(word.substr(letters));
  return written.row ? std::optional(written) : std::nullopt;
}

std::vector<Written> ParseJoined(std::string_view word) {
  std::vector<Written> cells;
  for (auto start = word.begin(); start != word.end();) {
    const auto digits = std::find_if(start, word.end(), absl::ascii_isdigit);
    const auto end = std::find_if_not(digits, word.end(), absl::ascii_isdigit);
    const std::optional<Written> cell = ParseLettered({start, end});
    if (!cell || !cell->row) return {};
    cells.push_back(*cell);
    start = end;
  }
  return cells;
}

engine::Mark ParseMark(std::string_view word, int players) {
  for (int seat = 0; seat < players && word.size() == 1; ++seat) {
    const engine::Mark mark = engine::MarkOfSeat(seat);
    if (engine::Symbol(mark) == absl::ascii_toupper(word[0])) return mark;
  }
  return engine::Mark::kNone;
}

std::optional<Written> ParseWritten(std::string_view text) {
  const std::vector<std::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t\r,;()[]"), absl::SkipEmpty());
  if (words.empty() || words.size() > 2) return std::nullopt;
  const std::optional<int> col = ParseNumber(words.back());
  if (words.size() == 1)
    return col ? Written{.col = *col} : ParseLettered(words[0]);
  const std::optional<int> row = ParseNumber(words[0]);
  return row && col ? std::optional(Written{row, *col}) : std::nullopt;
}

}  // namespace tictactoe::cli
