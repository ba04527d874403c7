#include "client/cpp/throttle.h"

#include <algorithm>

namespace tictactoe::client {

bool Throttle::Enter(absl::Time now, absl::Duration left, bool in_doubt) {
  std::unique_lock lock(mu_);
  if (waiting_ == 0 && now - turned_away_ > left / 4) queue_began_ = now;
  const absl::Duration acceptable =
      now - queue_began_ < left / 4 ? left / 2 : left / 50;
  if (!in_doubt && latency_ * waiting_ / bound_ > acceptable) {
    turned_away_ = now;
    return false;
  }
  ++waiting_;
  // Clamped, so that an infinite deadline cannot overflow the clock.
  const bool placed = room_.wait_for(
      lock, absl::ToChronoNanoseconds(std::min(left / 2, absl::Hours(24))),
      [&] { return under_way_ + 1 <= bound_; });
  --waiting_;
  if (!placed) return false;
  if (++under_way_ + 1 <= bound_) room_.notify_one();
  return true;
}

void Throttle::Leave(absl::Time entered, absl::Time now, bool strained) {
  const std::scoped_lock lock(mu_);
  if (strained && entered > halved_) {
    // Once for all the calls that were under way together.
    bound_ = std::max<double>(kLeast, bound_ / 2);
    halved_ = now;
  } else if (!strained) {
    bound_ = std::min<double>(kMost, bound_ + 1.0 / kLeast);
  }
  latency_ += (now - entered - latency_) / 16;
  --under_way_;
  room_.notify_one();
}

}  // namespace tictactoe::client
