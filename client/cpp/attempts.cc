#include "client/cpp/attempts.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/refusal.h"

namespace tictactoe::client {
namespace {

// Whether there was no connection to send the call on. gRPC says that only in
// words.
bool WasNotSent(const absl::Status& status) {
  return ReasonOf(status) == v1::REASON_UNSPECIFIED &&
         status.message().starts_with("connections to all backends failing");
}

bool WasJudged(const absl::Status& status) {
  const v1::Reason reason = ReasonOf(status);
  if (reason == v1::REASON_LIMIT_REACHED) {
    const std::optional<std::string> limit = FactOf(status, "limit");
    return limit == "max_games" || limit == "max_events_per_game";
  }
  return reason != v1::REASON_UNSPECIFIED &&
         reason != v1::REASON_BAD_CREDENTIALS && reason != v1::REASON_READ_ONLY;
}

}  // namespace

absl::BitGen& Random() {
  thread_local absl::BitGen random;
  return random;
}

bool IsOutage(const absl::Status& status) {
  return (absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status)) &&
         !FactOf(status, "damaged");
}

bool IsBusy(const absl::Status& status) {
  if (!absl::IsResourceExhausted(status)) return false;
  const std::optional<std::string> limit = FactOf(status, "limit");
  return limit == "max_calls" || limit == "max_queued_writes";
}

absl::Status Outcome(const absl::Status& last, const absl::Status& doubt) {
  if (last.ok() || doubt.ok() || WasJudged(last) || IsOutage(last)) return last;
  absl::Status outcome(
      doubt.code(), absl::StrCat(doubt.message(), "; then ", last.message()));
  doubt.ForEachPayload([&](std::string_view url, const absl::Cord& payload) {
    outcome.SetPayload(url, payload);
  });
  return outcome;
}

void Attempts::Note(const absl::Status& failure) {
  if (writes && IsOutage(failure) && !WasNotSent(failure)) doubt = failure;
}

bool Attempts::Pause() {
  const absl::Duration pause =
      longest_pause * absl::Uniform(Random(), 0.5, 1.0);
  longest_pause = std::min(2 * longest_pause, absl::Milliseconds(500));
  if (!repeats || absl::Now() + pause + absl::Milliseconds(50) >= end)
    return false;
  absl::SleepFor(pause);
  return true;
}

}  // namespace tictactoe::client
