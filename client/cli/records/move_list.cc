// Moves as people type them:
//
//   game = title* line+ result?
//   line = winner? (number? mark? move)* score?  |  digits
//
// Under gravity a move may be a column, and `digits` has a column in each.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/header.h"

namespace tictactoe::cli {
namespace {

using engine::Mark;

// What one line, or one game's lines, hold. A title holds nothing.
struct Part {
  std::vector<Record::Step> steps;
  Statements results;
  bool may_be_game = false;  // It has no numbers, and more than one round.
};

// 12 for "12." or "12:", and for "12" before a letter.
std::optional<int> MoveNumber(std::string_view word, std::string_view next) {
  if (word.ends_with('.') || word.ends_with(':'))
    return ParseNumber(word.substr(0, word.size() - 1));
  if (next.empty() || !absl::ascii_isalpha(next[0])) return std::nullopt;
  return ParseNumber(word);
}

// "X", "Black" or "A:", unless that could be a column.
Mark MarkIn(const std::string& word, const Record& record) {
  const engine::Rules& rules = record.file.rules;
  const std::optional<Written> column = ParseLettered(word);
  if (rules.gravity && column && column->col < rules.cols) return Mark::kNone;
  if (word.size() > 2) return record.sides.Of(word);
  return ParseMark(Key(word), rules.players);
}

// Connect Four's solvers write a game as one digit a move, from 1.
absl::StatusOr<Part> ReadDigits(int line, const std::string& digits,
                                Record& record) {
  record.notation.count_from = record.notation.count_from.value_or(1);
  if (record.notation.count_from == 1 && absl::StrContains(digits, '0')) {
    return ErrorAt(line,
                   "a string of digits counts columns from 1, and this one has "
                   "a 0; for that, give --count-from 0");
  }
  Part part = {.may_be_game = true};
  for (const char digit : digits)
    part.steps.push_back({line, {.col = digit - '0'}});
  return part;
}

// With `pairs` two numbers are a cell; without, each is a column.
absl::StatusOr<Part> ReadLine(const Line& line, bool pairs, Record& record) {
  static const RE2 kDigits = Pattern(R"(\d\d+)");
  const engine::Rules& rules = record.file.rules;
  Words gaps;
  const Words words = WordsOf(line.text, &gaps);
  std::optional<std::string> within_pairs;
  Part part;
  Record::Step next = {line.number};
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string after = i + 1 < words.size() ? words[i + 1] : "";
    std::vector<Written> cells = ParseJoined(word);
    if (i == 0 && Key(word) == "moves") continue;
    if (next.mark == Mark::kNone && MoveNumber(word, after)) {
      next.number = MoveNumber(word, after);
    } else if (next.mark == Mark::kNone &&
               MarkIn(word, record) != Mark::kNone) {
      next.mark = MarkIn(word, record);
    } else if ((IsScore(word) || Key(word) == "draw") &&
               (i == 0 || after.empty())) {
      part.results.push_back({line.number, "result", word});
    } else if (rules.gravity && rules.cols < 10 &&
               RE2::FullMatch(word, kDigits)) {
      if (after.empty() && (i == 0 || Key(words[i - 1]) == "moves"))
        return ReadDigits(line.number, word, record);
      return ErrorAt(
          line.number,
          "the line has more than its string of columns; take the rest out");
    } else if (pairs && IsNumber(word)) {
      // In "1,7,7 2,6,8" the second 7 and the 2 are no pair.
      const std::string gap =
          after.empty() ? "" : absl::StrReplaceAll(gaps[i + 1], {{" ", ""}});
      if (!within_pairs) within_pairs = gap;
      if (!IsNumber(after) || gap != within_pairs)
        return ErrorAt(line.number, "row " + word + " has no column");
      cells = {{ParseNumber(word), *ParseNumber(words[++i])}};
    } else if (cells.empty()) {
      const absl::Status cell = record.notation.Parse(word, rules).status();
      if (!cell.ok()) return ErrorAt(line.number, cell.message());
      cells = {*ParseWritten(word)};
    }
    for (const Written cell : cells) {
      next.cell = cell;
      part.steps.push_back(std::exchange(next, {line.number}));
    }
  }
  if (next.mark != Mark::kNone)
    return ErrorAt(line.number, "a mark needs a cell after it");
  part.may_be_game =
      std::ssize(part.steps) > rules.players && !part.steps[0].number;
  // "White" before a whole game is its winner, if the board bears that out.
  if (part.may_be_game && words[0].size() > 2 &&
      part.steps[1].mark == Mark::kNone &&
      std::exchange(part.steps[0].mark, Mark::kNone) != Mark::kNone)
    part.results.push_back(
        {line.number, "result", words[0] + " wins by a line"});
  return part;
}

// Another game begins after a title, after a result, and where the numbers
// start again. Where two lines could each be a game, every line is one.
absl::StatusOr<std::vector<Part>> ReadGames(Lines lines, bool pairs,
                                            bool one_game, Record& record) {
  std::vector<std::vector<Part>> runs(1);
  std::optional<int> first_number;
  std::optional<int> last_number;
  for (bool ended = false; const Line& line : lines) {
    const std::string text = Unpadded(line.text);
    Part part;
    if (!IsTitle(text, record.file.rules)) {
      ASSIGN_OR_RETURN(part, ReadLine(line, pairs, record));
    } else if (record.sides.EndingIn(text) &&
               record.sides.Of(text) == Mark::kNone) {
      part.results = {{line.number, "result", text}};
    } else if (&line == &lines.back()) {
      return ErrorAt(line.number,
                     "this is neither moves nor a result; put # before it");
    } else {
      ended = true;
    }
    if (!part.steps.empty()) {
      const std::optional<int> number = part.steps[0].number;
      const bool again = number && number == first_number &&
                         (number < last_number || part.steps.size() > 2);
      if (&line != &lines[0] && (ended || again)) runs.emplace_back();
      if (runs.back().empty()) first_number = number;
      last_number =
          std::ranges::max(part.steps, {}, &Record::Step::number).number;
      ended = false;
    }
    ended |= !part.results.empty();
    runs.back().push_back(std::move(part));
  }
  std::vector<Part> games;
  for (const std::vector<Part>& run : runs) {
    const bool by_line =
        !one_game && std::ranges::count_if(run, &Part::may_be_game) > 1;
    for (const Part& part : run) {
      if (&part == &run[0] || (by_line && !part.steps.empty()))
        games.emplace_back();
      Part& game = games.back();
      game.may_be_game = by_line;
      std::ranges::copy(part.steps, std::back_inserter(game.steps));
      std::ranges::copy(part.results, std::back_inserter(game.results));
    }
  }
  return games;
}

absl::StatusOr<Record> ReadAs(Lines lines, bool pairs,
                              const ReadOptions& options, Record record) {
  ASSIGN_OR_RETURN(
      const auto games,
      ReadGames(lines, pairs, options.assumed.contains(Assumption::kOneGame),
                record));
  if (games[0].may_be_game && !options.game) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "it holds %d games, one on each line, or else one game; choose with "
        "--game 1 to %d, or give --assume one-game",
        games.size(), games.size()));
  }
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  record.steps = games[chosen].steps;
  std::ranges::copy(games[chosen].results,
                    std::back_inserter(record.statements));
  return record;
}

