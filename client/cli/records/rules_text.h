#ifndef CLIENT_CLI_RECORDS_RULES_TEXT_H_
#define CLIENT_CLI_RECORDS_RULES_TEXT_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/rules.h"

// Rules as flags name them, as files hold them and as people read them.
namespace tictactoe::cli {

// By the names that flags and files use.
std::map<std::string, engine::Rules> Presets();
std::map<std::string, engine::Variant> Variants();

// As much of the rules as somebody has said. What comes out is playable.
struct GivenRules {
  bool empty() const { return *this == GivenRules(); }

  // With tic-tac-toe's defaults.
  absl::StatusOr<engine::Rules> Resolve() const;

  friend bool operator==(const GivenRules&, const GivenRules&) = default;

  std::optional<engine::Rules> preset;
  int rows = 0;
  int cols = 0;
  int win_length = 0;
  std::optional<bool> gravity;
  std::optional<bool> exact_length;
  engine::Variant variant = engine::Variant::kNone;
};

// "rows=6 cols=7 win_length=4 gravity", and back.
std::string RulesWords(const engine::Rules& rules);
absl::StatusOr<engine::Rules> ParseRulesWords(std::string_view words);

// "6×7, 4 in a row, gravity".
std::string RulesText(const engine::Rules& rules);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_RULES_TEXT_H_
