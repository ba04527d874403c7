// PGN: tags, then numbered moves with row 1 at the bottom. In the opening's
// swap at PlayOK, "black" or "white" is a player's choice of colour and "--" a
// turn without a stone.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/own_lines.h"
#include "client/cli/records/statements.h"

namespace tictactoe::cli {
namespace {

using engine::Mark;

bool EndsGame(std::string_view word) { return word == "*" || IsScore(word); }

const RE2 kTag =
    Pattern(R"re(\s*\[\s*(\w{3,})\s*"((?:[^\\\n]|\\.)*?)"\s*\])re");

// Gives each word of the main line as a line of its own.
absl::StatusOr<std::vector<Section>> SplitGames(Lines lines) {
  // Comments of three kinds, annotations and spaces say nothing.
  static const RE2 kNothing =
      Pattern(R"(\{[^}]*\}|;.*|\n%.*|\$\d+|[\s.!?\x1a])");
  static const RE2 kWord = Pattern(R"(([^\s.!?(){;]+|.))");
  std::string text;
  for (const Line& line : lines) absl::StrAppend(&text, line.text, "\n");
  std::vector<Section> games(1);
  int depth = 0;  // Of variations.
  int line = lines[0].number;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = rest;
    const std::vector<Line>& words = games.back().lines;
    std::string word;
    std::string value;
    if (RE2::Consume(&rest, kNothing)) {
      line += static_cast<int>(
          std::count(before.begin(), before.end() - rest.size(), '\n'));
    } else if (RE2::Consume(&rest, kTag, &word, &value)) {
      if (!words.empty()) games.emplace_back();
      absl::StrReplaceAll({{"\\\"", "\""}, {"\\\\", "\\"}}, &value);
      if (!IsOwnName(word))
        games.back().statements.push_back({line, word, value});
    } else if (RE2::Consume(&rest, kWord, &word) && word == "{") {
      return ErrorAt(line, "it is cut short: a comment is open");
    } else if (word == "(" || (word == ")" && depth > 0)) {
      depth += word == "(" ? 1 : -1;
    } else if (depth == 0) {
      if (!words.empty() && EndsGame(words.back().text)) games.emplace_back();
      games.back().lines.push_back({line, word});
    }
  }
  if (depth == 0) return games;
  return ErrorAt(lines.back().number, "it is cut short: a bracket is open");
}

// PGN serves many games, so only PlayOK's files can do without naming theirs.
// Its GameType is its number for gomoku and then the size: "61,15".
absl::Status ReadRules(const GivenRules& given, Record& record) {
  bool playok = Key(Find(record.statements, "Site").value) == "playok";
  bool named = given.preset || given.win_length > 0 ||
               given.variant != engine::Variant::kNone;
  for (Statement& tag : record.statements) {
    if (Key(tag.name) == "fen" && !tag.value.empty())
      return ErrorAt(tag.line, "FEN sets up a position; ttt reads only moves");
    named |= IsAbout(Topic::kRules, tag);
    const Words type = absl::StrSplit(tag.value, ',');
    if (Key(tag.name) != "gametype" || type[0] != "61") continue;
    playok = true;
    tag = {tag.line, "size", type.size() > 1 ? type[1] : ""};
  }
  if (playok) {
    record.format = "PlayOK's PGN";
    return SetRules({15, 15, 5, /*gravity=*/false, /*exact_length=*/true},
                    given, record);
  }
  if (!named) {
    return absl::InvalidArgumentError(
        "it does not say which game it holds; give --preset, or --rows and -k");
  }
  ASSIGN_OR_RETURN(const engine::Rules flagged, given.Resolve());
  return SetRules(flagged, given, record);
}

absl::Status ReadTurns(Lines words, Record& record) {
  std::optional<int> number;
  for (std::string_view before; const auto& [line, word] : words) {
    if (EndsGame(word)) {
      record.statements.push_back({line, "result", word});
      continue;
    }
    if (const std::optional<int> parsed = ParseNumber(word)) {
      number = parsed;
      continue;
    }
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

bool OpensPgn(std::string_view line) { return RE2::Consume(&line, kTag); }

absl::Status ReadPgn(Lines lines, const ReadOptions& options, Record& record) {
  record.format = "PGN";
  ASSIGN_OR_RETURN(std::vector<Section> games, SplitGames(lines));
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  const Section& game = games[chosen];
  record.notation.row_one = options.notation.row_one.value_or(RowOne::kBottom);
  record.statements = game.statements;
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
