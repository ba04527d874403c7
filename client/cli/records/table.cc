// CSV, TSV and their like: a header, and then a move in each row.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/header.h"
#include "client/cli/records/statements.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

struct Row {
  int line;
  int index;  // Among the whole table's rows.
  Words fields;
  std::optional<int> number;  // The move's.
};
using Rows = std::vector<Row>;

// Not a comment, a row of empty fields or a rule like Markdown's.
bool HasContent(const Line& line) {
  return !WordsOf(line.text).empty() &&
         line.text.find_first_not_of("-+=:| ") != std::string::npos;
}

std::optional<int> NumberIn(const std::string& field) {
  return ParseNumber(absl::StripSuffix(field, "."));
}

// Whether the field's values come again after so many rows.
bool Repeats(const Rows& rows, size_t place, size_t period) {
  for (size_t i = period; i < rows.size(); ++i) {
    if (rows[i].fields[place] != rows[i - period].fields[place]) return false;
  }
  return rows.size() > period;
}

// Takes the moves' numbers from the first field that holds them. "move" can
// hold the cell instead, "turn" whose turn it is (1, 2, 1, 2), and "round" a
// tournament's. Any may count on through all of the table's games.
void NumberMoves(const Header& header, Rows& rows) {
  for (const size_t place : header.move_numbers) {
    std::set<int> offsets;
    for (const Row& row : rows) {
      if (const std::optional<int> number = NumberIn(row.fields[place]))
        offsets.insert(*number - row.index);
    }
    if (offsets.empty() || place == header.cols[0] ||
        (IsOneOf(header.names[place], {"turn", "round"}) &&
         Repeats(rows, place, 2)))
      continue;
    if (offsets == std::set{0} || offsets == std::set{1}) return;
    for (Row& row : rows) row.number = NumberIn(row.fields[place]);
    return;
  }
}

// Games are told apart by a field that names them, by the header coming again,
// or by the moves' numbers starting over.
absl::StatusOr<std::vector<Rows>> SplitGames(const Header& header,
                                             Lines lines) {
  std::vector<Rows> named;
  std::map<Words, size_t> places;
  Words name(header.games.size());
  for (int index = 0; const Line& line : lines) {
    std::optional<Words> fields = header.FieldsOf(line.text);
    if (!fields) {
      return ErrorAt(line.number,
                     absl::StrCat("the header has ", header.names.size(),
                                  " fields, but this line does not"));
    }
    if (*fields == header.names) {
      places.clear();
      continue;
    }
    // A sheet may name each game only in its first row.
    for (size_t i = 0; i < name.size(); ++i) {
      const std::string& field = (*fields)[header.games[i]];
      if (!field.empty()) name[i] = field;
    }
    if (places.emplace(name, named.size()).second) named.emplace_back();
    named[places[name]].push_back({line.number, index++, *std::move(fields)});
  }
  std::vector<Rows> games;
  for (Rows& rows : named) {
    NumberMoves(header, rows);
    for (std::optional<int> last; const Row& row : rows) {
      const bool again =
          row.number && row.number == rows[0].number && row.number < last;
      if (again || &row == &rows[0]) games.emplace_back();
      if (row.number) last = row.number;
      games.back().push_back(row);
    }
  }
  return games;
}

absl::StatusOr<Written> CellIn(const Row& row, size_t col, const Header& header,
                               const Record& record) {
  const auto value = [&](size_t place) {
    const std::string text = absl::StrJoin(WordsOf(row.fields[place]), ",");
    return std::string(absl::StripSuffix(text, "."));
  };
  const std::string rank = header.rows.empty() ? "" : value(header.rows[0]);
  std::optional<Written> cell = ParseWritten(value(col));
  if (cell && rank.empty() && (cell->row || record.file.rules.gravity))
    return *cell;
  if (!cell || cell->row || !IsNumber(rank)) {
    return ErrorAt(row.line,
                   absl::StrFormat("row \"%.40s\", column \"%.40s\" is no cell",
                                   rank, value(col)));
  }
  cell->row = ParseNumber(rank);
  // Beside a letter rows count from 1, but this number stands alone.
  if (cell->lettered && record.notation.count_from == 0) ++*cell->row;
  return *cell;
}

