#include "client/records/game_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "client/records/move_list.h"

namespace tictactoe::cli {
namespace {

constexpr int kMaxSide = 100;

// A line "name: value" that is not part of the moves.
struct Setting {
  int line;
  std::string name;
  std::string value;
};

std::optional<Setting> SettingIn(int number, std::string_view line) {
  // A spreadsheet pads the line with separators, and may quote it.
  const size_t last = line.find_last_not_of(" \t,;");
  std::string text(absl::StripLeadingAsciiWhitespace(line.substr(0, last + 1)));
  if (text.size() > 1 && text.front() == '"' && text.back() == '"') {
    text =
        absl::StrReplaceAll(text.substr(1, text.size() - 2), {{"\"\"", "\""}});
  }
  const size_t colon = text.find(':');
  const std::string name = absl::AsciiStrToLower(text.substr(0, colon));
  constexpr std::array<std::string_view, 5> kNames = {"rules", "player",
                                                      "label", "out", "draw"};
  if (colon == std::string::npos || std::ranges::count(kNames, name) == 0)
    return std::nullopt;
  return Setting{
      number, name,
      std::string(absl::StripAsciiWhitespace(text.substr(colon + 1)))};
}

std::string Quoted(std::string_view text) {
  return absl::StrCat(
      "\"",
      Printable(absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}})),
      "\"");
}

absl::StatusOr<std::string> Unquoted(const Setting& setting) {
  const std::string_view value = setting.value;
  std::string text(value);
  if (value.starts_with('"') &&
      (value.size() < 2 || !value.ends_with('"') ||
       !absl::CUnescape(value.substr(1, value.size() - 2), &text))) {
    return ErrorAt(setting.line, "the quoted text is malformed");
  }
  if (IsUtf8(text)) return text;
  return ErrorAt(setting.line, "the text is not UTF-8; save the file as UTF-8");
}

absl::StatusOr<engine::Rules> ReadRules(const Setting& setting) {
  engine::Rules given = {.rows = 0, .cols = 0, .win_length = 0};
  for (const std::string_view word : absl::StrSplit(
           setting.value, absl::ByAnyChar(" \t,;"), absl::SkipEmpty())) {
    const std::pair<std::string, std::string> field =
        absl::StrSplit(absl::AsciiStrToLower(word), '=');
    const int number = ParseNumber(field.second).value_or(0);
    if (field.first == "rows" && number > 0) {
      given.rows = number;
    } else if (field.first == "cols" && number > 0) {
      given.cols = number;
    } else if (field.first == "win_length" && number > 0) {
      given.win_length = number;
    } else if (field.first == "gravity" && field.second.empty()) {
      given.gravity = true;
    } else if (field.first == "exact_length" && field.second.empty()) {
      given.exact_length = true;
    } else {
      return ErrorAt(setting.line,
                     "rules are written like \"rules: rows=6 cols=7 "
                     "win_length=4 gravity\"");
    }
  }
  engine::Rules rules =
      engine::Rules::Resolve({}, given.rows, given.cols, given.win_length);
  rules.gravity = given.gravity;
  rules.exact_length = given.exact_length;
  if (std::max(rules.rows, rules.cols) > kMaxSide)
    return ErrorAt(setting.line, "a side is at most 100");
  if (const absl::Status valid = rules.Validate(); !valid.ok()) {
    return ErrorAt(setting.line, valid.message());
  }
  return rules;
}

// Takes in the settings that describe the game, and returns those that are
// steps of it.
absl::StatusOr<std::vector<Setting>> ReadSettings(
    const std::vector<Setting>& settings, bool rules_given, GameFile& file) {
  std::vector<Setting> steps;
  int last_player_line = 0;
  for (const Setting& setting : settings) {
    if (setting.name == "rules") {
      ASSIGN_OR_RETURN(const engine::Rules rules, ReadRules(setting));
      if (std::exchange(rules_given, true) && rules != file.rules) {
        return ErrorAt(setting.line,
                       "these rules differ from the ones given before");
      }
      file.rules = rules;
    } else if (setting.name == "player") {
      ASSIGN_OR_RETURN(file.player_ids.emplace_back(), Unquoted(setting));
      last_player_line = setting.line;
    } else if (setting.name == "label") {
      ASSIGN_OR_RETURN(file.label, Unquoted(setting));
    } else {
      steps.push_back(setting);
    }
  }
  if (file.player_ids.empty()) file.player_ids = {"X", "O"};
  file.rules.players = static_cast<int>(file.player_ids.size());
  if (const absl::Status valid = file.rules.Validate(); !valid.ok()) {
    return ErrorAt(last_player_line, valid.message());
  }
  return steps;
}

