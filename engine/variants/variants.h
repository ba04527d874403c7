#ifndef ENGINE_VARIANTS_VARIANTS_H_
#define ENGINE_VARIANTS_VARIANTS_H_

#include <memory>
#include <optional>
#include <string_view>

#include "engine/rule_set.h"
#include "engine/rules.h"

namespace tictactoe::engine {

// What a Variant stands for. All but kNone are for two players.
struct Definition {
  std::string_view name;            // In lower case ASCII; empty for kNone.
  std::optional<Rules> only_rules;  // Unset if any board will do.
  std::unique_ptr<RuleSet> (*make)(const Rules& rules);
};

// The one place where a rule set is chosen. `variant` is at most kLastVariant.
const Definition& DefinitionOf(Variant variant);

// Whoever makes the line loses.
std::unique_ptr<RuleSet> NewMisere(const Rules& rules);

// Gomoku in which X wins only with exactly five, and may not foul.
std::unique_ptr<RuleSet> NewRenju(const Rules& rules);

// Nine games of tic-tac-toe, whose results are the marks of a tenth.
std::unique_ptr<RuleSet> NewUltimate(const Rules& rules);

}  // namespace tictactoe::engine

#endif  // ENGINE_VARIANTS_VARIANTS_H_
