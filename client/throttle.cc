#include "client/throttle.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace tictactoe::client {

bool Throttle::Enter(absl::Time latest) {
  // Clamped, so that an infinite deadline cannot overflow the clock.
  const auto until =
      absl::ToChronoTime(std::min(latest, absl::Now() + absl::Hours(24)));
  std::unique_lock lock(mu_);
  if (!room_.wait_until(lock, until, [&] { return under_way_ + 1 <= bound_; }))
    return false;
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
  --under_way_;
  room_.notify_one();
}

}  // namespace tictactoe::client
