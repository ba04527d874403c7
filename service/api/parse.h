#ifndef SERVICE_API_PARSE_H_
#define SERVICE_API_PARSE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "service/referee/command.h"
#include "tictactoe/v1/game_service.pb.h"

// From requests to the domain. This is the door: what passes is valid, and what
// does not is INVALID_FIELD.
namespace tictactoe {

// An id that a game or a match can be created with.
absl::Status CheckNewId(std::string_view field, std::string_view id);
// Such an id, or that of a match's round.
absl::Status CheckGameId(std::string_view id);
// A label, a request id or a player id that may be empty.
absl::Status CheckText(std::string_view field, std::string_view text);
absl::Status CheckPlayerId(std::string_view field, std::string_view id);
absl::Status CheckNote(std::string_view note);
absl::Status CheckNotNegative(std::string_view field, int64_t number);

// Unset if it was left out. Text that is no uid gives one that no game has.
std::optional<Uid> ParseUid(std::string_view text);

absl::StatusOr<absl::Duration> ParseDuration(
    std::string_view field, const google::protobuf::Duration& duration);

absl::StatusOr<int> ParsePageSize(int given, int usual = 50, int most = 200);

absl::StatusOr<absl::Duration> ParseWait(
    const google::protobuf::Duration& given);

// Infinite if it was left out.
absl::StatusOr<absl::Duration> ParseHeartbeat(
    const google::protobuf::Duration& given);

// For a MoveRequest or a Cell that has a column.
template <typename Coordinates>
action::Move MoveAt(const Coordinates& given) {
  return {given.has_row() ? std::optional(given.row()) : std::nullopt,
          given.col()};
}

}  // namespace tictactoe

#endif  // SERVICE_API_PARSE_H_
