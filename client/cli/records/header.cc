#include "client/cli/records/header.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace tictactoe::cli {
namespace {

using Places = std::vector<size_t>;

// More words than this are a sentence, such as "Five in a row".
constexpr size_t kMaxNameWords = 3;

// "MoveRow", "move_row" and "Move row" are all {"move", "row"}.
Words WordsOfName(std::string_view name) {
  std::string spaced;
  for (char before = ' '; const char c : name) {
    if (absl::ascii_islower(before) && absl::ascii_isupper(c)) spaced += ' ';
    spaced += absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : ' ';
    before = c;
  }
  return absl::StrSplit(spaced, ' ', absl::SkipEmpty());
}

// The fields called one of `wanted`, in its order, whatever the case and the
// punctuation.
Places Called(const Words& names, Keys wanted) {
  Places places;
  for (const std::string_view key : wanted) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (Key(names[i]) == key) places.push_back(i);
    }
  }
  return places;
}

// The field that the user has named; or else those called one of `wanted`; or
// else those with such a word in their names.
Places Best(const Words& names, std::string_view given, Keys wanted) {
  Places places = given.empty() ? Called(names, wanted) : Places();
  if (!places.empty()) return places;
  for (size_t i = 0; i < names.size(); ++i) {
    const Words words = WordsOfName(names[i]);
    const bool has_word =
        words.size() <= kMaxNameWords &&
        std::ranges::find_first_of(words, wanted) != words.end();
    if (given.empty() ? has_word : absl::EqualsIgnoreCase(names[i], given))
      places.push_back(i);
  }
  return places;
}

bool IsCell(const std::string& field) {
  const std::optional<Written> cell = ParseWritten(field);
  return cell && cell->row;
}

Header Name(std::string_view row, char separator, std::string_view next,
            const ReadOptions& options) {
  Header header = {separator, SplitFields(row, separator)};
  const Words& names = header.names;
  header.rows = Best(names, options.row_field, {"row", "moverow"});
  header.cols = Best(names, options.col_field,
                     {"col", "column", "movecol", "movecolumn"});
  header.games = Called(names, {"game", "gameid", "gamenumber", "gameno"});
  header.move_numbers =
      Called(names, {"move", "movenumber", "moveno", "movenum", "moveindex",
                     "ply", "step", "turn", "turnnumber", "no", "nr", "n",
                     "num", "number", "order", "seq", "index", "round", ""});
  header.movers =
      Called(names, {"mark", "symbol", "color", "colour", "side", "stone",
                     "piece", "player", "moveplayer", "turn"});
  if (!header.cols.empty() || !options.col_field.empty()) return header;
  header.cols = Called(names, {"cell"});
  if (!header.cols.empty() || !header.rows.empty()) return header;
  header.rows = Called(names, {"y", "r"});
  if (!header.rows.empty()) header.cols = Called(names, {"x", "c"});
  if (!header.cols.empty()) return header;
  // These names mean other things too, so the field must hold the only cell.
  header.rows.clear();
  Words below = header.FieldsOf(next).value_or(SplitFields(next, separator));
  below.resize(names.size());
  const bool one_cell = std::ranges::count_if(below, IsCell) == 1;
  for (const size_t place : Called(names, {"move", "square", "position"})) {
    if (names.size() > 1 && one_cell && IsCell(below[place]))
      header.cols = {place};
  }
  // Spaces part the words of a title too, such as "X vs O".
  Places sides = Called(names, {"x", "o", "black", "white", "red", "yellow",
                                "player1", "player2"});
  std::ranges::sort(sides);
  header.by_side =
      header.cols.empty() && sides.size() == 2 &&
      (separator != ' ' || sides[1] == sides[0] + 1) &&
      (ParseWritten(below[sides[0]]) || ParseWritten(below[sides[1]]));
  if (header.by_side) header.cols = sides;
  return header;
}

// Spreadsheets pad rows, the header too, with empty fields.
size_t Filled(Words fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields.size();
}

// The one that makes the most fields. Spaces count only if no other does.
char SeparatorOf(std::string_view row) {
  const auto fields = [&](char c) {
    return c == ' ' ? 1 : SplitFields(row, c).size();
  };
  const char best = std::ranges::max(kSeparators, {}, fields);
  return fields(best) > 1 ? best : ' ';
}

// However it counts.
bool OnBoard(std::optional<Written> cell, const engine::Rules& rules) {
  return cell && cell->col < rules.cols + (cell->lettered ? 0 : 1) &&
         cell->row.value_or(0) <= rules.rows;
}

// Perhaps within punctuation, as in "X-b2!", or joined and mistyped: "h8i9x".
bool HoldsCell(std::string_view word, const engine::Rules& rules) {
  for (const std::string_view piece :
       absl::StrSplit(word, absl::ByAnyChar("!?.:-+*/_=<>"))) {
    const std::vector<Written> cells =
        ParseJoined(piece.substr(0, piece.find_last_of("0123456789") + 1));
    if (cells.size() > 1 || (cells.size() == 1 && OnBoard(cells[0], rules)))
      return true;
  }
  return false;
}

}  // namespace

