#include "service/api/parse.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/utf8.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr size_t kMaxIdBytes = 128;

bool IsNewId(std::string_view id) {
  return !id.empty() && id.size() <= kMaxIdBytes &&
         std::ranges::all_of(id, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
         });
}

}  // namespace

absl::Status CheckNewId(std::string_view field, std::string_view id) {
  if (IsNewId(id)) return absl::OkStatus();
  return InvalidField(field, "must be 1 to 128 characters from A-Za-z0-9._-");
}

absl::Status CheckGameId(std::string_view id) {
  const size_t colon = id.find(':');
  if (colon != std::string_view::npos) {
    const std::string_view round = id.substr(colon + 1);
    const bool is_number = !round.empty() && round.size() <= 4 &&
                           std::ranges::all_of(round, absl::ascii_isdigit);
    if (is_number) id = id.substr(0, colon);
  }
  return CheckNewId("game_id", id);
}

absl::Status CheckText(std::string_view field, std::string_view text) {
  if (text.size() <= kMaxIdBytes && !HasControlCharacter(text))
    return absl::OkStatus();
  return InvalidField(field,
                      "must be at most 128 bytes, without control characters");
}

absl::Status CheckPlayerId(std::string_view field, std::string_view id) {
  return id.empty() ? InvalidField(field, "is required") : CheckText(field, id);
}

absl::Status CheckNote(std::string_view note) {
  return note.size() <= 1024
             ? absl::OkStatus()
             : InvalidField("note", "must be at most 1024 bytes");
}

absl::Status CheckNotNegative(std::string_view field, int64_t number) {
  return number >= 0 ? absl::OkStatus()
                     : InvalidField(field, "must be 0 or more");
}

std::optional<Uid> ParseUid(std::string_view text) {
  if (text.empty()) return std::nullopt;
  std::string bytes;
  const bool sound =
      absl::HexStringToBytes(text, &bytes) && bytes.size() == sizeof(Uid);
  return sound ? UidOf(bytes) : Uid();
}

absl::StatusOr<absl::Duration> ParseDuration(
    std::string_view field, const google::protobuf::Duration& duration) {
  if (duration.seconds() < 0 || absl::Seconds(duration.seconds()) > kTenYears ||
      duration.nanos() < 0 || duration.nanos() > 999'999'999) {
    return InvalidField(field, "must be between 0 and ten years");
  }
  // Round up to whole microseconds, which is what the store keeps.
  return absl::Seconds(duration.seconds()) +
         absl::Microseconds((duration.nanos() + 999) / 1000);
}

absl::StatusOr<int> ParsePageSize(int given, int usual, int most) {
  RETURN_IF_ERROR(CheckNotNegative("page_size", given));
  return given == 0 ? usual : std::min(given, most);
}

absl::StatusOr<absl::Duration> ParseWait(
    const google::protobuf::Duration& given) {
  absl::StatusOr<absl::Duration> wait = ParseDuration("wait", given);
  if (wait.ok() && *wait <= absl::Seconds(60)) return wait;
  return InvalidField("wait", "must be between 0 and 60 s");
}

absl::StatusOr<absl::Duration> ParseHeartbeat(
    const google::protobuf::Duration& given) {
  ASSIGN_OR_RETURN(const absl::Duration heartbeat,
                   ParseDuration("heartbeat", given));
  if (heartbeat == absl::ZeroDuration()) return absl::InfiniteDuration();
  if (heartbeat >= absl::Seconds(1)) return heartbeat;
  return InvalidField("heartbeat", "must be at least 1 s");
}

}  // namespace tictactoe
