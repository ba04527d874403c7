#ifndef ENGINE_BOT_DROP_TABLE_H_
#define ENGINE_BOT_DROP_TABLE_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "engine/bot/table.h"

// How DropProver keeps bounds in a Table. A hash is a key times an odd number,
// so no two positions share one. Its top 20 bits choose the bucket and the
// entry holds the other 44: a hit is never a coincidence.
namespace tictactoe::bot::drop_table {

struct Bounds {
  int low = -64;
  int high = 63;
};

// An entry is 44 bits of hash, then 6 of work, 7 of low and 7 of high.
inline constexpr int kHashShift = Table::kMinBits;

inline bool Holds(uint64_t entry, uint64_t hash) {
  return (entry ^ (hash << kHashShift)) >> kHashShift == 0 && entry != 0;
}

inline Bounds Find(const Table& table, uint64_t hash) {
  const Table::Bucket bucket = table.At(hash);
  const uint64_t entry = Holds(bucket[0], hash) ? bucket[0] : bucket[1];
  if (!Holds(entry, hash)) return {};
  return {static_cast<int>(entry >> 7 & 127) - 64,
          static_cast<int>(entry & 127) - 64};
}

// A bucket's first word keeps the entry that took the most nodes to prove, and
// its second the latest.
inline void Store(Table& table, uint64_t hash, Bounds bounds, uint64_t nodes) {
  const Table::Bucket bucket = table.At(hash);
  const auto work = static_cast<uint64_t>(std::bit_width(nodes));
  const uint64_t kept_work = bucket[0] >> 14 & 63;
  const uint64_t entry = hash << kHashShift |
                         static_cast<uint64_t>(bounds.low + 64) << 7 |
                         static_cast<uint64_t>(bounds.high + 64);
  if (Holds(bucket[0], hash)) {
    bucket[0] = entry | std::max(work, kept_work) << 14;
  } else if (work >= kept_work) {
    bucket[1] = bucket[0];
    bucket[0] = entry | work << 14;
  } else {
    bucket[1] = entry | work << 14;
  }
}

}  // namespace tictactoe::bot::drop_table

#endif  // ENGINE_BOT_DROP_TABLE_H_
