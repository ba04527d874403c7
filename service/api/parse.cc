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
constexpr size_t kMaxNoteBytes = 1024;
constexpr int64_t kMaxSeconds = int64_t{10} * 366 * 24 * 60 * 60;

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
  if (duration.seconds() < 0 || duration.seconds() > kMaxSeconds ||
      duration.nanos() < 0 || duration.nanos() > 999'999'999) {
    return InvalidField(field, "must be between 0 and ten years");
  }
  // Up to whole microseconds, as it is stored.
  return absl::Seconds(duration.seconds()) +
         absl::Microseconds((duration.nanos() + 999) / 1000);
}

absl::StatusOr<int> ParsePageSize(int given) {
  constexpr int kDefault = 50;
  constexpr int kMost = 200;
  RETURN_IF_ERROR(CheckNotNegative("page_size", given));
  return given == 0 ? kDefault : std::min(given, kMost);
}

absl::StatusOr<absl::Duration> ParseHeartbeat(
    const google::protobuf::Duration& given) {
  ASSIGN_OR_RETURN(const absl::Duration heartbeat,
                   ParseDuration("heartbeat", given));
  if (heartbeat == absl::ZeroDuration()) return absl::InfiniteDuration();
  if (heartbeat >= absl::Seconds(1)) return heartbeat;
  return InvalidField("heartbeat", "must be at least 1 s");
}

absl::StatusOr<Action> ParseAction(const v1::MoveRequest& request) {
  if (request.has_col()) return MoveAt(request);
  return InvalidField("col", "is required, also when it is 0");
}

absl::StatusOr<Action> ParseAction(const v1::UndoRequest& request) {
  if (!request.has_to_move_count()) return action::Undo{};
  RETURN_IF_ERROR(CheckNotNegative("to_move_count", request.to_move_count()));
  return action::Undo{request.to_move_count()};
}

absl::StatusOr<Action> ParseAction(const v1::AnswerOfferRequest& request) {
  if (request.offer_version() <= 0) {
    return InvalidField("offer_version", "must be the version of the offer");
  }
  return action::Answer{request.offer_version(), request.accept()};
}

absl::StatusOr<Action> ParseAction(const v1::JoinGameRequest& /*request*/) {
  return action::Join{};
}

absl::StatusOr<Action> ParseAction(const v1::LeaveGameRequest& /*request*/) {
  return action::Leave{};
}

absl::StatusOr<Action> ParseAction(const v1::EndGameRequest& request) {
  if (request.note().size() > kMaxNoteBytes) {
    return InvalidField(
        "note", absl::StrCat("must be at most ", kMaxNoteBytes, " bytes"));
  }
  if (request.draw()) return action::End{Ruling::kDraw, "", request.note()};
  if (request.abort()) return action::End{Ruling::kAbort, "", request.note()};
  if (!request.has_winner_id())
    return InvalidField("winner_id", "or draw or abort is required");
  RETURN_IF_ERROR(CheckPlayerId("winner_id", request.winner_id()));
  return action::End{Ruling::kWin, request.winner_id(), request.note()};
}

absl::StatusOr<Action> ParseAction(const v1::ResignRequest& /*request*/) {
  return action::Resign{};
}

absl::StatusOr<Action> ParseAction(const v1::OfferDrawRequest& /*request*/) {
  return action::OfferDraw{};
}

}  // namespace tictactoe
