#ifndef SERVICE_API_AUTH_API_KEYS_H_
#define SERVICE_API_AUTH_API_KEYS_H_

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tictactoe {

// The backends' keys, held only as digests.
class ApiKeys {
 public:
  static constexpr size_t kShortestSafe = 16;

  struct Key {
    std::string name;
    std::string digest;
    bool guessable = false;  // It is shorter than kShortestSafe.
    bool read_only = false;
    std::shared_ptr<std::atomic<bool>> withdrawn =
        std::make_shared<std::atomic<bool>>();
  };

  // Each line is `name key` or `name key read-only`, and `#` starts a comment.
  // A name may have several keys. An error gives the line's number and never
  // quotes it.
  static absl::StatusOr<ApiKeys> Parse(std::span<const std::string> lines);

  // Null for an unknown key. How long it takes reveals nothing about the keys.
  const Key* Find(std::string_view key) const;

  // Withdraws those of the `old` keys that are not among these. The others can
  // still be withdrawn later.
  void Replace(const ApiKeys& old);

  std::span<const Key> all() const { return keys_; }

 private:
  std::vector<Key> keys_;
};

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_API_KEYS_H_
