// Lines "name: value" around a table or a list of moves, as in ttt's exports.

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/own_lines.h"
#include "client/cli/records/statements.h"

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

absl::Status Describe(const GivenRules& given, Record& record) {
  ASSIGN_OR_RETURN(const engine::Rules flagged, given.Resolve());
  const Statement rules = Find(record.statements, "rules");
  if (rules.line > 0 && !given.empty() &&
      ParseRulesWords(rules.value).value_or(flagged) != flagged)
    return ErrorAt(rules.line, "these rules differ from the flags");
  RETURN_IF_ERROR(ReadOwnLines(record));
  return SetRules(flagged, given, record);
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
  record.statements = section.statements;
  RETURN_IF_ERROR(Describe(options.rules, record));
  // Somebody who always gives the flags still gets an export back as it was.
  const bool exported = Has(section, "rules") && Has(section, "player") &&
                        !section.lines.empty() &&
                        WordsOf(section.lines[0].text) == Words{"row", "col"};
  record.notation = exported ? Notation{0, RowOne::kTop} : options.notation;
  RETURN_IF_ERROR(ReadTableOrList(section.lines, options, record));
  if (exported) record.format = "ttt's export";
  if (record.steps.empty() && !Has(section, "rules") &&
      !Has(section, "player")) {
    record.format.clear();
    return absl::InvalidArgumentError("it holds no moves that ttt can read");
  }
  for (const auto& [line, name, value] : section.statements) {
    if (record.games > 1 && (name == "out" || TopicOf(name) == Topic::kResult))
      return ErrorAt(line, "among several games, each needs its \"rules:\"");
  }
  record.games = std::max(record.games, static_cast<int>(sections.size()));
  return absl::OkStatus();
}

std::string WriteText(const GameFile& file) {
  std::string text =
      absl::StrCat("rules: ", RulesWords(file.rules), "\n", PlayerLines(file),
                   LabelLine(file), InitialMovesLine(file), "row,col\n");
  for (const auto& [seat, cell] : file.steps)
    text += cell ? absl::StrCat(*cell, "\n") : OutLine(seat);
  return text + EndingLines(file);
}

}  // namespace tictactoe::cli
