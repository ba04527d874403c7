#include "engine/rules.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "engine/mark.h"

namespace tictactoe::engine {
namespace {

absl::Status InRange(std::string_view field, int value, int low, int high) {
  if (value >= low && value <= high) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " must be ", low, " to ", high, ", not ", value));
}

}  // namespace

Rules Rules::Resolve(const std::optional<Rules>& preset, int rows, int cols,
                     int win_length) {
  Rules rules = preset.value_or(Rules());
  if (rows != 0 || cols != 0) {
    rules.rows = rows != 0 ? rows : cols;
    rules.cols = cols != 0 ? cols : rows;
  }
  if (!preset) rules.win_length = std::min(rules.rows, rules.cols);
  if (win_length != 0) rules.win_length = win_length;
  return rules;
}

absl::Status Rules::Validate() const {
  absl::Status status = InRange("rows", rows, 1, kMaxSide);
  status.Update(InRange("cols", cols, 1, kMaxSide));
  status.Update(InRange("win_length", win_length, 1, std::max(rows, cols)));
  status.Update(InRange("players", players, 2, kMaxPlayers));
  return status;
}

}  // namespace tictactoe::engine
