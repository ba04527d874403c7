#include "service/async/clock.h"

#include <algorithm>
#include <ctime>

#include "absl/time/clock.h"

namespace tictactoe {
namespace {

// Enough for the drift between two machines, at a few readings a second.
constexpr int64_t kMicrosBackPerReading = 250;

// Unlike CLOCK_MONOTONIC, this also counts the time that the machine slept.
absl::Duration SinceBoot() {
  timespec time;
  clock_gettime(CLOCK_BOOTTIME, &time);
  return absl::DurationFromTimespec(time);
}

}  // namespace

absl::Time SteadyNow() {
  static const absl::Time kBoot = absl::Now() - SinceBoot();
  return kBoot + SinceBoot();
}

void Clock::MakeManual() {
  steady_ = [start = steady_()] { return start; };
  manual_ = true;
}

absl::Time Clock::Now() const {
  return absl::FromUnixMicros(absl::ToUnixMicros(steady_()) + offset_);
}

void Clock::Set(absl::Time time) { offset_ = OffsetTo(time); }

void Clock::AtLeast(absl::Time time) {
  const int64_t least = OffsetTo(time);
  int64_t offset = offset_;
  while (offset < least && !offset_.compare_exchange_weak(offset, least)) {
  }
}

void Clock::Follow(absl::Time reading) {
  const int64_t offset = offset_;
  offset_ += std::max(OffsetTo(reading) - offset, -kMicrosBackPerReading);
}

int64_t Clock::OffsetTo(absl::Time time) const {
  return absl::ToUnixMicros(time) - absl::ToUnixMicros(steady_());
}

}  // namespace tictactoe
