// Moves as people type them.

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/header.h"
#include "client/cli/records/statements.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

// "X", "o" or "A:", unless that could be a column.
engine::Mark MarkIn(std::string_view word, const engine::Rules& rules) {
  const bool labelled = absl::ConsumeSuffix(&word, ":");
  const std::optional<Written> column = ParseLettered(word);
  if (rules.gravity && !labelled && column && column->col < rules.cols)
    return engine::Mark::kNone;
  return ParseMark(word, rules.players);
}

// Takes one move, or several that are joined, off the front of `words`. With
// `pairs` two numbers are a cell; without, each is a column.
absl::StatusOr<std::vector<Written>> ConsumeMoves(
    std::span<const std::string>& words, bool pairs, const Record& record) {
  const std::string& word = words[0];
  words = words.subspan(1);
  if (std::vector<Written> cells = ParseJoined(word); !cells.empty())
    return cells;
  if (pairs && IsNumber(word)) {
    if (words.empty() || !IsNumber(words[0]))
      return absl::InvalidArgumentError("row " + word + " has no column");
    const Written cell = {ParseNumber(word), *ParseNumber(words[0])};
    words = words.subspan(1);
    return std::vector{cell};
  }
  // "002" would pass for the number 2.
  if (word.size() > 2 && word.starts_with("00"))
    return absl::InvalidArgumentError("put spaces between the columns");
  RETURN_IF_ERROR(record.notation.Parse(word, record.file.rules).status());
  return std::vector{*ParseWritten(word)};
}

absl::StatusOr<Record> ReadAs(Lines lines, bool pairs, Record record) {
  std::optional<int> number;
  for (const Line& line : lines) {
    engine::Mark mark = engine::Mark::kNone;
    for (const Words& group : GroupsOf(line.text)) {
      for (std::span<const std::string> words = group; !words.empty();) {
        const engine::Mark named = MarkIn(words[0], record.file.rules);
        const bool is_mark =
            named != engine::Mark::kNone && mark == engine::Mark::kNone;
        if (is_mark) mark = named;
        // Before a letter, as in "1 d", a move's number needs no full stop.
        const bool bare = IsNumber(words[0]) && mark == engine::Mark::kNone &&
                          words.size() > 1 && absl::ascii_isalpha(words[1][0]);
        if (bare) number = ParseNumber(words[0]);
        if (MoveNumberIn(words[0])) number = MoveNumberIn(words[0]);
        const bool is_score = &line == &lines.back() && IsScore(words[0]);
        if (is_score)
          record.statements.push_back({line.number, "result", words[0]});
        if (is_mark || is_score || bare || IsCaption(words[0])) {
          words = words.subspan(1);
          continue;
        }
        const auto cells = ConsumeMoves(words, pairs, record);
        if (!cells.ok()) return ErrorAt(line.number, cells.status().message());
        for (const Written cell : *cells) {
          record.steps.push_back({line.number, cell,
                                  std::exchange(mark, engine::Mark::kNone),
                                  std::exchange(number, {})});
        }
      }
    }
    if (mark != engine::Mark::kNone)
      return ErrorAt(line.number, "a mark needs a cell after it");
  }
  return record;
}

bool IsLegal(absl::StatusOr<Record> record) {
  return record.ok() && Judge(*record).ok();
}

// "1. 4 3" is no cell, because a first mark lands in an outer row.
bool IsRoundOfColumns(const Line& first, int rows) {
  const Words words = WordsOf(first.text);
  const int row = words.size() > 1 ? ParseNumber(words[1]).value_or(0) : 0;
  return MoveNumberIn(words[0]) && !absl::StrContains(first.text, ',') &&
         row > 1 && row != rows - 1 && row != rows;
}

// Whether it has a word like "1.4", which under gravity is move 1 in column 4.
bool HasFraction(const Line& line) {
  return std::ranges::any_of(WordsOf(line.text), [](const std::string& word) {
    return absl::StrContains(word, '.') && !word.ends_with('.') &&
           !IsNumber(word);
  });
}

