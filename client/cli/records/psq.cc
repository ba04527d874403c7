// Piskvork's format, which Gomocup uses: "Piskvorky 20x20, 0:0, 0", a line
// "x,y,milliseconds" for each move, from 1 at the top left, and then the
// programs' names. Gomocup ends with a line like "2,Renju": the winner, or 0
// for a draw, and then the league, which names the rules.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/own_lines.h"
#include "client/cli/records/statements.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {

bool OpensPsq(std::string_view line) {
  const Words words = WordsOf(absl::AsciiStrToLower(line));
  return words.size() > 1 && words[0] == "piskvorky" &&
         absl::ascii_isdigit(words[1][0]) && absl::StrContains(words[1], 'x');
}

absl::Status ReadPsq(Lines lines, const ReadOptions& options, Record& record) {
  std::vector<std::vector<Line>> games;
  for (const Line& line : lines) {
    if (OpensPsq(line.text)) games.emplace_back();
    games.back().push_back(line);
  }
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  const Line& header = games[chosen][0];
  record.statements.push_back(
      {header.number, "size",
       absl::StrReplaceAll(WordsOf(header.text)[1], {{"x", ":"}, {"X", ":"}})});
  int moves_end = 0;
  Words names;
  for (const Line& line : Lines(games[chosen]).subspan(1)) {
    const Words words = WordsOf(line.text);
    if (words.empty()) continue;
    const auto numbers = std::ranges::count_if(words, IsNumber);
    const std::optional<int> x = ParseNumber(words[0]);
    const std::optional<int> y =
        words.size() > 1 ? ParseNumber(words[1]) : std::nullopt;
    if (moves_end == 0 && x && y) {
      record.steps.push_back({line.number, {y, *x}});
    } else if (const std::optional<Statement> stated = StatementIn(line)) {
      record.statements.push_back(*stated);
    } else if (moves_end != 0 && x && !y && words.size() > 1 &&
               line.text[words[0].size()] != ' ') {
      const Words results = {"draw", "Black", "White", words[0]};
      record.statements.push_back(
          {line.number, "result", results[std::min(*x, 3)]});
      record.statements.push_back({line.number, "rule", words[1]});
    } else if (numbers > (moves_end == 0 ? 0 : 2) &&
               absl::StrContains(line.text, ',')) {
      return ErrorAt(moves_end == 0 ? line.number : moves_end,
                     "a move of a psq file is x,y,milliseconds");
    } else {
      if (moves_end == 0) moves_end = line.number;
      names.push_back(Unpadded(line.text));
    }
  }
  // The names may be left out before the number that follows them.
  if (names.size() > 1 && names[0] != "-1") {
    const bool second_began = WordsOf(header.text).back() == "1";
    record.NamePlayers(names[second_began ? 1 : 0],
                       names[second_began ? 0 : 1]);
  }
  RETURN_IF_ERROR(ReadOwnLines(record));
  record.format = "Gomocup's psq";
  record.notation = {1, RowOne::kTop};
  return SetRules(engine::Rules::Gomoku(), options.rules, record);
}

absl::StatusOr<std::string> WritePsq(const GameFile& file) {
  ASSIGN_OR_RETURN(const engine::Game game, PositionOf(file));
  // Other programs would go by the board.
  if (file.ending && game.over() &&
      !file.ending->HasResultOf({game.winner()})) {
    return absl::InvalidArgumentError(
        "psq cannot hold a ruling that overturns the board; text and SGF can");
  }
  const engine::Rules& rules = file.rules;
  std::string text =
      absl::StrFormat("Piskvorky %dx%d, 0:0, 0\n", rules.cols, rules.rows);
  std::string exit;
  for (const auto& [seat, cell] : file.steps) {
    if (cell) {
      absl::StrAppend(&text, cell->col + 1, ",", cell->row + 1, ",0\n");
    } else {
      exit = OutLine(seat);
    }
  }
  // As one word, so that no name can be taken for a move or a header.
  Words names = file.player_ids;
  for (std::string& name : names) {
    std::ranges::replace_if(
        name, [](char c) { return !absl::ascii_isalnum(c); }, '_');
    if (!absl::ascii_isalpha(name[0])) name.insert(0, "_");
    absl::StrAppend(&text, name, "\n");
  }
  text += "-1\n";
  if (rules != engine::Rules{rules.rows, rules.cols, /*win_length=*/5})
    absl::StrAppend(&text, "rules: ", RulesWords(rules), "\n");
  return absl::StrCat(text, PlayerLinesUnless(names, file),
                      InitialMovesLine(file), exit, EndingLines(file));
}

}  // namespace tictactoe::cli
