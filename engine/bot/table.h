#ifndef ENGINE_BOT_TABLE_H_
#define ENGINE_BOT_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

namespace tictactoe::bot {

// The memory of a transposition table: 2^bits buckets of two words. Each kind
// of search gives the words its own meaning, and claims the table first.
class Table {
 public:
  using Bucket = std::span<uint64_t, 2>;

  // 16 MiB. The Connect Four solver needs this many bits of a key in the index.
  static constexpr int kMinBits = 20;

  explicit Table(int bits = kMinBits);

  // Forgets everything. From now on only the first 2^bits buckets are used, so
  // that a small search does not pay for clearing a large table.
  void Reset(int bits = 63);

  // Chosen by the top bits of `hash`.
  Bucket At(uint64_t hash) const {
    return Bucket(words_.get() + 2 * (hash >> shift_), 2);
  }

 private:
  struct Free {
    void operator()(uint64_t* words) const { std::free(words); }
  };

  int bits_;
  int shift_;
  std::unique_ptr<uint64_t, Free> words_;
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_TABLE_H_
