#ifndef SERVICE_STORE_MEMORY_LISTS_H_
#define SERVICE_STORE_MEMORY_LISTS_H_

#include <string>
#include <utility>

#include "absl/container/btree_map.h"
#include "service/store/memory/row.h"

namespace tictactoe::memory {

// The memory store's lists of games and its feed of results. Not thread-safe.
class Lists {
 public:
  void Put(Row& row, const Listing& listing);
  void AddResult(Row& row, int64_t number);
  void Remove(const Row& row);

  StoredPage Page(const ListQuery& query) const;
  std::vector<StoredResult> Results(const FeedQuery& query) const;

 private:
  Index listed_;
  // By label, with "" for any, and number.
  absl::btree_map<std::pair<std::string, int64_t>, const Row*> results_;
};

}  // namespace tictactoe::memory

#endif  // SERVICE_STORE_MEMORY_LISTS_H_