// How often two numbers are set apart from the line's others, as in "5,3 4,3".
int CountPairs(const Line& line) {
  Words gaps;
  const Words words = WordsOf(line.text, &gaps);
  int pairs = 0;
  const size_t first = std::ranges::find_if(words, IsNumber) - words.begin();
  for (size_t i = first; i + 1 < words.size(); ++i) {
    if (IsNumber(words[i]) && IsNumber(words[i + 1]) &&
        (i == first || gaps[i] != gaps[i + 1]) &&
        (i + 2 == words.size() || gaps[i + 2] != gaps[i + 1]))
      ++pairs;
  }
  return pairs;
}

// Whether the numbers are cells. Under gravity they are columns unless they are
// written in pairs, and must not be a legal game both ways.
absl::StatusOr<bool> HasPairs(Lines lines, const ReadOptions& options,
                              const Record& record) {
  if (options.assumed.contains(Assumption::kCells)) return true;
  if (!record.file.rules.gravity) {
    const auto is_row = [](const Line& line) {
      const Words words = WordsOf(line.text);
      return words.size() > 3 && std::ranges::all_of(words, IsNumber) &&
             CountPairs(line) == 0;
    };
    if (lines.size() < 2 || !std::ranges::all_of(lines, is_row)) return true;
    return ErrorAt(lines[0].number,
                   "the numbers could be cells, or a table's fields; give "
                   "--assume cells, or add a header");
  }
  if (options.assumed.contains(Assumption::kColumns)) return false;
  int pairs = 0;
  for (const Line& line : lines) pairs += CountPairs(line);
  if (pairs > 1) return true;
  auto cells = ReadAs(lines, /*pairs=*/true, options, record);
  if (!cells.ok() || !Judge(*cells).ok()) return false;
  auto columns = ReadAs(lines, /*pairs=*/false, options, record);
  if (!columns.ok() || !Judge(*columns).ok() || columns->file == cells->file)
    return true;
  return ErrorAt(lines[0].number,
                 "the numbers could be columns or row,col pairs; give --assume "
                 "columns or --assume cells");
}

}  // namespace

