// PGN as PlayOK writes it for gomoku: tags, then numbered moves with row 1 at
// the bottom. In the opening's swap, "black" or "white" is a player's choice of
// colour and "--" a turn without a stone.

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/own_lines.h"
#include "client/cli/records/statements.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

using engine::Mark;

bool EndsGame(std::string_view word) { return word == "*" || IsScore(word); }

// Takes [Name "value"] off the front of `text`. In the value, \" is a quote and
// \\ a backslash.
bool ConsumeTag(std::string_view& text, int line, Statements& tags) {
  const auto [start, rest] = std::pair<std::string_view, std::string_view>(
      absl::StrSplit(text, absl::MaxSplits('"', 1)));
  const Words name = WordsOf(start);
  if (!absl::StripLeadingAsciiWhitespace(start).starts_with('[') ||
      name.size() != 1 || name[0].size() < 3)
    return false;
  for (size_t end = 0; end < rest.size(); end += rest[end] == '\\' ? 2 : 1) {
    if (rest[end] != '"') continue;
    std::string_view after =
        absl::StripLeadingAsciiWhitespace(rest.substr(end + 1));
    if (!absl::ConsumePrefix(&after, "]")) continue;
    tags.push_back({line, name[0],
                    absl::StrReplaceAll(rest.substr(0, end),
                                        {{"\\\"", "\""}, {"\\\\", "\\"}})});
    text = after;
    return true;
  }
  return false;
}

// Gives each word of the main line as a line of its own. Leaves out {comments},
// ; comments, (variations) and lines that begin with %.
absl::StatusOr<std::vector<Section>> SplitGames(Lines lines) {
  std::vector<Section> games(1);
  bool in_comment = false;
  int depth = 0;
  for (const Line& line : lines) {
    std::string_view text = line.text;
    if (!in_comment && text.starts_with('%')) continue;
    if (!in_comment && OpensPgn(text) && !games.back().lines.empty())
      games.emplace_back();
    while (!in_comment &&
           ConsumeTag(text, line.number, games.back().statements))
      continue;
    std::string main_line;
    for (const char c : text) {
      if (!in_comment && c == ';') break;
      if (!in_comment && c == '(') ++depth;
      if (c == '{') in_comment = true;
      main_line += in_comment || depth > 0 ? ' ' : c;
      if (!in_comment && c == ')' && depth > 0) --depth;
      if (c == '}') in_comment = false;
    }
    for (const std::string_view word : absl::StrSplit(
             main_line, absl::ByAnyChar(" \t.!?\x1a"), absl::SkipEmpty())) {
      if (word.starts_with('$')) continue;
      const std::vector<Line>& before = games.back().lines;
      if (!before.empty() && EndsGame(before.back().text)) games.emplace_back();
      games.back().lines.push_back({line.number, std::string(word)});
    }
  }
  if (!in_comment && depth == 0) return games;
  return ErrorAt(lines.back().number,
                 "the PGN is cut short: a bracket is open");
}

// PlayOK's GameType is its number for gomoku and then the size: "61,15".
absl::Status ReadRules(const GivenRules& given, Record& record) {
  engine::Rules usual = engine::Rules::Gomoku();
  usual.exact_length = Key(Find(record.statements, "Site").value) == "playok";
  for (Statement& tag : record.statements) {
    if (Key(tag.name) == "fen" && !tag.value.empty())
      return ErrorAt(tag.line, "FEN sets up a position; ttt reads only moves");
    const Words type = absl::StrSplit(tag.value, ',');
    if (Key(tag.name) != "gametype" || type[0] != "61") continue;
    usual.exact_length = true;
    tag = {tag.line, "size", type.size() > 1 ? type[1] : ""};
  }
  return SetRules(usual, given, record);
}

absl::Status ReadTurns(Lines words, Record& record) {
  std::optional<int> number;
  for (std::string_view before; const auto& [line, word] : words) {
    if (EndsGame(word)) record.statements.push_back({line, "result", word});
    if (ParseNumber(word)) number = ParseNumber(word);
    if (EndsGame(word) || ParseNumber(word)) continue;
    const bool begins = record.steps.size() % 2 == 0;
    const std::vector<Written> cells = ParseJoined(word);
    Record::Step step = {.line = line, .number = std::exchange(number, {})};
    // With its mark, the stone after "--" shows whether that was a real pass.
    if (std::exchange(before, word) == "--")
      step.mark = begins == (record.sides.first_scorer == Mark::kX) ? Mark::kX
                                                                    : Mark::kO;
    if (word == "--") {
      step.kind = Kind::kPass;
    } else if (IsOneOf(word, {"black", "white"})) {
      step.kind = Kind::kPass;
      record.sides.first_scorer =
          begins == (Key(word) == "black") ? Mark::kX : Mark::kO;
    } else if (cells.size() == 1) {
      step.cell = cells[0];
    } else {
      return ErrorAt(line, absl::StrCat("\"", word.substr(0, 40),
                                        "\" is not a cell like h8"));
    }
    record.steps.push_back(step);
  }
  return absl::OkStatus();
}

}  // namespace

bool OpensPgn(std::string_view line) {
  Statements tags;
  return ConsumeTag(line, 0, tags);
}

absl::Status ReadPgn(Lines lines, const ReadOptions& options, Record& record) {
  ASSIGN_OR_RETURN(std::vector<Section> games, SplitGames(lines));
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  const Section& game = games[chosen];
  record.format = "PlayOK's PGN";
  record.notation.row_one = options.notation.row_one.value_or(RowOne::kBottom);
  record.statements = game.statements;
  // A tag is none of ttt's own lines, whatever its name.
  std::erase_if(record.statements,
                [](auto& tag) { return IsOwnName(tag.name); });
  RETURN_IF_ERROR(ReadRules(options.rules, record));
  RETURN_IF_ERROR(ReadTurns(game.lines, record));
  const Statement how = Find(game.statements, "Termination");
  for (Statement& stated : record.statements) {
    if (IsAbout(Topic::kResult, stated) && how.line > 0)
      absl::StrAppend(&stated.value, " ", how.value);
  }
  // The tags and the result keep to who began, whichever colours they end with.
  const bool swapped = record.sides.first_scorer == Mark::kO;
  record.NamePlayers(Find(game.statements, swapped ? "white" : "black").value,
                     Find(game.statements, swapped ? "black" : "white").value);
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
