#ifndef BASE_DIGEST_H_
#define BASE_DIGEST_H_

#include <string>
#include <string_view>

// OpenSSL's primitives, on strings of bytes.
namespace tictactoe {

inline constexpr size_t kDigestBytes = 32;

std::string Sha256(std::string_view data);

// 22 characters that stand for the text without showing it. They are stored.
std::string Fingerprint(std::string_view text);

std::string HmacSha256(std::string_view key, std::string_view data);

// Compares in constant time.
bool SecretsEqual(std::string_view a, std::string_view b);

}  // namespace tictactoe

#endif  // BASE_DIGEST_H_
