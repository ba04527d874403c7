#ifndef SERVICE_ASYNC_QUOTA_H_
#define SERVICE_ASYNC_QUOTA_H_

#include <atomic>
#include <memory>

namespace tictactoe {

// A cap on how many of something go on at once. Thread-safe.
class Quota {
  struct GiveBack {
    void operator()(Quota* quota) const { --quota->used_; }
  };

 public:
  // Holds one place until it is destroyed.
  using Slot = std::unique_ptr<Quota, GiveBack>;

  explicit Quota(int limit) : limit_(limit) {}

  // Null at the cap.
  Slot TryTake() {
    Slot slot(this);
    return ++used_ <= limit_ ? std::move(slot) : nullptr;
  }

  int limit() const { return limit_; }
  int used() const { return used_; }

 private:
  const int limit_;
  std::atomic<int> used_ = 0;
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_QUOTA_H_
