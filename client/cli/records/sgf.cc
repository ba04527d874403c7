// The Smart Game Format. A point is its column's letter and then its row's,
// from the top left. Black is X. The private property TT holds ttt's own lines.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/own_lines.h"
#include "client/cli/records/printable.h"
#include "client/cli/records/statements.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

constexpr std::string_view kLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// The main line of each game takes every first branch, so it ends at the game's
// first closing bracket.
absl::StatusOr<std::vector<Statements>> MainLines(Lines lines) {
  std::vector<Statements> games;
  Statement property;
  int depth = 0;
  bool on_main_line = false;
  bool in_value = false;
  bool escaped = false;
  bool named = false;  // The property's name is complete.
  for (const Line& line : lines) {
    for (const char c : line.text + '\n') {
      if (in_value) {
        // An escaped line break is no part of the text; any other is a space.
        if (escaped ? c != '\n' : c != '\\' && c != ']')
          property.value += absl::ascii_isspace(c) ? ' ' : c;
        in_value = escaped || c != ']';
        escaped = !escaped && c == '\\';
        if (!in_value) absl::StripAsciiWhitespace(&property.value);
        if (!in_value && on_main_line) games.back().push_back(property);
      } else if (c == '(') {
        if (depth++ > 0) continue;
        games.emplace_back();
        on_main_line = true;
      } else if (c == ')' && depth > 0) {
        --depth;
        on_main_line = false;
      } else if (c == '[') {
        if (depth == 0 || property.name.empty())
          return ErrorAt(line.number, "write properties like (;B[hh])");
        property = {line.number, property.name};
        in_value = named = true;
      } else if (absl::ascii_isupper(c) || c == ';') {
        if (std::exchange(named, false) || c == ';') property.name.clear();
        if (c != ';') property.name += c;
        if (c == ';' && on_main_line)
          games.back().push_back({line.number, ";"});
      }
    }
  }
  if (depth == 0) return games;
  return ErrorAt(lines.back().number,
                 "the SGF is cut short: a bracket is open");
}

// For RU: the name that other programs know, where there is one.
std::string NameOf(const engine::Rules& rules) {
  if (rules == engine::Rules::Renju()) return "Renju";
  const engine::Rules five = {rules.rows, rules.cols, 5, /*gravity=*/false,
                              rules.exact_length};
  if (rules != five) return RulesWords(rules);
  return rules.exact_length ? "Standard" : "";
}

// Programs for five in a row often write Go's number, 1, for their own 4.
absl::Status CheckKind(const Statements& game, const GivenRules& given) {
  const auto [line, name, kind] = Find(game, "GM");
  if (!IsOneOf(kind, {"", "1", "4"}))
    return ErrorAt(line, "GM names another game; ttt reads GM[4]");
  const std::string size = Find(game, "SZ").value;
  const bool go_board =
      size.empty() ? kind == "1" : size == "9" || size == "13" || size == "19";
  if (kind == "4" || !go_board || !given.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "it may be a game of Go; if not, give --preset gomoku");
}

// For the properties B and W.
absl::Status AddTurn(const Statement& property, Record& record) {
  const auto& [line, name, point] = property;
  Record::Step step = {.line = line, .mark = record.sides.Of(name)};
  if (IsOneOf(point, {"resign"})) {
    step.kind = Kind::kOut;
  } else if (IsOneOf(point, {"", "pass"}) ||
             (point == "tt" && record.file.rules.cols < 20)) {
    step.kind = Kind::kPass;
  } else if (point.size() == 2 &&
             std::ranges::all_of(point, absl::ascii_isalpha)) {
    step.cell = {static_cast<int>(kLetters.find(point[1])) + 1,
                 static_cast<int>(kLetters.find(point[0])), true};
  } else {
    return ErrorAt(line, "a move is two letters, like B[hh]");
  }
  record.steps.push_back(step);
  return absl::OkStatus();
}

// With a value for each line of `text`. Empty if there is none.
std::string Property(std::string_view name, std::string_view text) {
  if (text.empty()) return "";
  return absl::StrCat(
      name, "[",
      absl::StrReplaceAll(absl::StripSuffix(text, "\n"),
                          {{"\\", "\\\\"}, {"]", "\\]"}, {"\n", "]["}}),
      "]");
}

