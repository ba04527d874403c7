#include "service/async/alarms.h"

#include <algorithm>

namespace tictactoe {
namespace {

using Steady = std::chrono::steady_clock;

// Alarms that are close together ring in one batch.
constexpr absl::Duration kShortestPause = absl::Milliseconds(10);

}  // namespace

Alarms::Alarm::Alarm(Alarms& alarms, Signal& signal, absl::Duration delay)
    : alarms_(alarms),
      entry_(Steady::now() + absl::ToChronoMicroseconds(delay), &signal) {
  MutexLock lock(alarms_.mu_);
  const auto place = alarms_.entries_.insert(entry_).first;
  if (place == alarms_.entries_.begin()) alarms_.ticker_.TickWithin(delay);
}

Alarms::Alarm::~Alarm() {
  MutexLock lock(alarms_.mu_);
  alarms_.entries_.erase(entry_);
}

absl::Duration Alarms::Ring() {
  MutexLock lock(mu_);
  const Steady::time_point now = Steady::now();
  while (!entries_.empty()) {
    const auto [time, signal] = *entries_.begin();
    if (time > now)
      return std::max(absl::FromChrono(time - now), kShortestPause);
    entries_.erase(entries_.begin());
    signal->Notify();
  }
  return absl::InfiniteDuration();
}

}  // namespace tictactoe
