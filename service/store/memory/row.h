#ifndef SERVICE_STORE_MEMORY_ROW_H_
#define SERVICE_STORE_MEMORY_ROW_H_

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "service/store/store.h"

namespace tictactoe::memory {

inline constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

inline int64_t Key(std::optional<absl::Time> time) {
  return Micros(time).value_or(kNever);
}

// All that is stored of one game.
struct Row {
  std::string game_id;
  LogEnd log_end;
  int64_t create_time = 0;
  int64_t touched = kNever;
  int64_t due = kNever;
  int64_t result = 0;  // Its number, once it is final.
  std::optional<ServerId> bot_host;
  Listing listing;
  std::vector<char> records;
  std::string revocations;
  const Row* head = nullptr;  // It is deleted only together with this one.

  const std::string& Revocations() const {
    return (head != nullptr ? *head : *this).revocations;
  }

  StoredGame Copy() const {
    return {.key = {absl::FromUnixMicros(create_time), game_id},
            .log_end = log_end,
            .records = {records.begin(), records.end()},
            .revocations = Revocations()};
  }
};

// An entry of an index. Within a scope they are in order of time, then id.
struct Entry {
  uint64_t scope;
  int64_t time;
  const Row* row;

  friend bool operator<(const Entry& a, const Entry& b) {
    if (a.scope != b.scope) return a.scope < b.scope;
    if (a.time != b.time) return a.time < b.time;
    return a.row != b.row && a.row->game_id < b.row->game_id;
  }
};
using Index = absl::btree_set<Entry>;

}  // namespace tictactoe::memory

#endif  // SERVICE_STORE_MEMORY_ROW_H_
