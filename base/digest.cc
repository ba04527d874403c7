#include "base/digest.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <array>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"

namespace tictactoe {

std::string Sha256(std::string_view data) {
  // Fetched once: looking the algorithm up costs more than a short digest.
  static const EVP_MD* const kSha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::array<unsigned char, kDigestBytes> digest;
  CHECK(EVP_Digest(data.data(), data.size(), digest.data(), nullptr, kSha256,
                   nullptr));
  return {digest.begin(), digest.end()};
}

std::string Fingerprint(std::string_view text) {
  return absl::WebSafeBase64Escape(Sha256(text).substr(0, 16));
}

std::string HmacSha256(std::string_view key, std::string_view data) {
  std::array<unsigned char, kDigestBytes> digest;
  CHECK(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
             reinterpret_cast<const unsigned char*>(data.data()), data.size(),
             digest.data(), nullptr));
  return {digest.begin(), digest.end()};
}

bool SecretsEqual(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace tictactoe
