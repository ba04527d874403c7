#include "service/api/auth/seal.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"
#include "base/digest.h"

namespace tictactoe {
namespace {

constexpr int kTagBytes = 16;

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// AES-SIV in place, on a tag that is followed by the text.
bool Cipher(bool seals, std::string& bytes, std::string_view purpose,
            std::string_view secret) {
  static const EVP_CIPHER* const kSiv =
      EVP_CIPHER_fetch(nullptr, "AES-128-SIV", nullptr);
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* const context = owner.get();
  auto* const tag = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned char* const text = tag + kTagBytes;
  int size = 0;
  return EVP_CipherInit_ex2(context, kSiv, Bytes(HmacSha256(secret, "seal")),
                            nullptr, seals ? 1 : 0, nullptr) == 1 &&
         (seals || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG,
                                       kTagBytes, tag) == 1) &&
         EVP_CipherUpdate(context, nullptr, &size, Bytes(purpose),
                          static_cast<int>(purpose.size())) == 1 &&
         EVP_CipherUpdate(context, text, &size, text,
                          static_cast<int>(bytes.size()) - kTagBytes) == 1 &&
         EVP_CipherFinal_ex(context, text + size, &size) == 1 &&
         (!seals || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG,
                                        kTagBytes, tag) == 1);
}

}  // namespace

std::string Seal(std::string_view text, std::string_view purpose,
                 std::string_view secret) {
  std::string bytes = std::string(kTagBytes, '\0').append(text);
  CHECK(Cipher(/*seals=*/true, bytes, purpose, secret));
  return absl::WebSafeBase64Escape(bytes);
}

std::optional<std::string> Unseal(std::string_view sealed,
                                  std::string_view purpose,
                                  std::string_view secret) {
  std::string bytes;
  if (absl::WebSafeBase64Unescape(sealed, &bytes) && bytes.size() > kTagBytes &&
      Cipher(/*seals=*/false, bytes, purpose, secret)) {
    return bytes.substr(kTagBytes);
  }
  // TLS would take an error that is left on this thread for its own.
  ERR_clear_error();
  return std::nullopt;
}

}  // namespace tictactoe
