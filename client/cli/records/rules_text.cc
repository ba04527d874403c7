#include "client/cli/records/rules_text.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "client/cli/records/notation.h"
#include "engine/variants/variants.h"

namespace tictactoe::cli {
namespace {

constexpr int kMaxSide = 100;

// Empty for the ordinary game.
std::string VariantAfter(std::string_view lead, const engine::Rules& rules) {
  const std::string_view name = engine::DefinitionOf(rules.variant).name;
  return name.empty() ? "" : absl::StrCat(lead, name);
}

}  // namespace

std::map<std::string, engine::Rules> Presets() {
  return {{"tic-tac-toe", engine::Rules::TicTacToe()},
          {"connect-four", engine::Rules::ConnectFour()},
          {"gomoku", engine::Rules::Gomoku()}};
}

std::map<std::string, engine::Variant> Variants() {
  std::map<std::string, engine::Variant> variants;
  for (int i = 1; i <= static_cast<int>(engine::kLastVariant); ++i) {
    const auto variant = static_cast<engine::Variant>(i);
    variants.emplace(engine::DefinitionOf(variant).name, variant);
  }
  return variants;
}

absl::StatusOr<engine::Rules> GivenRules::Resolve() const {
  auto rules = engine::Rules::Resolve(preset, rows, cols, win_length, variant);
  rules.gravity = gravity.value_or(rules.gravity);
  rules.exact_length = exact_length.value_or(rules.exact_length);
  if (std::max(rules.rows, rules.cols) > kMaxSide)
    return absl::InvalidArgumentError("a side is at most 100");
  RETURN_IF_ERROR(rules.Validate());
  return rules;
}

std::string RulesWords(const engine::Rules& rules) {
  return absl::StrFormat("rows=%d cols=%d win_length=%d%s%s%s", rules.rows,
                         rules.cols, rules.win_length,
                         rules.gravity ? " gravity" : "",
                         rules.exact_length ? " exact_length" : "",
                         VariantAfter(" variant=", rules));
}

absl::StatusOr<engine::Rules> ParseRulesWords(std::string_view words) {
  GivenRules given;
  for (const std::string_view word :
       absl::StrSplit(words, absl::ByAnyChar(" \t,;"), absl::SkipEmpty())) {
    const auto [name, value] = std::pair<std::string, std::string>(
        absl::StrSplit(absl::AsciiStrToLower(word), '='));
    const int number = ParseNumber(value).value_or(0);
    if (name == "rows" && number > 0) {
      given.rows = number;
    } else if (name == "cols" && number > 0) {
      given.cols = number;
    } else if (name == "win_length" && number > 0) {
      given.win_length = number;
    } else if (name == "gravity" && value.empty()) {
      given.gravity = true;
    } else if (name == "exact_length" && value.empty()) {
      given.exact_length = true;
    } else if (name == "variant" && Variants().contains(value)) {
      given.variant = Variants().at(value);
    } else {
      return absl::InvalidArgumentError(absl::StrCat(word, " is no rule"));
    }
  }
  return given.Resolve();
}

std::string RulesText(const engine::Rules& rules) {
  return absl::StrFormat("%d×%d, %s%d in a row%s%s", rules.rows, rules.cols,
                         rules.exact_length ? "exactly " : "", rules.win_length,
                         rules.gravity ? ", gravity" : "",
                         VariantAfter(", ", rules));
}

}  // namespace tictactoe::cli