// Under gravity, numbers that are written two by two are cells and others are
// columns, unless the other reading is a legal game as well.
absl::StatusOr<Record> ReadUnderGravity(Lines lines, const Record& empty) {
  int twos = 0;
  std::vector<Line> ungrouped;  // In "1. 5;3" the space binds more tightly.
  for (const Line& line : lines) {
    for (const Words& group : GroupsOf(line.text))
      twos += std::ranges::count_if(group, IsNumber) == 2 ? 1 : 0;
    ungrouped.push_back({line.number, absl::StrJoin(WordsOf(line.text), " ")});
  }
  if (twos > 1 && !IsRoundOfColumns(lines[0], empty.file.rules.rows))
    return ReadAs(lines, /*pairs=*/true, empty);
  auto cells = ReadAs(ungrouped, /*pairs=*/true, empty);
  auto columns = ReadAs(lines, /*pairs=*/false, empty);
  if (!IsLegal(cells)) return columns;
  if (!IsLegal(columns) || columns->steps.size() == cells->steps.size())
    return cells;
  return ErrorAt(
      lines[0].number,
      "the numbers could be columns or row,col pairs; write columns as "
      "letters, or one move a line under a header \"col\" or \"row,col\"");
}

// The line's digits, if it is one string of them that is no column's number.
std::string DigitString(const Line& line, const engine::Rules& rules) {
  Words words = WordsOf(line.text);
  std::erase_if(words, IsCaption);
  const bool fits = rules.gravity && rules.cols < 10 && words.size() == 1 &&
                    words[0].size() > 1 &&
                    std::ranges::all_of(words[0], absl::ascii_isdigit);
  return fits ? words[0] : "";
}

// Connect Four's solvers write a game as one digit a move, from 1.
absl::Status ReadDigits(const Line& line, Record& record) {
  const std::string digits = DigitString(line, record.file.rules);
  if (!record.notation.count_from && absl::StrContains(digits, '0')) {
    return ErrorAt(line.number,
                   "a string of digits counts columns from 1, and this one has "
                   "a 0; for that, give --count-from 0");
  }
  record.format = "a string of columns";
  record.notation.count_from = record.notation.count_from.value_or(1);
  for (const char digit : digits)
    record.steps.push_back({line.number, {.col = digit - '0'}});
  return absl::OkStatus();
}

struct Listed {
  std::vector<Line> above;  // Titles and comments.
  std::vector<Line> moves;
};

// A title such as "Game 2" begins another game, and so does a string of digits.
std::vector<Listed> SplitGames(Lines rows, const engine::Rules& rules) {
  std::vector<Listed> games(1);
  for (const Line& row : rows) {
    int number = row.number;
    for (const std::string_view text : absl::StrSplit(row.text, '\n')) {
      const Line line = {number++, std::string(text)};
      const Words words = WordsOf(text);
      const bool title = IsTitle(text, rules);
      if (const std::vector<Line>& moves = games.back().moves;
          !moves.empty() &&
          ((title && absl::EqualsIgnoreCase(words[0], "game")) ||
           (DigitString(line, rules).size() > 2 &&
            !DigitString(moves[0], rules).empty()))) {
        games.emplace_back();
      }
      Listed& game = games.back();
      if (game.moves.empty() && (title || words.empty())) {
        game.above.push_back(line);
      } else if (!words.empty()) {
        game.moves.push_back(line);
      }
    }
  }
  // Such as "Game over".
  if (games.size() > 1 && games.back().moves.empty()) games.pop_back();
  return games;
}

}  // namespace

absl::Status ReadList(Lines lines, const ReadOptions& options, Record& record) {
  const std::vector<Listed> games = SplitGames(lines, record.file.rules);
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  auto [above, moves] = games[chosen];
  record.format = "a list of moves";
  if (moves.empty()) return absl::OkStatus();
  bool titled = false;
  for (const Line& line : above) {
    if (MayBeHeader(line.text, moves[0].text)) {
      return ErrorAt(line.number,
                     "this could be a header. If so, name its fields with "
                     "--row-field and --col-field; if not, take it out");
    }
    titled |= !WordsOf(line.text).empty();
  }
  if (titled) record.remarks.emplace_back("its title skipped");
  if (record.file.rules.gravity && std::ranges::any_of(moves, HasFraction)) {
    for (Line& line : moves) absl::StrReplaceAll({{".", ". "}}, &line.text);
  }
  if (moves.size() == 1 && !DigitString(moves[0], record.file.rules).empty())
    return ReadDigits(moves[0], record);
  ASSIGN_OR_RETURN(record, record.file.rules.gravity
                               ? ReadUnderGravity(moves, record)
                               : ReadAs(moves, /*pairs=*/true, record));
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
