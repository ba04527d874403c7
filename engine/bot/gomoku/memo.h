#ifndef ENGINE_BOT_GOMOKU_MEMO_H_
#define ENGINE_BOT_GOMOKU_MEMO_H_

#include <bit>
#include <cstdint>

#include "engine/bot/gomoku/position.h"
#include "engine/bot/table.h"

namespace tictactoe::bot::gomoku {

// The place in a Table for an `Entry` of eight bytes about one position. As for
// LineProver, the bucket's first word is 64 bits of hash beyond the index. So
// searches can share a table, if each has its own `salt`.
template <typename Entry>
class Memo {
 public:
  // Without a `table` it remembers nothing.
  Memo(const Table* table, const Position& position, uint64_t salt)
      : bucket_(table ? table->At(position.hashes()[0] ^ salt).data()
                      : nullptr),
        check_(position.hashes()[1] ^ salt) {}

  // A default Entry if nothing is remembered.
  Entry Read() const {
    return bucket_ && bucket_[0] == check_ ? std::bit_cast<Entry>(bucket_[1])
                                           : Entry();
  }

  void Write(Entry entry) const {
    if (bucket_ == nullptr) return;
    bucket_[0] = check_;
    bucket_[1] = std::bit_cast<uint64_t>(entry);
  }

 private:
  uint64_t* bucket_;
  uint64_t check_;
};

}  // namespace tictactoe::bot::gomoku

#endif  // ENGINE_BOT_GOMOKU_MEMO_H_
