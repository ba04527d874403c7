#include "client/cpp/throttle.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace tictactoe::client {
namespace {

constexpr absl::Duration kStuck = absl::Milliseconds(250);

}  // namespace

absl::Duration Throttle::Patience() {
  const std::scoped_lock lock(mu_);
  return std::max(kSilence, 3 * newest_latency_);
}

bool Throttle::Take(Slot& slot, absl::Time now, absl::Duration left,
                    bool in_doubt) {
  std::unique_lock lock(mu_);
  if (holders_.erase(slot.number) == 0) {
    if (waiting_ == 0 && now - turned_away_ > left / 4) queue_began_ = now;
    const absl::Duration acceptable =
        now - queue_began_ < left / 4 ? left / 2 : left / 50;
    if (!in_doubt && mean_latency_ * waiting_ / bound_ > acceptable) {
      turned_away_ = now;
      return false;
    }
    for (const absl::Time end = now + left / 2; !HasRoom(now);
         now = absl::Now()) {
      if (now >= end) return false;
      // Those who wait look for stuck calls, each less often in a long queue.
      const absl::Duration interval = kStuck * (1 + ++waiting_ / bound_);
      room_.wait_for(lock,
                     absl::ToChronoNanoseconds(std::min(end - now, interval)));
      --waiting_;
    }
  }
  slot = {.number = ++last_number_, .sent = now};
  holders_.emplace_hint(holders_.end(), slot.number, now);
  if (waiting_ > 0 && HasRoom(now)) room_.notify_one();
  return true;
}

void Throttle::Note(const Slot& slot, absl::Time now, Ending ending,
                    bool strained) {
  const std::scoped_lock lock(mu_);
  const bool overtaken = slot.number < newest_answered_;
  // One silent server says nothing of the others' load.
  if (ending == Ending::kOutOfTime && overtaken && now - slot.sent >= kSilence)
    return;
  if (ending != Ending::kFailed && !overtaken) {
    newest_latency_ = now - slot.sent;
    if (ending == Ending::kAnswered) newest_answered_ = slot.number;
  }
  if (strained && slot.sent > halved_) {
    // Once for all the calls that were under way together.
    bound_ = std::max<double>(kLeast, bound_ / 2);
    halved_ = now;
  } else if (!strained) {
    bound_ = std::min<double>(kMost, bound_ + 1.0 / kLeast);
  }
  mean_latency_ += (now - slot.sent - mean_latency_) / 16;
}

void Throttle::Release(const Slot& slot) {
  const std::scoped_lock lock(mu_);
  if (holders_.erase(slot.number) > 0) room_.notify_one();
}

bool Throttle::HasRoom(absl::Time now) {
  const absl::Time overdue = now - std::max(kStuck, 3 * newest_latency_);
  while (static_cast<double>(holders_.size() + 1) > bound_) {
    const auto [number, sent] = *holders_.begin();
    if (number >= newest_answered_ || sent >= overdue) return false;
    holders_.erase(number);
  }
  return true;
}

}  // namespace tictactoe::client
