#include "service/api/auth/api_keys.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/text_file.h"
#include "service/api/auth/digest.h"

namespace tictactoe {

absl::StatusOr<ApiKeys> ApiKeys::Parse(std::span<const std::string> lines) {
  ApiKeys keys;
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    std::vector<std::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    // Only at the start of a word, so that a key may contain the sign.
    words.erase(
        std::ranges::find(words, '#', [](auto word) { return word[0]; }),
        words.end());
    if (words.empty()) continue;
    if (words.size() != 2)
      return ErrorAt(number, "expected a name and a key, with a space between");
    if (!std::ranges::all_of(words[1], absl::ascii_isgraph)) {
      return ErrorAt(number,
                     "a key must be printable ASCII, to travel in a header");
    }
    if (keys.NameOf(words[1]))
      return ErrorAt(number, "the key is on an earlier line too");
    keys.entries_.push_back({std::string(words[0]), Sha256(words[1])});
  }
  if (keys.size() == 0) return absl::InvalidArgumentError("it holds no keys");
  return keys;
}

std::optional<std::string> ApiKeys::NameOf(std::string_view key) const {
  const std::string digest = Sha256(key);
  const Entry* found = nullptr;
  for (const Entry& entry : entries_) {
    if (SecretsEqual(entry.digest, digest)) found = &entry;
  }
  if (found == nullptr) return std::nullopt;
  return found->name;
}

}  // namespace tictactoe