// Whose the next move is, if the table calls its player `name`. A name that is
// no mark or colour keeps the seat of its first move.
engine::Mark Mover(const std::string& name, Record& record) {
  if (name.empty() || IsOneOf(name, {"x", "o", "black", "white", "w"}))
    return record.sides.Of(name);
  const int seat =
      static_cast<int>(record.steps.size()) % record.file.rules.players;
  record.sides.names.emplace(absl::AsciiStrToLower(name),
                             engine::MarkOfSeat(seat));
  return record.sides.Of(name);
}

absl::Status AddMoves(const Header& header, const Rows& rows, Record& record) {
  // "turn" may number the moves, and one name may play both sides.
  const auto mover = std::ranges::find_if(header.movers, [&](size_t place) {
    const std::string& first = rows[0].fields[place];
    if (Key(header.names[place]) == "turn" && NumberIn(first)) return false;
    return record.sides.Of(first) != engine::Mark::kNone ||
           !Repeats(rows, place, 1);
  });
  for (const Row& row : rows) {
    std::string name = mover == header.movers.end() ? "" : row.fields[*mover];
    for (const size_t col : header.cols) {
      if (header.by_side) name = header.names[col];
      if (IsScore(row.fields[col])) {
        record.statements.push_back({row.line, "result", row.fields[col]});
      } else if (!header.by_side || !row.fields[col].empty()) {
        ASSIGN_OR_RETURN(const Written cell, CellIn(row, col, header, record));
        record.steps.push_back(
            {row.line, cell, Mover(name, record), row.number});
      }
    }
  }
  return absl::OkStatus();
}

// A field such as "Result" says its last word in the last row that fills it.
void AddStatements(const Header& header, const Rows& rows, Record& record) {
  for (size_t place = 0; place < header.names.size(); ++place) {
    if (TopicOf(header.names[place]) == Topic::kOther) continue;
    Statement& stated = record.statements.emplace_back();
    for (const Row& row : rows) {
      if (!row.fields[place].empty())
        stated = {row.line, header.names[place], row.fields[place]};
    }
  }
}

// The first of `lines` is the header's.
absl::Status ReadTable(const Header& header, Lines lines,
                       const ReadOptions& options, Record& record) {
  Words used;
  for (const size_t place : header.rows) used.push_back(header.names[place]);
  for (const size_t place : header.cols) used.push_back(header.names[place]);
  record.format = absl::StrFormat("a table with moves under \"%.200s\"",
                                  absl::StrJoin(used, "\" and \""));
  if (header.rows.size() > 1 || (header.cols.size() > 1 && !header.by_side)) {
    return ErrorAt(lines[0].number,
                   "several fields could hold the moves; choose with "
                   "--row-field and --col-field");
  }
  ASSIGN_OR_RETURN(const auto games, SplitGames(header, lines.subspan(1)));
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  if (games.empty()) return absl::OkStatus();
  const Rows& rows = games[chosen];
  if (std::ranges::count(rows.back().fields, "total", Key) > 0)
    return ErrorAt(rows.back().line, "a row of totals is no move");
  AddStatements(header, rows, record);
  RETURN_IF_ERROR(SetRules(record.file.rules, options.rules, record));
  return AddMoves(header, rows, record);
}

}  // namespace

absl::Status ReadTableOrList(Lines lines, const ReadOptions& options,
                             Record& record) {
  std::vector<Line> rows;
  std::ranges::copy_if(lines, std::back_inserter(rows), HasContent);
  for (Lines rest = rows; !rest.empty(); rest = rest.subspan(1)) {
    const std::optional<Header> header =
        Header::Of(rest[0].text, rest.size() > 1 ? rest[1].text : "", options);
    if (header && (options.row_field.empty() || !header->rows.empty()))
      return ReadTable(*header, rest, options, record);
    if (MayHoldMove(rest[0].text, record.file.rules)) break;
  }
  if (options.row_field.empty() && options.col_field.empty())
    return ReadList(lines, options, record);
  return absl::InvalidArgumentError(
      "no header has the fields that --row-field and --col-field name");
}

}  // namespace tictactoe::cli
