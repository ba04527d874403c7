#include "service/store/postgres/monitor.h"

#include <utility>

namespace tictactoe {
namespace {

constexpr absl::Duration kCheckInterval = absl::Milliseconds(250);
// How soon a check follows a failure.
constexpr absl::Duration kTick = absl::Milliseconds(25);

}  // namespace

void PostgresMonitor::Start() {
  Check(/*probe=*/true);
  ticker_.emplace("store-monitor", absl::ZeroDuration(), [this] {
    if (hurry_.exchange(false) ||
        absl::AbsDuration(absl::Now() - checked_) > kCheckInterval)
      Check(/*probe=*/!writable());
    return kTick;
  });
}

void PostgresMonitor::WriteFailed(const absl::Status& error) {
  health_.Report(error);
  hurry_ = true;
}

void PostgresMonitor::Check(bool probe) {
  const absl::Time sent = absl::Now();
  // Not in the words by which tictactoe.sign knows the first release.
  const absl::StatusOr<PostgresRows> rows =
      db_.Run("SELECT (1e6 * extract(epoch FROM clock_timestamp()))::bigint");
  const absl::Duration round_trip = absl::Now() - sent;
  answers_ = rows.ok();
  // A slow answer says little about when the clock was read.
  if (rows.ok() && round_trip < absl::Milliseconds(200)) {
    clock_offset_ = rows->Int(0, 0) - absl::ToUnixMicros(sent + round_trip / 2);
  }
  if (!rows.ok() || probe) health_.Report(rows.ok() ? probe_() : rows.status());
  checked_ = absl::Now();
}

}  // namespace tictactoe
