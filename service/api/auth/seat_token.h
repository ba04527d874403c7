#ifndef SERVICE_API_AUTH_SEAT_TOKEN_H_
#define SERVICE_API_AUTH_SEAT_TOKEN_H_

#include <optional>
#include <string>
#include <string_view>

#include "service/referee/tokens.h"

namespace tictactoe {

// A token carries its grant, signed with the store's secret, so nothing is kept
// for it and every server can check it.
std::string SignSeatToken(const Grant& grant, std::string_view secret);

// Unset unless the token was signed with `secret`.
std::optional<Grant> ReadSeatToken(std::string_view token,
                                   std::string_view secret);

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_SEAT_TOKEN_H_
