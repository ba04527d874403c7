#include "service/api/auth/api_keys.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/digest.h"
#include "base/text_file.h"

namespace tictactoe {

absl::StatusOr<ApiKeys> ApiKeys::Parse(std::span<const std::string> lines) {
  ApiKeys keys;
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    std::vector<std::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    // A comment starts only at a word's start, so a key may contain '#'.
    words.erase(
        std::ranges::find(words, '#', [](auto word) { return word[0]; }),
        words.end());
    if (words.empty()) continue;
    const bool read_only = words.size() == 3 && words[2] == "read-only";
    // Otherwise a line that lacks its name or key would make that word a key.
    if ((words.size() != 2 && !read_only) || words[1] == "read-only") {
      return ErrorAt(number,
                     "expected a name, a key and optionally read-only, with "
                     "spaces between");
    }
    if (!std::ranges::all_of(words[1], absl::ascii_isgraph)) {
      return ErrorAt(number,
                     "a key must be printable ASCII, to travel in a header");
    }
    if (keys.Find(words[1]) != nullptr)
      return ErrorAt(number, "the key is on an earlier line too");
    keys.keys_.push_back({std::string(words[0]), Sha256(words[1]),
                          words[1].size() < kShortestSafe, read_only});
  }
  return keys;
}

const ApiKeys::Key* ApiKeys::Find(std::string_view key) const {
  const std::string digest = Sha256(key);
  const Key* found = nullptr;
  for (const Key& one : keys_) {
    if (SecretsEqual(one.digest, digest)) found = &one;
  }
  return found;
}

void ApiKeys::Replace(const ApiKeys& old) {
  for (const Key& key : old.keys_) {
    const auto kept = std::ranges::find(keys_, key.digest, &Key::digest);
    if (kept != keys_.end()) {
      kept->withdrawn = key.withdrawn;
    } else {
      *key.withdrawn = true;
    }
  }
}

}  // namespace tictactoe
