#include "engine/bot/table.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "absl/log/check.h"

namespace tictactoe::bot {
namespace {

constexpr size_t kBucketBytes = 2 * sizeof(uint64_t);
constexpr size_t kHugePageBytes = size_t{2} << 20;

}  // namespace

Table::Table(int bits) : bits_(std::max(bits, kMinBits)), shift_(64 - bits_) {
  const size_t bytes = kBucketBytes << bits_;
  words_.reset(
      static_cast<uint64_t*>(std::aligned_alloc(kHugePageBytes, bytes)));
  CHECK(words_ != nullptr) << "no memory for a transposition table";
  // Only a hint: look-ups are scattered, so most would miss the TLB.
  madvise(words_.get(), bytes, MADV_HUGEPAGE);
  Reset();
}

void Table::Reset(int bits) {
  shift_ = 64 - std::min(bits, bits_);
  std::memset(words_.get(), 0, kBucketBytes << (64 - shift_));
}

}  // namespace tictactoe::bot
