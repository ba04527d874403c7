#include "client/records/notation.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/utf8.h"

namespace tictactoe::cli {
namespace {

// Control characters, line separators, and the marks that reorder text.
bool DrivesTerminal(int code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c ||
         code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string ColumnName(int col) {
  const char last = static_cast<char>('a' + col % 26);
  return (col < 26 ? "" : ColumnName(col / 26 - 1)) + last;
}

std::string CellName(engine::Cell cell) {
  return absl::StrCat(ColumnName(cell.col), cell.row + 1);
}

std::optional<int> ParseNumber(std::string_view word) {
  int number = 0;
  if (word.size() > 9 || !std::ranges::all_of(word, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(word, &number)) {
    return std::nullopt;
  }
  return number;
}

std::optional<Spot> ParseLettered(std::string_view word) {
  const size_t letters =
      std::ranges::find_if_not(word, absl::ascii_isalpha) - word.begin();
  if (letters < 1 || letters > 2) return std::nullopt;
  Spot spot = {.col = -1};
  for (const char letter : word.substr(0, letters)) {
    spot.col = (spot.col + 1) * 26 + absl::ascii_tolower(letter) - 'a';
  }
  if (letters == word.size()) return spot;
  const std::optional<int> number = ParseNumber(word.substr(letters));
  if (!number) return std::nullopt;
  spot.row = *number - 1;
  return spot;
}

absl::StatusOr<Spot> ParseSpot(std::string_view text, bool gravity) {
  const std::vector<std::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t\r,;()[]"), absl::SkipEmpty());
  std::optional<Spot> spot;
  const std::optional<int> last =
      words.empty() ? std::nullopt : ParseNumber(words.back());
  if (words.size() == 1) {
    spot = last ? Spot{.col = *last} : ParseLettered(words[0]);
  } else if (words.size() == 2 && last && ParseNumber(words[0])) {
    spot = Spot{ParseNumber(words[0]), *last};
  }
  if (spot && (gravity || spot->row)) return *spot;
  return absl::InvalidArgumentError(
      absl::StrCat("\"", text.substr(0, 40), "\" is not a cell: write ",
                   gravity ? "a column's letter, or its number from 0"
                           : "b1 (column b, top row) or 0,1 (row,col from 0)"));
}

std::string Printable(std::string_view text) {
  std::string printable;
  ForEachCharacter(text, [&](int code, std::string_view bytes) {
    if (code < 0) {
      for (const uint8_t byte : bytes)
        absl::StrAppendFormat(&printable, "\\x%02x", byte);
    } else if (DrivesTerminal(code)) {
      absl::StrAppendFormat(&printable, "\\u%04x", code);
    } else {
      printable += bytes;
    }
  });
  return printable;
}

}  // namespace tictactoe::cli
