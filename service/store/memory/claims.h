#ifndef SERVICE_STORE_MEMORY_CLAIMS_H_
#define SERVICE_STORE_MEMORY_CLAIMS_H_

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/store/memory/row.h"

namespace tictactoe::memory {

// The memory store's claims. Not thread-safe.
class Claims {
 public:
  // Beyond `most_left` claims of deleted games, the oldest are forgotten early.
  explicit Claims(int most_left) : most_left_(most_left) {}

  // The id of the game that holds the claim, or nothing.
  std::string_view HolderOf(const std::string& claim) const;
  bool Allow(const Write& write) const;

  void Apply(const Write& write, const Row& row);
  void Remove(const Row& row);
  void Leave(const std::string& claim, absl::Time time);
  void Forget(absl::Time cutoff);

 private:
  void ForgetOldest();

  const int most_left_;
  absl::flat_hash_map<std::string, const Row*> holders_;  // Null if deleted.
  absl::flat_hash_map<const Row*, std::vector<std::string>> held_;
  std::deque<std::pair<absl::Time, std::string>> left_;
};

}  // namespace tictactoe::memory

#endif  // SERVICE_STORE_MEMORY_CLAIMS_H_
