#include "client/records/move_list.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"

namespace tictactoe::cli {
namespace {

using Words = std::vector<std::string>;

Words Flatten(const WordGroups& groups) {
  Words words;
  for (const Words& group : groups)
    words.insert(words.end(), group.begin(), group.end());
  return words;
}

// Spreadsheets may save 2 as 2.0.
std::optional<int> Number(std::string_view word) {
  return ParseNumber(absl::StripSuffix(word, ".0"));
}

// "12." or "12:", or "moves:".
bool IsCaption(std::string_view word) {
  return absl::EqualsIgnoreCase(word, "moves:") ||
         ((word.ends_with('.') || word.ends_with(':')) &&
          ParseNumber(word.substr(0, word.size() - 1)));
}

// "X", "o" or "A:", unless that could be a column.
engine::Mark MarkIn(std::string_view word, const engine::Rules& rules) {
  const bool labelled = absl::ConsumeSuffix(&word, ":");
  if (word.size() != 1) return engine::Mark::kNone;
  if (rules.gravity && !labelled &&
      absl::ascii_tolower(word[0]) - 'a' < rules.cols) {
    return engine::Mark::kNone;
  }
  for (int seat = 0; seat < rules.players; ++seat) {
    const engine::Mark mark = engine::MarkOfSeat(seat);
    if (engine::Symbol(mark) == absl::ascii_toupper(word[0])) return mark;
  }
  return engine::Mark::kNone;
}

bool OnBoard(std::optional<Spot> spot, const engine::Rules& rules) {
  return spot && spot->col < rules.cols && spot->row.value_or(0) < rules.rows;
}

// Whether a cell is in the word, perhaps within punctuation, as in "b2!".
bool HoldsCell(std::string_view word, const engine::Rules& rules) {
  for (const std::string_view piece :
       absl::StrSplit(word, absl::ByAnyChar("!?.:-+*/_=<>"))) {
    const std::optional<Spot> spot = ParseLettered(piece);
    if (OnBoard(spot, rules) && spot->row) return true;
  }
  return false;
}

// Whether skipping the line could lose a move.
bool MayHoldMove(const Line& line, const engine::Rules& rules) {
  const Words words = Flatten(line.groups);
  if (rules.gravity && words.size() == 1 &&
      OnBoard(ParseLettered(words[0]), rules))
    return true;
  for (size_t i = 0; i < words.size(); ++i) {
    if (HoldsCell(words[i], rules)) return true;
    const std::optional<int> number = Number(words[i]);
    if (!number) continue;
    // "Game 7" is a title, but "n/a,1" is a damaged move.
    if (!line.has_space) return true;
    if (rules.gravity && i == 0 && *number < rules.cols) return true;
    const std::optional<int> next =
        i + 1 < words.size() ? Number(words[i + 1]) : std::nullopt;
    if (next && OnBoard(Spot{number, *next}, rules)) return true;
  }
  return false;
}

// Fullwidth digits begin with the byte EF, and are no prose.
bool IsProse(std::string_view word) {
  if (absl::EqualsIgnoreCase(word, "vs")) return true;
  return word.size() > 2 && word[0] != '\xef' && !ParseLettered(word) &&
         !IsCaption(word) &&
         std::ranges::any_of(word, [](unsigned char c) { return c >= 'A'; });
}

bool IsTitle(const Line& line, const engine::Rules& rules) {
  return std::ranges::any_of(Flatten(line.groups), IsProse) &&
         !MayHoldMove(line, rules);
}

// The places of a table's fields, by its header row.
struct Columns {
  static std::optional<Columns> Of(const Words& header) {
    Columns columns = {.count = header.size()};
    for (size_t i = 0; i < header.size(); ++i) {
      const std::string name = absl::AsciiStrToLower(header[i]);
      if (name == "row") columns.row = i;
      if (name == "col" || name == "column" || name == "cell") columns.col = i;
    }
    return columns.col ? std::optional(columns) : std::nullopt;
  }

  // As words that need no header: "row col", "b1" or a column.
  absl::StatusOr<Words> Pick(const Line& line, const Words& words) const {
    if (words.size() != count) {
      return ErrorAt(line.number,
                     absl::StrCat("the header has ", count,
                                  " fields, but this line has ", words.size()));
    }
    if (!row) return Words{words[*col]};
    if (Number(words[*col])) return Words{words[*row], words[*col]};
    return Words{words[*col] + words[*row]};
  }

