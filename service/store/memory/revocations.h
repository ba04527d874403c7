#ifndef SERVICE_STORE_MEMORY_REVOCATIONS_H_
#define SERVICE_STORE_MEMORY_REVOCATIONS_H_

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "service/store/store.h"

namespace tictactoe::memory {

// The numbered revocations. Its methods do what the Store's do.
class Revocations {
 public:
  NumberedRevocation Add(const std::string& name, const std::string& subject,
                         absl::Time now) {
    int64_t& number = numbers_[name];
    if (number != 0 && name != subject)
      return {subjects_[number], number, true};
    last_ = std::max(last_ + 1, absl::ToUnixMicros(now));
    subjects_.erase(number);
    number = last_;
    subjects_[number] = subject;
    return {subject, number};
  }

  std::vector<NumberedRevocation> After(int64_t number, int limit) const {
    std::vector<NumberedRevocation> found;
    for (auto next = subjects_.upper_bound(number);
         next != subjects_.end() && std::ssize(found) < limit; ++next)
      found.push_back({next->second, next->first});
    return found;
  }

 private:
  int64_t last_ = 0;
  absl::flat_hash_map<std::string, int64_t> numbers_;  // By name.
  absl::btree_map<int64_t, std::string> subjects_;     // By number.
};

}  // namespace tictactoe::memory

#endif  // SERVICE_STORE_MEMORY_REVOCATIONS_H_
