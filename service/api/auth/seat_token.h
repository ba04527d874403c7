#ifndef SERVICE_API_AUTH_SEAT_TOKEN_H_
#define SERVICE_API_AUTH_SEAT_TOKEN_H_

#include <optional>
#include <string>
#include <string_view>

#include "service/referee/uid.h"

namespace tictactoe {

// What a seat token stands for. The token carries it, signed with the store's
// secret, so nothing is kept for a seat and every server can check it.
struct SeatClaim {
  bool for_match = false;
  Uid uid = {};    // An id can be deleted and used again; this cannot.
  std::string id;  // Of the game or the match.
  std::string player_id;
};

std::string SignSeatToken(const SeatClaim& claim, std::string_view secret);

// Unset unless the token was signed with `secret`.
std::optional<SeatClaim> ReadSeatToken(std::string_view token,
                                       std::string_view secret);

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_SEAT_TOKEN_H_
