#ifndef SERVICE_API_AUTH_SEAL_H_
#define SERVICE_API_AUTH_SEAL_H_

#include <optional>
#include <string>
#include <string_view>

namespace tictactoe {

// For cursors and page tokens. Whoever lacks the store's secret can neither
// read nor forge what is sealed, and the same text always gives the same seal.
// Callers store these, so every later release must open them.
std::string Seal(std::string_view text, std::string_view purpose,
                 std::string_view secret);

// Unset unless it was sealed with that purpose and secret.
std::optional<std::string> Unseal(std::string_view sealed,
                                  std::string_view purpose,
                                  std::string_view secret);

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_SEAL_H_
