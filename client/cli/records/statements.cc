#include "client/cli/records/statements.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/own_lines.h"
#include "engine/variants/variants.h"

namespace tictactoe::cli {
namespace {

engine::Rules WithVariant(engine::Rules rules, engine::Variant variant) {
  if (variant != engine::Variant::kNone) rules.variant = variant;
  return engine::DefinitionOf(variant).only_rules.value_or(rules);
}

// Unset if the name is not known. The numbers are those of Gomocup's protocol.
std::optional<engine::Rules> WithRule(engine::Rules rules, std::string name) {
  if (const auto ours = ParseRulesWords(name); ours.ok()) return *ours;
  // Leagues and opening rules end in numbers: "Freestyle15_2", "Soosyrv-8".
  if (!ParseNumber(name)) name.erase(name.find_last_not_of("0123456789_") + 1);
  if (IsOneOf(name,
              {"4", "rif", "yamaguchi", "soosyrv", "taraguchi", "tarannikov"}))
    name = "renju";
  for (const auto& [known, variant] : Variants()) {
    if (IsOneOf(name, {known})) return WithVariant(rules, variant);
  }
  for (auto [known, preset] : Presets()) {
    preset.exact_length = rules.exact_length;
    if (IsOneOf(name, {Key(known)})) return WithVariant(preset, rules.variant);
  }
  // "Standard" is a word of every game, but "Freestyle" only of gomoku.
  if (Key(name) == "freestyle" && rules.win_length != 5)
    return engine::Rules::Gomoku();
  rules.exact_length = IsOneOf(name, {"1", "standard"});
  const bool known =
      rules.exact_length || IsOneOf(name, {"0", "freestyle", "fastgame"});
  return known && rules.win_length == 5 ? std::optional(rules) : std::nullopt;
}

// "15", "15x15", or the columns and then the rows: "7:6". People write "7x6"
// either way round, so it can only confirm the board that `rules` have.
std::optional<engine::Rules> WithSize(engine::Rules rules,
                                      const std::string& size) {
  if (IsOneOf(size, {absl::StrCat(rules.rows, "x", rules.cols),
                     absl::StrCat(rules.cols, "x", rules.rows)})) {
    return rules;
  }
  const Words sides =
      absl::StrSplit(size, absl::ByAnyChar(":xX "), absl::SkipEmpty());
  if (sides.empty() || sides.size() > 2 ||
      !std::ranges::all_of(sides, IsNumber))
    return std::nullopt;
  rules.cols = *ParseNumber(sides.front());
  rules.rows = *ParseNumber(sides.back());
  if (rules.rows == rules.cols || absl::StrContains(size, ':')) return rules;
  return std::nullopt;
}

// Changes the record's rules by each statement about the `topic`. A value that
// is not known needs the `flag`.
absl::Status Apply(Topic topic, auto with, std::string_view flag, bool has_flag,
                   Record& record) {
  for (const Statement& stated : record.statements) {
    if (!IsAbout(topic, stated)) continue;
    const std::optional<engine::Rules> rules =
        with(record.file.rules, stated.value);
    if (!rules && !has_flag)
      return ErrorAt(
          stated.line,
          Cite(stated, "is not known for this game; override it with ")
              .append(flag));
    if (!rules) record.remarks.push_back(Cite(stated, "overridden"));
    record.file.rules = rules.value_or(record.file.rules);
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<Statement> StatementIn(const Line& line) {
  static const RE2 kStatement = Pattern(R"(([^#:][^:]*):[ \t,;]*(.*))");
  std::string text = Unpadded(line.text);
  // Only quoted text keeps its no-break spaces.
  const size_t quote = text.find('"');
  text.replace(0, quote,
               absl::StrReplaceAll(text.substr(0, quote), {{"\u00a0", " "}}));
  std::string name;
  std::string value;
  if (!RE2::FullMatch(text, kStatement, &name, &value) ||
      (TopicOf(name) == Topic::kOther && !IsOwnName(name)))
    return std::nullopt;
  return Statement{line.number, Key(name), value};
}

Statement Find(const Statements& statements, std::string_view name) {
  for (const Statement& stated : statements) {
    if (absl::EqualsIgnoreCase(stated.name, name)) return stated;
  }
  return {};
}

Topic TopicOf(std::string_view name) {
  if (IsOneOf(name, {"rule", "rules", "ruleset", "variant", "gametype"}))
    return Topic::kRules;
  if (IsOneOf(name, {"size", "boardsize"})) return Topic::kSize;
  if (IsOneOf(name, {"result", "outcome", "winner", "draw"}))
    return Topic::kResult;
  return Topic::kOther;
}

bool IsAbout(Topic topic, const Statement& stated) {
  return TopicOf(stated.name) == topic &&
         !IsOneOf(stated.value,
                  {"none", "unknown", "unfinished", "ongoing", "inprogress"}) &&
         stated.value.find_first_not_of("?*- ") != std::string::npos;
}

std::string Cite(const Statement& stated, std::string_view what) {
  return absl::StrCat("the ", absl::StripSuffix(Key(stated.name), "s"), " \"",
                      stated.value.substr(0, 80), "\" ", what);
}

absl::Status SetRules(engine::Rules usual, GivenRules given, Record& record) {
  record.remarks.clear();
  engine::Rules& own = record.file.rules = given.preset.value_or(usual);
  own.exact_length = usual.exact_length;
  const GivenRules size = {.rows = given.rows, .cols = given.cols};
  RETURN_IF_ERROR(
      Apply(Topic::kRules, WithRule, "--preset", given != size, record));
  const engine::Rules named = own;
  own = WithVariant(own, given.variant);
  RETURN_IF_ERROR(
      Apply(Topic::kSize, WithSize, "--rows", !size.empty(), record));
  own.players = record.sides.players;
  given.preset = own;
  ASSIGN_OR_RETURN(own, given.Resolve());
  for (const Statement& stated : record.statements) {
    if ((IsAbout(Topic::kRules, stated) &&
         WithRule(named, stated.value).value_or(named) != named) ||
        (IsAbout(Topic::kSize, stated) &&
         WithSize(own, stated.value).value_or(own) != own))
      return ErrorAt(stated.line,
                     Cite(stated, "differs from another, or from the flags"));
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
