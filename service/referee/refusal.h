#ifndef SERVICE_REFEREE_REFUSAL_H_
#define SERVICE_REFEREE_REFUSAL_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

// A refusal is an absl::Status whose message starts with its reason, as in
// "NOT_YOUR_TURN: it is O's turn", and whose payloads are the reason and the
// facts for its ErrorInfo. refusal.proto says what each reason means.
namespace tictactoe {

struct Reason {
  std::string_view name;
  absl::StatusCode code;
};

namespace reason {
using enum absl::StatusCode;
inline constexpr Reason kInvalidField = {"INVALID_FIELD", kInvalidArgument};
inline constexpr Reason kOutOfBounds = {"OUT_OF_BOUNDS", kInvalidArgument};
inline constexpr Reason kRequestIdReused = {"REQUEST_ID_REUSED",
                                            kInvalidArgument};
inline constexpr Reason kGameNotFound = {"GAME_NOT_FOUND", kNotFound};
inline constexpr Reason kMatchNotFound = {"MATCH_NOT_FOUND", kNotFound};
inline constexpr Reason kGameExists = {"GAME_EXISTS", kAlreadyExists};
inline constexpr Reason kMatchExists = {"MATCH_EXISTS", kAlreadyExists};
inline constexpr Reason kAlreadySeated = {"ALREADY_SEATED", kAlreadyExists};
inline constexpr Reason kBadCredentials = {"BAD_CREDENTIALS", kUnauthenticated};
inline constexpr Reason kNotAPlayer = {"NOT_A_PLAYER", kPermissionDenied};
inline constexpr Reason kWrongSeat = {"WRONG_SEAT", kPermissionDenied};
inline constexpr Reason kReadOnly = {"READ_ONLY", kPermissionDenied};
inline constexpr Reason kGameOver = {"GAME_OVER", kFailedPrecondition};
inline constexpr Reason kGameNotStarted = {"GAME_NOT_STARTED",
                                           kFailedPrecondition};
inline constexpr Reason kGameStarted = {"GAME_STARTED", kFailedPrecondition};
inline constexpr Reason kGameFull = {"GAME_FULL", kFailedPrecondition};
inline constexpr Reason kNotYourTurn = {"NOT_YOUR_TURN", kFailedPrecondition};
inline constexpr Reason kCellOccupied = {"CELL_OCCUPIED", kFailedPrecondition};
inline constexpr Reason kColumnFull = {"COLUMN_FULL", kFailedPrecondition};
inline constexpr Reason kCellUnsupported = {"CELL_UNSUPPORTED",
                                            kFailedPrecondition};
inline constexpr Reason kForbiddenMove = {"FORBIDDEN_MOVE",
                                          kFailedPrecondition};
inline constexpr Reason kWrongBoard = {"WRONG_BOARD", kFailedPrecondition};
inline constexpr Reason kNothingToUndo = {"NOTHING_TO_UNDO",
                                          kFailedPrecondition};
inline constexpr Reason kNotYourMove = {"NOT_YOUR_MOVE", kFailedPrecondition};
inline constexpr Reason kUndoNotAllowed = {"UNDO_NOT_ALLOWED",
                                           kFailedPrecondition};
inline constexpr Reason kOfferNotAllowed = {"OFFER_NOT_ALLOWED",
                                            kFailedPrecondition};
inline constexpr Reason kNoSuchOffer = {"NO_SUCH_OFFER", kFailedPrecondition};
inline constexpr Reason kVersionMismatch = {"VERSION_MISMATCH", kAborted};
inline constexpr Reason kVersionNotReached = {"VERSION_NOT_REACHED",
                                              kOutOfRange};
inline constexpr Reason kCursorExpired = {"CURSOR_EXPIRED", kOutOfRange};
inline constexpr Reason kLimitReached = {"LIMIT_REACHED", kResourceExhausted};
inline constexpr Reason kStoreUnavailable = {"STORE_UNAVAILABLE", kUnavailable};
inline constexpr Reason kShuttingDown = {"SHUTTING_DOWN", kUnavailable};
}  // namespace reason

absl::Status MakeRefusal(Reason reason, std::string_view explanation);

// The pieces are joined as by StrCat. None may be unbounded input: the text
// counts toward gRPC's limit on metadata.
template <typename... Pieces>
absl::Status Refuse(Reason reason, const Pieces&... explanation) {
  return MakeRefusal(reason, absl::StrCat(explanation...));
}

// "INVALID_FIELD: <field> <rule>".
absl::Status InvalidField(std::string_view field, std::string_view rule);

// "LIMIT_REACHED: <limit> <what> (--<flag>)".
absl::Status LimitReached(int64_t limit, std::string_view what,
                          std::string_view flag);

// Adds a fact to a refusal, unless the value is empty.
absl::Status WithFact(absl::Status refusal, std::string_view name,
                      std::string_view value);

// Adds the game's version to the facts of a refusal.
absl::Status WithVersion(absl::Status refusal, int64_t version);

// Adds ", at <place>" to the message of a refusal.
absl::Status At(const absl::Status& refusal, std::string_view place);

// The refusal for an error of the store.
absl::Status StoreFailure(const absl::Status& error);

inline absl::Status GameNotFound(std::string_view game_id) {
  return Refuse(reason::kGameNotFound, "there is no game ", game_id);
}

inline absl::Status MatchNotFound(std::string_view match_id) {
  return Refuse(reason::kMatchNotFound, "there is no match ", match_id);
}

// For a late copy of a request. `reason` is kGameNotFound or kMatchNotFound.
inline absl::Status AlreadyDeleted(Reason reason) {
  return WithFact(
      Refuse(reason, "what this request_id created or joined has been deleted"),
      "deleted", "true");
}

inline absl::Status CursorIsAhead() {
  return InvalidField(
      "cursor",
      "is ahead of this store, as after a restore from an older "
      "backup or a failover that lost commits");
}

inline absl::Status ShuttingDown() {
  return Refuse(reason::kShuttingDown, "the server is stopping; try again");
}

// No refusal: there is nobody left to tell.
inline absl::Status CallerGone() {
  return absl::CancelledError("the caller has gone");
}

// Empty for a status that is no refusal.
std::string ReasonOf(const absl::Status& refusal);
std::vector<std::pair<std::string, std::string>> FactsOf(
    const absl::Status& refusal);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_REFUSAL_H_
