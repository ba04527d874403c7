// Piskvork's format, which Gomocup uses:
//
//   Piskvorky 20x20, 0:0, 0   The last number is 1 if the second player began.
//   8,8,120                   x, y and milliseconds, from 1 at the top left.
//   ann                       The two players may be left out.
//   bob
//   -1
//   2,Renju                   Gomocup's: the winner or 0, and the rules.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/own_lines.h"
#include "client/cli/records/statements.h"

namespace tictactoe::cli {
namespace {

const RE2 kHeader = Pattern(R"((?i)[\s"]*piskvorky\s+(\d+)x(\d+).*)");

// Gomocup's number is that of a program, and the first program has White if the
// set opening has an odd number of stones. Those stones take 0 ms, but so can a
// move. So the number counts only if it makes the player to move the loser.
absl::Status AddWinner(int line, int number, int timeless,
                       const ReadOptions& options, Record& record) {
  Record played = record;
  ASSIGN_OR_RETURN(const engine::Game game, Judge(played));
  if (game.winner() != engine::Mark::kNone || played.file.ending)
    return absl::OkStatus();
  bool black = game.turn() == engine::Mark::kO;
  if (options.assumed.contains(Assumption::kBlackWon) ||
      options.assumed.contains(Assumption::kWhiteWon)) {
    black = options.assumed.contains(Assumption::kBlackWon);
  } else if (black != (number - 1 == timeless % 2)) {
    return ErrorAt(
        line,
        "the winner could be Black or White, since this number counts "
        "programs; give --assume black-won or --assume white-won");
  }
  record.statements.push_back({line, "result", black ? "B+F" : "W+F"});
  record.note = "the loser forfeited";
  return absl::OkStatus();
}

}  // namespace

bool OpensPsq(std::string_view line) { return RE2::FullMatch(line, kHeader); }

absl::Status ReadPsq(Lines lines, const ReadOptions& options, Record& record) {
  static const RE2 kFooter = Pattern(R"((\d+)\s*[,;\t]\s*([A-Za-z].*))");
  record.format = "Gomocup's psq";
  record.notation = {1, RowOne::kTop};
  std::vector<std::vector<Line>> games;
  for (const Line& line : lines) {
    if (OpensPsq(line.text)) games.emplace_back();
    if (!WordsOf(line.text).empty()) games.back().push_back(line);
  }
  ASSIGN_OR_RETURN(const int chosen, record.Choose(games.size(), options.game));
  const Line& header = games[chosen][0];
  Statement& size =
      record.statements.emplace_back(Statement{header.number, "size"});
  RE2::Extract(header.text, kHeader, R"(\1:\2)", &size.value);
  Words names;
  size_t timeless = 0;  // How many of the first moves took 0 ms.
  Statement winner;
  for (const Line& line : Lines(games[chosen]).subspan(1)) {
    const Words words = WordsOf(line.text);
    const std::string text = Unpadded(line.text);
    if (words.size() > 1 && IsNumber(words[0]) && IsNumber(words[1])) {
      if (!names.empty())
        return ErrorAt(line.number - 1, "a move is x,y,milliseconds");
      if (timeless == record.steps.size() && ParseNumber(words.back()) == 0)
        ++timeless;
      record.steps.push_back(
          {line.number, {ParseNumber(words[1]), *ParseNumber(words[0])}});
    } else if (const std::optional<Statement> stated = StatementIn(line)) {
      record.statements.push_back(*stated);
    } else if (std::string rule;
               !names.empty() &&
               RE2::FullMatch(text, kFooter, &winner.value, &rule)) {
      winner.line = line.number;
      record.statements.push_back({line.number, "rule", rule});
    } else if (names.empty() && text.find(',') != std::string::npos) {
      return ErrorAt(line.number, "a move is x,y,milliseconds");
    } else {
      names.push_back(text);
    }
  }
  if (names.size() > 1 && names[0] != "-1") {
    if (WordsOf(header.text).back() == "1") std::swap(names[0], names[1]);
    record.NamePlayers(names[0], names[1]);
  }
  RETURN_IF_ERROR(ReadOwnLines(record));
  RETURN_IF_ERROR(SetRules(engine::Rules::Gomoku(), options.rules, record));
  if (winner.value == "1" || winner.value == "2")
    return AddWinner(winner.line, *ParseNumber(winner.value),
                     static_cast<int>(timeless), options, record);
  record.statements.push_back(
      {winner.line, "result", winner.value == "0" ? "draw" : winner.value});
  return absl::OkStatus();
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
