#ifndef SERVICE_API_AUTH_API_KEYS_H_
#define SERVICE_API_AUTH_API_KEYS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tictactoe {

// The backends' keys, held only as digests. Immutable.
class ApiKeys {
 public:
  // One `name key` a line, `#` comments. An error names the
  // line and never quotes it. A name may have several keys; there must be one.
  static absl::StatusOr<ApiKeys> Parse(std::span<const std::string> lines);

  // The name that `key` belongs to. Its time tells nothing about the keys.
  std::optional<std::string> NameOf(std::string_view key) const;

  int size() const { return static_cast<int>(entries_.size()); }

 private:
  struct Entry {
    std::string name;
    std::string digest;
  };
  std::vector<Entry> entries_;
};

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_API_KEYS_H_
