#include "service/store/postgres/monitor.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/store/postgres/schema.h"

namespace tictactoe {
namespace {

constexpr absl::Duration kCheckInterval = absl::Milliseconds(250);
// How soon a check follows a failure.
constexpr absl::Duration kTick = absl::Milliseconds(25);

}  // namespace

absl::StatusOr<absl::Time> ReadClock(PostgresConnection& db) {
  ASSIGN_OR_RETURN(const PostgresRows rows,
                   db.Run("SELECT (1e6 * extract(epoch FROM clock_timestamp()))"
                          "::bigint, (SELECT format FROM tictactoe.meta)"));
  if (rows.Int(0, 1) != std::ssize(PostgresMigrations())) {
    return absl::FailedPreconditionError(
        absl::StrCat("the database now has format ", rows.Int(0, 1),
                     ", which is not this release's; stop this server"));
  }
  return absl::FromUnixMicros(rows.Int(0, 0));
}

void PostgresMonitor::Start() {
  Check(/*probe=*/true);
  ticker_.emplace("store-monitor", absl::ZeroDuration(), [this] {
    if (hurry_.exchange(false) || SteadyNow() - checked_ > kCheckInterval)
      Check(/*probe=*/!writable());
    return kTick;
  });
}

void PostgresMonitor::WriteFailed(const absl::Status& error) {
  health_.Report(error);
  hurry_ = true;
}

void PostgresMonitor::Check(bool probe) {
  const absl::StatusOr<absl::Time> now = ReadClock(db_);
  answers_ = now.ok();
  if (now.ok()) clock_.Follow(*now);
  if (!now.ok() || probe) health_.Report(now.ok() ? probe_() : now.status());
  checked_ = SteadyNow();
}

}  // namespace tictactoe
