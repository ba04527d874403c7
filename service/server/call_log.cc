#include "service/server/call_log.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/logging.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// Of W3C Trace Context's "00-<trace id>-<parent id>-<flags>"; empty if that is
// malformed.
std::string_view TraceIdOf(std::string_view traceparent) {
  const std::vector<std::string_view> parts =
      absl::StrSplit(traceparent, absl::MaxSplits('-', 4));
  const auto is_hex = [&](int part, size_t digits) {
    return parts[part].size() == digits &&
           parts[part].find_first_not_of("0123456789abcdef") ==
               std::string_view::npos;
  };
  const bool valid = parts.size() >= 4 && is_hex(0, 2) && is_hex(1, 32) &&
                     is_hex(2, 16) && is_hex(3, 2) &&
                     parts[1].find_first_not_of('0') != std::string_view::npos;
  return valid ? parts[1] : "";
}

}  // namespace

void LogCall(const EndedCall& call) {
  LogWithFields(absl::LogSeverity::kInfo,
                absl::StrCat(call.method.name(), " took ",
                             absl::FormatDuration(call.took), ": ",
                             call.status.ok() ? "OK" : call.status.message()),
                {{"method", call.method.name()},
                 {"reason", OutcomeOf(call.status)},
                 {"seconds", absl::ToDoubleSeconds(call.took)},
                 {"game_id", call.game_id},
                 {"match_id", call.match_id},
                 {"player_id", call.player_id},
                 {"request_id", call.request_id},
                 {"key", call.key_name},
                 {"holder", call.holder},
                 {"trace_id", TraceIdOf(call.traceparent)}});
}

std::string OutcomeOf(const absl::Status& status) {
  if (status.ok()) return "OK";
  return absl::IsCancelled(status) ? "CANCELLED" : ReasonOf(status);
}

}  // namespace tictactoe