// For RE.
std::string ResultOf(const GameFile& file, const engine::Game& game) {
  if (!file.ending && !game.over()) return "";
  const Ending ending = file.ending.value_or(Ending{game.winner()});
  if (ending.winner == engine::Mark::kNone)
    return ending.aborted ? "Void" : "0";
  const std::string winner = ending.winner == engine::Mark::kX ? "B+" : "W+";
  if (!file.ending) return winner + (file.steps.back().cell ? "" : "R");
  return winner + (ending.cause == Cause::kTimeout ? "T" : "F");
}

}  // namespace

bool OpensSgf(Lines lines) {
  std::string text = lines[0].text + (lines.size() > 1 ? lines[1].text : "");
  std::erase_if(text, absl::ascii_isspace);
  return text.starts_with("(;");
}

// This cannot wait for the parser: in Shift_JIS and GBK, a character before CA
// may end in the byte of a bracket or a backslash.
std::string SgfEncoding(std::string_view bytes, int game) {
  // An editor that adds a byte order mark has saved the file anew as Unicode.
  if (bytes.starts_with("\ufeff")) return "";
  static const RE2 kEncoding =
      Pattern(R"([;\]]\s*CA\s*\[\s*([^\\\]\s]*)\s*\])");
  std::string encoding;
  while (game-- > 0 && RE2::FindAndConsume(&bytes, kEncoding, &encoding))
    continue;
  return encoding;
}

absl::Status ReadSgf(Lines lines, const ReadOptions& options, Record& record) {
  record.format = "SGF";
  ASSIGN_OR_RETURN(const std::vector<Statements> games, MainLines(lines));
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  const Statements& game = games[chosen];
  record.notation.row_one = RowOne::kTop;
  for (const auto& [line, name, value] : game) {
    if (name == "RU") record.statements.push_back({line, "rule", value});
    if (name == "SZ") record.statements.push_back({line, "size", value});
    if (name == "RE")
      record.statements.push_back(
          {line, "result", value == "0" ? "draw" : value});
    if (const auto own =
            name == "TT" ? StatementIn({line, value}) : std::nullopt)
      record.statements.push_back(*own);
    if (name == "AB" || name == "AW" || name == "AE")
      return ErrorAt(line, name + " sets up a position; ttt reads only moves");
  }
  RETURN_IF_ERROR(CheckKind(game, options.rules));
  record.NamePlayers(Find(game, "PB").value, Find(game, "PW").value);
  RETURN_IF_ERROR(ReadOwnLines(record));
  RETURN_IF_ERROR(SetRules(engine::Rules::Gomoku(), options.rules, record));
  for (size_t next_move = 1; const Statement& property : game) {
    if (property.name == ";") next_move = record.steps.size() + 1;
    if (property.name == "MN" && property.value != absl::StrCat(next_move))
      return ErrorAt(property.line,
                     absl::StrCat("MN must be ", next_move, " here"));
    if (property.name == "B" || property.name == "W")
      RETURN_IF_ERROR(AddTurn(property, record));
  }
  if (std::ranges::count(record.steps, Kind::kPass, &Record::Step::kind) > 0)
    record.remarks.emplace_back("its passes left out");
  return absl::OkStatus();
}

absl::StatusOr<std::string> WriteSgf(const GameFile& file) {
  const engine::Rules& rules = file.rules;
  if (std::max(rules.rows, rules.cols) > std::ssize(kLetters)) {
    return absl::InvalidArgumentError(
        "a side is at most 52 in SGF; the text format holds any game");
  }
  ASSIGN_OR_RETURN(const engine::Game game, PositionOf(file));
  std::string moves;
  for (const auto& [seat, cell] : file.steps) {
    if (!cell) continue;
    absl::StrAppend(&moves, seat == 0 ? ";B[" : ";W[",
                    kLetters.substr(cell->col, 1),
                    kLetters.substr(cell->row, 1), "]");
  }
  Words names = file.player_ids;
  for (std::string& name : names)
    name = Printable(absl::StripAsciiWhitespace(name));
  const std::string result = ResultOf(file, game);
  std::string own = PlayerLinesUnless(names, file) + InitialMovesLine(file);
  if (file.ending != kAgreedDraw && Sides().EndingIn(result) != file.ending)
    own += EndingLines(file);
  return absl::StrCat(
      "(;FF[4]GM[4]CA[UTF-8]SZ[", rules.cols,
      rules.rows == rules.cols ? "" : absl::StrCat(":", rules.rows), "]",
      Property("RU", NameOf(rules)), Property("PB", names[0]),
      Property("PW", names[1]), Property("RE", result), Property("TT", own),
      "\n", moves, ")\n");
}

}  // namespace tictactoe::cli