std::optional<Header> Header::Of(std::string_view row, std::string_view next,
                                 const ReadOptions& options) {
  Header header = Name(row, SeparatorOf(row), next, options);
  if (header.cols.empty() || header.rows == header.cols) return std::nullopt;
  const Words& names = header.names;
  const bool fits = next.empty() || header.FieldsOf(next).has_value();
  const bool spaced = header.separator == ' ';
  // Two names make a header above a damaged row too, unless in a sentence.
  if (!header.rows.empty() && (fits || !spaced || names.size() == 2))
    return header;
  // One name can be a word of a title, such as "Column drops".
  const bool phrase = spaced && !header.by_side && options.col_field.empty() &&
                      Called(names, {"move", "ply", "turn", "player", "mark",
                                     "col", "column", "cell", "square"})
                              .size() < names.size();
  return fits && !phrase ? std::optional(header) : std::nullopt;
}

std::optional<Words> Header::FieldsOf(std::string_view row) const {
  Words fields = SplitFields(row, separator);
  if ((by_side || fields.size() >= Filled(names)) &&
      Filled(fields) <= names.size()) {
    fields.resize(names.size());
    return fields;
  }
  // A typed row may be separated otherwise than its header. With text in it,
  // a name of two words could stand in for a missing field.
  fields = WordsOf(row);
  const auto is_text = [](auto& w) { return !IsNumber(w) && !IsCaption(w); };
  const auto texts = std::ranges::count_if(fields, is_text);
  if (fields.size() == names.size() && texts <= 1) return fields;
  return std::nullopt;
}

bool MayHoldMove(std::string_view line, const engine::Rules& rules) {
  const Words words = WordsOf(absl::AsciiStrToLower(line));
  const bool spaced = absl::StrContains(absl::StripAsciiWhitespace(line), ' ');
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string before = i == 0 ? ":" : words[i - 1];
    // "Game 7" is a title, but "n/a,1" and "Ann 3 3" are damaged moves.
    if (HoldsCell(word, rules) || (IsNumber(word) && !spaced)) return true;
    if (IsNumber(before) && IsNumber(word) &&
        OnBoard(Written{ParseNumber(before), *ParseNumber(word)}, rules))
      return true;
    if (!rules.gravity || IsOneOf(before, {"game", "match", "round"})) continue;
    // A run of columns, such as "4453", or "ddec" alone on its line.
    const auto is_column = [&](char c) {
      return c != '0' && (!spaced || absl::ascii_isdigit(c)) &&
             OnBoard(ParseWritten({&c, 1}), rules);
    };
    if (word.size() > 2 && std::ranges::all_of(word, is_column)) return true;
    const bool leads = before.ends_with(':') || IsCaption(before) ||
                       OnBoard(ParseWritten(before), rules);
    if (leads && OnBoard(ParseWritten(word), rules) && (word != "a" || !spaced))
      return true;
  }
  return false;
}

bool IsTitle(std::string_view line, const engine::Rules& rules) {
  // Fullwidth digits begin with the byte EF, and are no prose.
  const auto is_prose = [](const std::string& word) {
    if (Key(word) == "vs") return true;
    return word.size() > 2 && word[0] != '\xef' && !ParseLettered(word) &&
           !IsCaption(word) &&
           std::ranges::any_of(word, [](unsigned char c) { return c >= 'A'; });
  };
  return std::ranges::any_of(WordsOf(line), is_prose) &&
         !MayHoldMove(line, rules);
}

bool MayBeHeader(std::string_view line, std::string_view first_moves) {
  if (std::ranges::count_if(WordsOf(first_moves), IsNumber) < 2) return false;
  for (bool column = false; const std::string_view word : absl::StrSplit(
                                line, absl::ByAnyChar(" \t,;|#()[]\":_/"))) {
    if (column && IsOneOf(word, {"row", "y"})) return true;
    column |= IsOneOf(word, {"col", "column", "x"});
  }
  const Words words = WordsOf(line);
  const auto has = [&](Keys keys) {
    return std::ranges::any_of(words,
                               [&](auto& w) { return IsOneOf(w, keys); });
  };
  if (words.empty() || std::ranges::any_of(words, IsNumber) || has({"vs"}))
    return false;
  // A header has as many fields as the moves, by the moves' own separator.
  for (const char separator : kSeparators) {
    const size_t fields = Filled(SplitFields(first_moves, separator));
    if (fields < 2) continue;
    // Spaces part any words, so only their sense tells them from a header.
    const bool phrase =
        separator == ' ' &&
        (absl::StrContains(line, ':') ||
         has({"a", "on", "game", "connect", "gomoku", "renju", "tictactoe"}));
    return !phrase && Filled(SplitFields(line, separator)) == fields;
  }
  return false;
}

}  // namespace tictactoe::cli
