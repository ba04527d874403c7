// Piskvork's format, which Gomocup uses: "Piskvorky 20x20, 0:0, 0", a line
// "x,y,milliseconds" for each move, from 1 at the top left, and then the
// programs' names and whatever else the writer has added.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/records/formats.h"
#include "client/records/printable.h"
#include "client/records/words.h"

namespace tictactoe::cli {
namespace {

// Ours, for a game that is not five in a row.
constexpr std::string_view kRules = "rules: ";

std::optional<engine::Rules> RulesInHeader(std::string_view line) {
  const Words words = WordsOf(absl::AsciiStrToLower(line));
  if (words.size() < 2 || words[0] != "piskvorky") return std::nullopt;
  const std::pair<std::string, std::string> sides =
      absl::StrSplit(words[1], 'x');
  const std::optional<int> cols = ParseNumber(sides.first);
  const std::optional<int> rows = ParseNumber(sides.second);
  if (!cols || !rows) return std::nullopt;
  return engine::Rules{*rows, *cols, engine::Rules::Gomoku().win_length};
}

}  // namespace

bool OpensPsq(std::string_view line) { return RulesInHeader(line).has_value(); }

absl::Status ReadPsq(Lines lines, const ReadOptions& options, Record& record) {
  std::vector<std::vector<Line>> games;
  for (const Line& line : lines) {
    if (OpensPsq(line.text)) games.emplace_back();
    games.back().push_back(line);
  }
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  engine::Rules own = *RulesInHeader(games[chosen][0].text);
  int moves_end = 0;
  for (const Line& line : Lines(games[chosen]).subspan(1)) {
    const Words words = WordsOf(line.text);
    if (words.empty()) continue;
    const auto numbers = std::ranges::count_if(
        words, [](auto& word) { return ParseNumber(word).has_value(); });
    const std::optional<int> x = ParseNumber(words[0]);
    const std::optional<int> y =
        words.size() > 1 ? ParseNumber(words[1]) : std::nullopt;
    if (moves_end == 0 && x && y) {
      record.steps.push_back({line.number, {y, *x}});
    } else if (std::string_view text = line.text;
               absl::ConsumePrefix(&text, kRules)) {
      const absl::StatusOr<engine::Rules> rules = ParseRulesWords(text);
      if (!rules.ok()) return ErrorAt(line.number, rules.status().message());
      own = *rules;
    } else if (moves_end == 0 ? numbers > 0 && absl::StrContains(text, ',')
                              : numbers > 2 && absl::StrContains(text, ',')) {
      return ErrorAt(moves_end == 0 ? line.number : moves_end,
                     "a move of a psq file is x,y,milliseconds");
    } else if (moves_end == 0) {
      moves_end = line.number;
    }
  }
  record.format = "Gomocup's psq";
  record.notation = {1, RowOne::kTop};
  ASSIGN_OR_RETURN(record.rules, options.rules.Over(own, /*sized=*/true));
  return absl::OkStatus();
}

std::string WritePsq(const GameFile& file) {
  const engine::Rules& rules = file.rules;
  std::string text =
      absl::StrFormat("Piskvorky %dx%d, 0:0, 0\n", rules.cols, rules.rows);
  const engine::Rules implied = *RulesInHeader(text);
  for (const GameFile::Step& step : file.steps) {
    if (!step.cell) continue;
    absl::StrAppendFormat(&text, "%d,%d,0\n", step.cell->col + 1,
                          step.cell->row + 1);
  }
  // As one word, so that no name can be taken for a move or a header.
  for (std::string name : file.player_ids) {
    std::ranges::replace_if(
        name,
        [](unsigned char c) { return c < 0x80 && !absl::ascii_isalnum(c); },
        '_');
    absl::StrAppend(&text, absl::ascii_isalpha(name[0]) ? "" : "_",
                    Printable(name), "\n");
  }
  text += "-1\n";
  if (rules != implied) absl::StrAppend(&text, kRules, RulesWords(rules), "\n");
  return text;
}

}  // namespace tictactoe::cli
