#include "service/api/auth/seat_token.h"

#include <array>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/digest.h"

namespace tictactoe {
namespace {

// Then, in URL-safe base64: the signature, a letter for the scope, the uid, the
// id, a separator and the player's id. If the grant has numbers, the letter is
// a capital and they follow after tabs. Tokens outlive releases, so this is a
// stored format.
constexpr std::string_view kPrefix = "seat1.";

constexpr std::string_view kLetters = "gmlaGMLA";

// A label may contain spaces.
const char* SeparatorOf(const Grant& grant) {
  return grant.wide() ? "\n" : " ";
}

// The expiry, the revocations, the departures and the serial.
using Numbers = std::array<int64_t, 4>;

}  // namespace

std::string SignSeatToken(const Grant& grant, std::string_view secret) {
  const Numbers numbers = {
      absl::ToUnixMicros(grant.expiry.value_or(absl::UnixEpoch())),
      grant.revocations, grant.departures, grant.serial};
  const bool plain = numbers == Numbers();
  const size_t letter = static_cast<size_t>(grant.scope) + (plain ? 0 : 4);
  std::string body =
      absl::StrCat(kLetters.substr(letter, 1), BytesOf(grant.uid), grant.id,
                   SeparatorOf(grant), grant.player_id);
  if (!plain) absl::StrAppend(&body, "\t", absl::StrJoin(numbers, "\t"));
  return absl::StrCat(
      kPrefix, absl::WebSafeBase64Escape(HmacSha256(secret, body) + body));
}

std::optional<Grant> ReadSeatToken(std::string_view token,
                                   std::string_view secret) {
  std::string_view encoded = token;
  std::string bytes;
  if (!absl::ConsumePrefix(&encoded, kPrefix) ||
      !absl::WebSafeBase64Unescape(encoded, &bytes) ||
      bytes.size() < kDigestBytes + 1 + sizeof(Uid)) {
    return std::nullopt;
  }
  const std::string_view body = std::string_view(bytes).substr(kDigestBytes);
  const std::vector<std::string_view> fields =
      absl::StrSplit(body.substr(1 + sizeof(Uid)), '\t');
  Numbers numbers = {};
  for (size_t i = 0; i < numbers.size() && i + 1 < fields.size(); ++i) {
    if (!absl::SimpleAtoi(fields[i + 1], &numbers[i]) ||
        (i < 3 && numbers[i] < 0))
      return std::nullopt;
  }
  Grant grant = {.scope = static_cast<Scope>(kLetters.find(body[0]) % 4),
                 .uid = UidOf(body.substr(1)),
                 .revocations = numbers[1],
                 .departures = numbers[2],
                 .serial = numbers[3]};
  const std::pair<std::string, std::string> names =
      absl::StrSplit(fields[0], absl::MaxSplits(SeparatorOf(grant), 1));
  grant.id = names.first;
  grant.player_id = names.second;
  if (numbers[0] != 0) grant.expiry = absl::FromUnixMicros(numbers[0]);
  // Comparing whole tokens leaves a grant only one spelling.
  if (!SecretsEqual(SignSeatToken(grant, secret), token)) return std::nullopt;
  return grant;
}

}  // namespace tictactoe
