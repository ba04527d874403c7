// Lines "name: value" around a table or a list of moves. WriteText's files are
// of this kind, and they must be read for ever.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/printable.h"
#include "client/cli/records/statements.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

bool Has(const Section& section, std::string_view name) {
  return Find(section.statements, name).line > 0;
}

// Another "rules:" after some moves begins another game.
std::vector<Section> SplitSections(Lines lines) {
  std::vector<Section> sections(1);
  while (!lines.empty()) {
    if (std::optional<Statement> setting = StatementIn(lines[0])) {
      if (setting->name == "rules" && !sections.back().lines.empty() &&
          Has(sections.back(), "rules")) {
        sections.emplace_back();
      }
      sections.back().statements.push_back(*std::move(setting));
      lines = lines.subspan(1);
    } else if (Line row = ConsumeRow(lines);
               !absl::StripAsciiWhitespace(row.text).empty()) {
      sections.back().lines.push_back(std::move(row));
    }
  }
  return sections;
}

std::string Quoted(std::string_view text) {
  return absl::StrCat(
      "\"",
      Printable(absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}})),
      "\"");
}

absl::StatusOr<std::string> Unquoted(const Statement& setting) {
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

// The rules, the players and the label.
absl::Status Describe(const Section& section, const GivenRules& given,
                      Record& record) {
  ASSIGN_OR_RETURN(const engine::Rules flagged, given.Resolve());
  if (Has(section, "player")) record.player_ids.clear();
  for (const Statement& setting : section.statements) {
    if (setting.name == "rules" && !given.empty()) {
      if (ParseRulesWords(setting.value).value_or(flagged) != flagged)
        return ErrorAt(setting.line, "these rules differ from the flags");
    } else if (setting.name == "player") {
      ASSIGN_OR_RETURN(record.player_ids.emplace_back(), Unquoted(setting));
    } else if (setting.name == "label") {
      ASSIGN_OR_RETURN(record.label, Unquoted(setting));
    }
  }
  record.statements = section.statements;
  return SetRules(flagged, given, record);
}

// Puts each "out:" in its place among the moves.
absl::Status AddExits(const Section& section, Record& record) {
  for (const auto& [line, name, value] : section.statements) {
    if (record.games > 1 && (name == "out" || TopicOf(name) == Topic::kResult))
      return ErrorAt(line, "among several games, each needs its \"rules:\"");
    if (name == "out")
      record.steps.push_back({line, {}, record.Side(value), {}, Kind::kOut});
  }
  std::ranges::stable_sort(record.steps, {}, &Record::Step::line);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadText(Lines lines, const ReadOptions& given, Record& record) {
  const std::vector<Section> sections = SplitSections(lines);
  ReadOptions options = given;
  int chosen = 0;
  if (sections.size() > 1) {
    ASSIGN_OR_RETURN(chosen, Record().Choose(sections.size(), given.game));
    options.game.reset();
  }
  const Section& section = sections[chosen];
  RETURN_IF_ERROR(Describe(section, options.rules, record));
  // Somebody who always gives the flags still gets an export back as it was.
  const bool exported = Has(section, "rules") && Has(section, "player") &&
                        !section.lines.empty() &&
                        WordsOf(section.lines[0].text) == Words{"row", "col"};
  record.notation = exported ? Notation{0, RowOne::kTop} : options.notation;
  RETURN_IF_ERROR(ReadTableOrList(section.lines, options, record));
  if (exported) record.format = "ttt's export";
  if (record.steps.empty() && !Has(section, "rules") && !Has(section, "player"))
    return absl::InvalidArgumentError("it holds no moves that ttt can read");
  RETURN_IF_ERROR(AddExits(section, record));
  record.games = std::max(record.games, static_cast<int>(sections.size()));
  return absl::OkStatus();
}

std::string WriteText(const GameFile& file) {
  std::string text = absl::StrCat("rules: ", RulesWords(file.rules), "\n");
  for (const std::string& id : file.player_ids)
    absl::StrAppend(&text, "player: ", Quoted(id), "\n");
  if (!file.label.empty())
    absl::StrAppend(&text, "label: ", Quoted(file.label), "\n");
  text += "row,col\n";
  for (const GameFile::Step& step : file.steps) {
    if (step.cell) {
      absl::StrAppend(&text, *step.cell, "\n");
    } else {
      absl::StrAppendFormat(&text, "out: %c\n",
                            engine::Symbol(engine::MarkOfSeat(step.seat)));
    }
  }
  if (file.draw_agreed) text += "draw: agreed\n";
  return text;
}

}  // namespace tictactoe::cli
