#include "service/api/auth/seat_token.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "service/api/auth/digest.h"

namespace tictactoe {
namespace {

// Then, in URL-safe base64: the signature, 'g' or 'm', the uid, the id, a space
// and the player's id. Tokens outlive releases, so this is a stored format.
constexpr std::string_view kPrefix = "seat1.";

}  // namespace

std::string SignSeatToken(const SeatClaim& claim, std::string_view secret) {
  const std::string body =
      absl::StrCat(claim.for_match ? "m" : "g", BytesOf(claim.uid), claim.id,
                   " ", claim.player_id);
  return absl::StrCat(
      kPrefix, absl::WebSafeBase64Escape(HmacSha256(secret, body) + body));
}

std::optional<SeatClaim> ReadSeatToken(std::string_view token,
                                       std::string_view secret) {
  std::string_view encoded = token;
  std::string bytes;
  if (!absl::ConsumePrefix(&encoded, kPrefix) ||
      !absl::WebSafeBase64Unescape(encoded, &bytes) ||
      bytes.size() < kDigestBytes + 1 + sizeof(Uid)) {
    return std::nullopt;
  }
  const std::string_view body = std::string_view(bytes).substr(kDigestBytes);
  const std::string_view names = body.substr(1 + sizeof(Uid));
  const size_t space = names.find(' ');
  SeatClaim claim = {body[0] == 'm', UidOf(body.substr(1)),
                     std::string(names.substr(0, space)),
                     std::string(names.substr(space + 1))};
  // Comparing whole tokens leaves a claim only one spelling.
  if (!SecretsEqual(SignSeatToken(claim, secret), token)) return std::nullopt;
  return claim;
}

}  // namespace tictactoe
