#include "service/live/sweeper.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "service/referee/match.h"

namespace tictactoe {
namespace {

constexpr int kPage = 256;

// Most sweeps cover only what has fallen due since the last. A full one also
// finds what failed before, and what other servers have left.
constexpr absl::Duration kFullSweepInterval = absl::Seconds(1);

// Deadlines that come thick and fast are taken in batches.
constexpr absl::Duration kShortestPause = absl::Milliseconds(10);

}  // namespace

Sweeper::Sweeper(GameKeeper& keeper, Store& store, const Limits& limits)
    : keeper_(keeper),
      store_(store),
      retention_(limits.retention),
      unload_after_(limits.unload_after) {}

void Sweeper::Start() {
  unloading_.emplace("unloader", unload_after_, [this] {
    keeper_.registry().UnloadIdle();
    return unload_after_;
  });
  if (retention_ != absl::InfiniteDuration()) {
    expiry_.emplace("retention", absl::ZeroDuration(), [this] {
      Expire();
      return absl::Seconds(1);
    });
  }
  MutexLock lock(mu_);
  sweeps_ = std::make_unique<Ticker>("sweeper", absl::ZeroDuration(),
                                     [this] { return Sweep(); });
}

void Sweeper::Stop() {
  stopping_ = true;
  unloading_.reset();
  expiry_.reset();
  std::unique_ptr<Ticker> sweeps;  // Joined after the lock is released.
  MutexLock lock(mu_);
  sweeps.swap(sweeps_);
}

absl::Duration Sweeper::Sweep() {
  absl::Time from;
  {
    MutexLock lock(mu_);
    from = std::exchange(earliest_, absl::InfiniteFuture());
  }
  const absl::Time now = keeper_.Now();
  // The second test is for a clock that was set back.
  if (now >= next_full_sweep_ || now < next_full_sweep_ - kFullSweepInterval) {
    from = absl::UnixEpoch();
    next_full_sweep_ = now + kFullSweepInterval;
  }
  const absl::Time next = Wait(AttendFrom(std::min(from, now)));
  MutexLock lock(mu_);
  earliest_ = std::min(earliest_, next);
  return std::clamp(std::min(earliest_, next_full_sweep_) - keeper_.Now(),
                    kShortestPause, kFullSweepInterval);
}

Task<absl::Time> Sweeper::AttendFrom(absl::Time from) {
  SortKey after = {from};
  while (!stopping_) {
    const auto page = co_await store_.Due(after, kPage);
    if (!page.ok() || page->empty()) break;
    const auto ahead =
        std::ranges::upper_bound(*page, keeper_.Now(), {}, &SortKey::time);
    std::vector<Task<>> visits;
    for (auto due = page->begin(); due != ahead; ++due) {
      visits.push_back(keeper_.Attend(due->game_id));
    }
    co_await WhenAll(std::move(visits));
    if (ahead != page->end()) co_return ahead->time;
    after = page->back();
  }
  co_return absl::InfiniteFuture();
}

void Sweeper::Expire() {
  while (!stopping_ && Wait(ExpireSome())) {
  }
}

Task<bool> Sweeper::ExpireSome() {
  const absl::Time cutoff = keeper_.Now() - retention_;
  const auto game_ids = co_await store_.Untouched(cutoff, kPage);
  if (!game_ids.ok()) co_return false;
  bool progress = false;
  for (const std::string& game_id : *game_ids) {
    if (stopping_) break;
    progress |=
        (co_await keeper_.Delete(FamilyOf(game_id), cutoff)).value_or(false);
  }
  co_return progress;
}

void Sweeper::OnState(const GameState& state, bool on_duty) {
  const std::optional<absl::Time> due = DueTime(state);
  if (!on_duty || !due) return;
  const absl::Duration wait = *due - keeper_.Now();
  // A bot that is late has just been asked again: leave it to the full sweeps.
  if (wait <= absl::ZeroDuration() && state.BotToMove()) return;
  MutexLock lock(mu_);
  if (*due >= earliest_) return;
  earliest_ = *due;
  if (sweeps_ != nullptr) sweeps_->TickWithin(std::max(wait, kShortestPause));
}

}  // namespace tictactoe