  size_t count = 0;
  std::optional<size_t> row;
  std::optional<size_t> col;
};

// With `pairs` two numbers are a cell; without, each is a column.
absl::Status ReadGroup(int line, const Words& words, const engine::Rules& rules,
                       bool pairs, engine::Mark& mark,
                       std::vector<WrittenMove>& moves) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (IsCaption(word)) continue;
    if (MarkIn(word, rules) != engine::Mark::kNone &&
        mark == engine::Mark::kNone) {
      mark = MarkIn(word, rules);
      continue;
    }
    std::optional<Spot> spot = ParseLettered(word);
    if (const std::optional<int> number = Number(word); number && !pairs) {
      if (word.size() > 2 && *number >= rules.cols) {
        return ErrorAt(
            line,
            "put spaces or commas between the columns, and count them from 0");
      }
      spot = Spot{.col = *number};
    } else if (number) {
      const std::optional<int> col =
          ++i < words.size() ? Number(words[i]) : std::nullopt;
      if (!col)
        return ErrorAt(
            line, absl::StrCat("row ", word, " has no column; write row,col"));
      spot = Spot{number, *col};
    }
    if (!spot || (!spot->row && !rules.gravity)) {
      return ErrorAt(line, ParseSpot(word, rules.gravity).status().message());
    }
    moves.push_back({line, *spot, std::exchange(mark, engine::Mark::kNone)});
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<WrittenMove>> ReadAs(std::span<const Line> lines,
                                                const engine::Rules& rules,
                                                bool pairs) {
  std::vector<WrittenMove> moves;
  for (const Line& line : lines) {
    engine::Mark mark = engine::Mark::kNone;
    for (const Words& group : line.groups) {
      RETURN_IF_ERROR(ReadGroup(line.number, group, rules, pairs, mark, moves));
    }
    if (mark != engine::Mark::kNone)
      return ErrorAt(line.number, "a mark needs a cell after it");
  }
  return moves;
}

bool IsLegal(const absl::StatusOr<std::vector<WrittenMove>>& moves,
             const engine::Rules& rules) {
  engine::Game game = *engine::Game::Create(rules);
  return moves.ok() &&
         std::ranges::all_of(*moves, [&](const WrittenMove& move) {
           return game.Play(move.spot.On(game)) == engine::Legality::kLegal;
         });
}

// Under gravity, numbers that are written two by two are cells and others are
// columns, unless the other reading is a legal game as well.
absl::StatusOr<std::vector<WrittenMove>> ReadUnderGravity(
    std::span<const Line> lines, const engine::Rules& rules) {
  int twos = 0;
  int others = 0;
  for (const Line& line : lines) {
    for (const Words& group : line.groups) {
      const auto numbers = std::ranges::count_if(
          group, [](auto& w) { return Number(w).has_value(); });
      if (numbers > 0) ++(numbers == 2 ? twos : others);
    }
  }
  auto as_cells = ReadAs(lines, rules, /*pairs=*/true);
  if (others == 0 && twos != 1) return as_cells;
  auto as_columns = ReadAs(lines, rules, /*pairs=*/false);
  if (!IsLegal(as_cells, rules)) {
    if (twos < 2) return as_columns;
    return as_cells;
  }
  if (!IsLegal(as_columns, rules)) return as_cells;
  return ErrorAt(
      lines[0].number,
      "the numbers could be columns or row,col pairs; write columns as "
      "letters, or one move a line under a header \"col\" or \"row,col\"");
}

}  // namespace

absl::StatusOr<std::vector<WrittenMove>> ReadMoves(std::span<const Line> lines,
                                                   const engine::Rules& rules) {
  std::optional<Columns> columns;
  // Whatever follows a table's header is a move, however it looks.
  const auto in_table = [&] {
    return columns && (columns->row || columns->count == 1);
  };
  for (; !lines.empty() && !in_table() && IsTitle(lines[0], rules);
       lines = lines.subspan(1)) {
    columns = Columns::Of(Flatten(lines[0].groups));
  }
  // A title may mention a column too; a header has as many fields as its table.
  if (!columns || lines.empty() ||
      (columns->count > 2 &&
       Flatten(lines[0].groups).size() < columns->count)) {
    return rules.gravity ? ReadUnderGravity(lines, rules)
                         : ReadAs(lines, rules, /*pairs=*/true);
  }
  std::vector<Line> picked;
  for (const Line& line : lines) {
    ASSIGN_OR_RETURN(Words words, columns->Pick(line, Flatten(line.groups)));
    picked.push_back({line.number, {std::move(words)}});
  }
  return ReadAs(picked, rules, columns->row.has_value() || !rules.gravity);
}

}  // namespace tictactoe::cli
