#include "engine/rules.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/mark.h"
#include "engine/variants/variants.h"

namespace tictactoe::engine {
namespace {

absl::Status InRange(std::string_view field, int value, int low, int high) {
  if (value >= low && value <= high) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " must be ", low, " to ", high, ", not ", value));
}

}  // namespace

Rules Rules::Resolve(const std::optional<Rules>& preset, int rows, int cols,
                     int win_length, Variant variant) {
  const std::optional<Rules>& base =
      preset ? preset : DefinitionOf(variant).only_rules;
  Rules rules = base.value_or(Rules());
  if (variant != Variant::kNone) rules.variant = variant;
  if (rows != 0 || cols != 0) {
    rules.rows = rows != 0 ? rows : cols;
    rules.cols = cols != 0 ? cols : rows;
  }
  if (!base) rules.win_length = std::min(rules.rows, rules.cols);
  if (win_length != 0) rules.win_length = win_length;
  return rules;
}

absl::Status Rules::Validate() const {
  absl::Status status = InRange("rows", rows, 1, kMaxSide);
  status.Update(InRange("cols", cols, 1, kMaxSide));
  status.Update(InRange("win_length", win_length, 1, std::max(rows, cols)));
  status.Update(InRange("players", players, 2, kMaxPlayers));
  status.Update(InRange("variant", static_cast<int>(variant), 0,
                        static_cast<int>(kLastVariant)));
  if (!status.ok() || variant == Variant::kNone) return status;

  const Definition& definition = DefinitionOf(variant);
  const auto require = [&](std::string_view field, auto given, auto wanted) {
    if (given == wanted) return;
    status.Update(absl::InvalidArgumentError(absl::StrFormat(
        "%s must be %v in %s, not %v", field, wanted, definition.name, given)));
  };
  require("players", players, 2);
  if (const std::optional<Rules>& only = definition.only_rules) {
    require("rows", rows, only->rows);
    require("cols", cols, only->cols);
    require("win_length", win_length, only->win_length);
    require("gravity", gravity, only->gravity);
    require("exact_length", exact_length, only->exact_length);
  }
  return status;
}

}  // namespace tictactoe::engine
