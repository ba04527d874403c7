#include "engine/variants/variants.h"

#include <array>
#include <memory>
#include <optional>

#include "engine/winning_strategy.h"

namespace tictactoe::engine {
namespace {

std::unique_ptr<RuleSet> NewOrdinary(const Rules& rules) {
  return DefaultStrategy(rules);
}

constexpr auto kDefinitions = std::to_array<Definition>({
    {"", std::nullopt, NewOrdinary},
    {"misere", std::nullopt, NewMisere},
    {"renju", Rules::Renju(), NewRenju},
    {"ultimate", Rules::Ultimate(), NewUltimate},
});
static_assert(kDefinitions.size() == static_cast<size_t>(kLastVariant) + 1);

}  // namespace

const Definition& DefinitionOf(Variant variant) {
  return kDefinitions[static_cast<int>(variant)];
}

}  // namespace tictactoe::engine
