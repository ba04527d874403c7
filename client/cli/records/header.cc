#include "client/cli/records/header.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace tictactoe::cli {
namespace {

using Places = std::vector<size_t>;

// The fields whose Key is one of the `patterns`, in the order of those.
Places Called(const Words& names, std::string_view patterns) {
  thread_local std::map<std::string, RE2> compiled;
  Places places;
  for (const std::string_view pattern : absl::StrSplit(patterns, ' ')) {
    const RE2& wanted =
        compiled.try_emplace(std::string(pattern), pattern, RE2::Latin1)
            .first->second;
    for (size_t i = 0; i < names.size(); ++i) {
      if (RE2::FullMatch(Key(names[i]), wanted)) places.push_back(i);
    }
  }
  return places;
}

// The one that makes the most fields. Spaces count only if no other does.
char SeparatorOf(std::string_view row) {
  const auto fields = [&](char c) { return SplitFields(row, c).size(); };
  const char best = std::ranges::max({',', ';', '\t', '|'}, {}, fields);
  return fields(best) > 1 ? best : ' ';
}

// Spreadsheets pad rows, the header too, with empty fields.
size_t Filled(Words fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields.size();
}

// However it counts.
bool OnBoard(std::optional<Written> cell, const engine::Rules& rules) {
  return cell && cell->col < rules.cols + (cell->lettered ? 0 : 1) &&
         cell->row.value_or(0) <= rules.rows;
}

}  // namespace

std::optional<Header> Header::Of(std::string_view row, std::string_view next,
                                 const ReadOptions& options) {
  const char separator = SeparatorOf(row);
  Header header = {separator, SplitFields(row, separator)};
  auto& [_, names, rows, cols, by_side, games, move_numbers, movers] = header;
  games = Called(names, "game(id|number|no)?");
  move_numbers = Called(names,
                        "move(number|no|num|index)? ply|step turn(number)? "
                        "no|nr|n|num|number|order|seq|index round|");
  movers =
      Called(names, "mark|symbol|colou?r|side|stone|piece (move)?player turn");
  Words below = header.FieldsOf(next).value_or(SplitFields(next, separator));
  below.resize(names.size());
  const auto is_part = [&](size_t place) {
    return !ParseWritten(below[place]).value_or(Written()).row;
  };
  Places cells = Called(names, "cell|move|square|position");
  std::erase_if(cells, is_part);
  rows = Called(names, R"(.*row(\d*|index|idx)|[yr]\d*)");
  cols = Called(names, rows.empty() ? "col(umn)?"
                                    : R"(.*col(umn)?(\d*|index|idx)|[xc]\d*)");
  if (!options.row_field.empty())
    rows = Called(names, RE2::QuoteMeta(Key(options.row_field)));
  if (!options.col_field.empty()) {
    cols = Called(names, RE2::QuoteMeta(Key(options.col_field)));
    if (cols.empty() || !is_part(cols[0])) rows.clear();
    return cols.empty() ? std::nullopt : std::optional(header);
  }
  if (cols.empty()) rows.clear();
  cols.insert(cols.end(), cells.begin(), cells.end());
  // Spaces part the words of a sentence too, which has another shape.
  const bool sentence =
      separator == ' ' && names.size() > 2 && !header.FieldsOf(next);
  if (!rows.empty()) return sentence ? std::nullopt : std::optional(header);
  by_side = cols.empty();
  if (by_side) cols = Called(names, "x|o|black|white|red|yellow|player[12]");
  // Such names are words of titles too, as in "X vs O" or "Column drops". So a
  // move must stand below them, and spaces may part only names that are known.
  const size_t known = cols.size() + move_numbers.size() + movers.size();
  const bool heads_moves =
      header.FieldsOf(next) && (!by_side || cols.size() == 2) &&
      std::ranges::any_of(
          cols, [&](size_t i) { return ParseWritten(below[i]).has_value(); });
  if (heads_moves && (separator != ' ' || known >= names.size())) return header;
  return std::nullopt;
}

std::optional<Words> Header::FieldsOf(std::string_view row) const {
  Words fields = SplitFields(row, separator);
  if ((by_side || fields.size() >= Filled(names)) &&
      Filled(fields) <= names.size()) {
    fields.resize(names.size());
    return fields;
  }
  // A typed row of numbers may be separated otherwise than its header.
  fields = WordsOf(row);
  if (fields.size() == names.size() && std::ranges::all_of(fields, IsNumber))
    return fields;
  return std::nullopt;
}

bool MayHoldMove(std::string_view line, const engine::Rules& rules) {
  // Cells may stand within punctuation, as in "X-b2!", or be joined: "h8i9x".
  static const RE2 kCells = Pattern(R"(\b((?:[A-Za-z]{1,2}\d+)+))");
  std::string_view word;
  for (auto rest = line; RE2::FindAndConsume(&rest, kCells, &word);) {
    const std::vector<Written> cells = ParseJoined(word);
    if (cells.size() > 1 || (!cells.empty() && OnBoard(cells[0], rules)))
      return true;
  }
  // "Game 7" is a title, but "n/a,1", "Ann 3 3" and "first: d" are not.
  const Words words = WordsOf(line);
  const bool spaced = absl::StrContains(Unpadded(line), ' ');
  const auto fits = [&](std::string_view part) {
    return (rules.gravity || IsNumber(part)) &&
           OnBoard(ParseWritten(part), rules);
  };
  for (size_t i = 0; i < words.size(); ++i) {
    const bool leads =
        i == 0 || words[i - 1].ends_with(':') || words[i - 1].ends_with('.');
    if (fits(words[i]) && (!spaced || (i > 0 && fits(words[i - 1])) ||
                           (rules.gravity && leads && Key(words[i]) != "a")))
      return true;
    // A run of columns, such as "4453", or "ddec" alone on its line.
    if (rules.gravity && words[i].size() > 2 &&
        (!spaced || IsNumber(words[i])) &&
        std::ranges::all_of(words[i],
                            [&](char c) { return c != '0' && fits({&c, 1}); }))
      return true;
  }
  return false;
}

bool IsTitle(std::string_view line, const engine::Rules& rules) {
  // Fullwidth digits begin with the byte EF, and are no prose.
  static const RE2 kProse = Pattern(R"([A-Za-z]{3}|[\xc0-\xee]| vs\b)");
  return RE2::PartialMatch(line, kProse) && !MayHoldMove(line, rules);
}

bool MayBeHeader(std::string_view line, std::string_view first_moves) {
  static const RE2 kColumnFirst =
      Pattern(R"((?i)\b(col|column|x)\b.*\b(row|y)\b)");
  if (std::ranges::count_if(WordsOf(first_moves), IsNumber) < 2) return false;
  const char separator = SeparatorOf(first_moves);
  const Words words = WordsOf(line);
  return RE2::PartialMatch(line, kColumnFirst) ||
         (!words.empty() && std::ranges::none_of(words, IsNumber) &&
          Filled(SplitFields(line, separator)) ==
              Filled(SplitFields(first_moves, separator)));
}

}  // namespace tictactoe::cli
