#include "service/store/postgres/numbering.h"

#include "absl/time/clock.h"
#include "service/async/clock.h"

namespace tictactoe {
namespace {

constexpr int kMostAStep = 100;  // Transactions.
// So that a reader who keeps up costs a commit for many entries, not for each.
constexpr absl::Duration kStepPause = absl::Milliseconds(20);

}  // namespace

Task<absl::Status> Numbering::Run() {
  const int64_t arrival = ++arrivals_;
  co_await thread_.Enter();
  if (arrival > served_) {
    absl::SleepFor(written_ + kStepPause - SteadyNow());
    served_ = arrivals_;
    outcome_ = NumberAll();
  }
  co_return outcome_;
}

FeedPlace Numbering::confirmed() const {
  MutexLock lock(mu_);
  return confirmed_;
}

absl::Status Numbering::NumberAll() {
  while (true) {
    const absl::StatusOr<PostgresRows> rows = step_(kMostAStep, progress_);
    if (!rows.ok()) {
      // It may have given numbers after all, so it must not go on in its epoch.
      progress_.own = {};
      progress_.era.clear();
      return rows.status();
    }
    if (rows->Int(0, 1) != progress_.newest.number) written_ = SteadyNow();
    progress_ = {{rows->Int(0, 0), rows->Int(0, 1)},
                 {rows->Int(0, 2), rows->Int(0, 3)},
                 std::string(rows->Bytes(0, 4)),
                 std::string(rows->Bytes(0, 5))};
    MutexLock lock(mu_);
    confirmed_ = progress_.newest;
    if (rows->Int(0, 6) < kMostAStep) return absl::OkStatus();
  }
}

}  // namespace tictactoe