absl::Status ReadList(Lines lines, const ReadOptions& options, Record& record) {
  const engine::Rules rules = record.file.rules;
  record.format = "a list of moves";
  static const RE2 kDiagram =
      Pattern(R"((?i)[\s\d|]*([XO._-][\s|]*){3,}\d*\s*)");
  const auto drawn = [](const Line& line) {
    return RE2::FullMatch(line.text, kDiagram) && !Key(line.text).empty();
  };
  if (std::ranges::any_of(lines, drawn)) {
    record.format = "a diagram";
    return absl::InvalidArgumentError("write the moves as a list");
  }
  std::vector<Line> moves;
  for (const Line& row : lines) {
    // Quotes join no lines here, as they do in a table.
    int number = row.number;
    for (const std::string_view text : absl::StrSplit(row.text, '\n')) {
      if (!WordsOf(text).empty()) moves.push_back({number, std::string(text)});
      ++number;
    }
  }
  const auto first = std::ranges::find_if_not(
      moves, [&](auto& line) { return IsTitle(line.text, rules); });
  if (first == moves.end()) return absl::OkStatus();
  for (const Line& line : lines) {
    if (line.number < first->number && MayBeHeader(line.text, first->text)) {
      return ErrorAt(line.number,
                     "this could be a header. If so, name its fields with "
                     "--row-field and --col-field; if not, take it out");
    }
  }
  if (first != moves.begin()) record.remarks.emplace_back("its title skipped");
  moves.erase(moves.begin(), first);
  // "3.0" is a spreadsheet's 3, unless a "1.4" shows that it is move 3.
  static const RE2 kNumbered = Pattern(R"(^[^#]*\d\.[1-9]\b)");
  if (rules.gravity && std::ranges::any_of(moves, [](auto& line) {
        return RE2::PartialMatch(line.text, kNumbered);
      })) {
    for (Line& line : moves) absl::StrReplaceAll({{".", ". "}}, &line.text);
  }
  ASSIGN_OR_RETURN(const bool pairs, HasPairs(moves, options, record));
  if (rules.gravity && pairs && options.assumed.empty() &&
      CountPairs(moves[0]) > 0)
    record.format = "a list of row,col pairs (if not, give --assume columns)";
  ASSIGN_OR_RETURN(record, ReadAs(moves, pairs, options, record));
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