absl::Status Play(const WrittenMove& move, engine::Game& game, GameFile& file) {
  const engine::Cell cell = move.spot.On(game);
  const engine::Mark mark =
      move.mark == engine::Mark::kNone ? game.turn() : move.mark;
  const engine::Legality legality = file.draw_agreed
                                        ? engine::Legality::kGameOver
                                        : game.Play(engine::Move(cell, mark));
  if (legality == engine::Legality::kLegal) {
    file.steps.push_back({engine::SeatOf(mark), cell});
    return absl::OkStatus();
  }
  const std::string where =
      move.spot.row
          ? absl::StrCat(CellName(cell), " = ", cell)
          : absl::StrCat("column ", ColumnName(cell.col), " = ", cell.col);
  return ErrorAt(move.line,
                 absl::StrFormat("move %d (%s) on the %d×%d board: %s",
                                 game.move_count() + 1, where, file.rules.rows,
                                 file.rules.cols, engine::Describe(legality)));
}

absl::Status Play(const Setting& step, engine::Game& game, GameFile& file) {
  if (game.over() || file.draw_agreed)
    return ErrorAt(step.line, "the game is over");
  if (step.name == "draw") {
    file.draw_agreed = absl::AsciiStrToLower(step.value) == "agreed";
    return file.draw_agreed ? absl::OkStatus()
                            : ErrorAt(step.line, "write \"draw: agreed\"");
  }
  for (int seat = 0; seat < file.rules.players; ++seat) {
    const engine::Mark mark = engine::MarkOfSeat(seat);
    if (absl::AsciiStrToUpper(step.value) ==
            std::string(1, engine::Symbol(mark)) &&
        game.Retire(mark)) {
      file.steps.push_back({seat});
      return absl::OkStatus();
    }
  }
  return ErrorAt(step.line,
                 "\"out:\" needs the mark of a player who is still in");
}

}  // namespace

absl::StatusOr<GameFile> GameFile::Read(
    std::span<const std::string> texts,
    const std::optional<engine::Rules>& given) {
  std::vector<Setting> settings;
  std::vector<Line> lines;
  for (int number = 1; const std::string& text : texts) {
    if (std::optional<Setting> setting = SettingIn(number, text)) {
      settings.push_back(*std::move(setting));
    } else if (WordGroups groups = SplitWords(text); !groups.empty()) {
      lines.push_back(
          {number, std::move(groups),
           absl::StrContains(absl::StripAsciiWhitespace(text), ' ')});
    }
    ++number;
  }
  GameFile file = {given.value_or(engine::Rules())};
  ASSIGN_OR_RETURN(const std::vector<Setting> steps,
                   ReadSettings(settings, given.has_value(), file));
  ASSIGN_OR_RETURN(const std::vector<WrittenMove> moves,
                   ReadMoves(lines, file.rules));
  if (moves.empty() && settings.empty()) {
    if (lines.empty()) return absl::InvalidArgumentError("it holds no moves");
    return ErrorAt(lines.back().number,
                   "this reads as a title, and no moves follow; write them "
                   "apart, like b2 a1");
  }

  ASSIGN_OR_RETURN(engine::Game game, engine::Game::Create(file.rules));
  auto step = steps.begin();
  for (const WrittenMove& move : moves) {
    for (; step != steps.end() && step->line < move.line; ++step) {
      RETURN_IF_ERROR(Play(*step, game, file));
    }
    RETURN_IF_ERROR(Play(move, game, file));
  }
  for (; step != steps.end(); ++step) RETURN_IF_ERROR(Play(*step, game, file));
  return file;
}

std::string GameFile::Write() const {
  std::string text = absl::StrFormat(
      "rules: rows=%d cols=%d win_length=%d%s%s\n", rules.rows, rules.cols,
      rules.win_length, rules.gravity ? " gravity" : "",
      rules.exact_length ? " exact_length" : "");
  for (const std::string& id : player_ids)
    absl::StrAppend(&text, "player: ", Quoted(id), "\n");
  if (!label.empty()) absl::StrAppend(&text, "label: ", Quoted(label), "\n");
  text += "row,col\n";
  for (const Step& step : steps) {
    if (step.cell) {
      absl::StrAppend(&text, *step.cell, "\n");
    } else {
      absl::StrAppendFormat(&text, "out: %c\n",
                            engine::Symbol(engine::MarkOfSeat(step.seat)));
    }
  }
  if (draw_agreed) text += "draw: agreed\n";
  return text;
}

}  // namespace tictactoe::cli
