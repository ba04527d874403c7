#include "service/server/key_file.h"

#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/strings/ascii.h"
#include "base/status_macros.h"
#include "base/text_file.h"

namespace tictactoe {
namespace {

// `command > keys` leaves the file empty while the command runs. If it has no
// keys for longer than this, then the last one was taken out.
constexpr absl::Duration kLongestRewrite = absl::Seconds(10);

absl::StatusOr<ApiKeys> Parse(std::string_view bytes, bool may_be_empty) {
  ASSIGN_OR_RETURN(const std::vector<std::string> lines, DecodeLines(bytes));
  ASSIGN_OR_RETURN(ApiKeys keys, ApiKeys::Parse(lines));
  if (keys.all().empty()) {
    if (!may_be_empty) return absl::InvalidArgumentError("it holds no keys");
    LOG(WARNING) << "no API key is left, so only tokens are accepted";
  }
  for (const ApiKeys::Key& key : keys.all()) {
    LOG_IF(WARNING, key.guessable)
        << "an API key of " << key.name << " has fewer than "
        << ApiKeys::kShortestSafe
        << " characters, and could be guessed; make one with `openssl rand "
           "-hex 32`";
  }
  return keys;
}

// A write that stalls may leave the first few letters of a key, which anyone
// could guess, or a key without its `read-only`.
bool IsCutInMidLine(std::string_view whole, std::string_view part) {
  if (part.empty() || whole.size() <= part.size() || !whole.starts_with(part))
    return false;
  const std::string_view rest = whole.substr(part.size());
  return (absl::ascii_isgraph(part.back()) && absl::ascii_isgraph(rest[0])) ||
         absl::StripLeadingAsciiWhitespace(rest).starts_with("read-only");
}

absl::StatusOr<ApiKeys> KeysAfter(const FileWatcher::Change& change) {
  if (IsCutInMidLine(change.in_use[0], change.fresh[0]))
    return absl::InvalidArgumentError("it is only half written");
  return Parse(change.fresh[0], /*may_be_empty=*/change.age > kLongestRewrite);
}

}  // namespace

absl::StatusOr<KeyFile> KeyFile::Read(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path));
  absl::StatusOr<ApiKeys> keys = Parse(bytes, /*may_be_empty=*/false);
  if (!keys.ok()) return InFile(path, keys.status());
  return KeyFile{path, bytes, *std::move(keys)};
}

std::unique_ptr<FileWatcher> KeyFile::Watch(
    const std::function<void(ApiKeys)>& use) const {
  use(keys);
  return std::make_unique<FileWatcher>(
      "API keys", std::vector{path}, std::vector{bytes},
      [use, name = path](const FileWatcher::Change& change) {
        absl::StatusOr<ApiKeys> fresh = KeysAfter(change);
        if (!fresh.ok()) return InFile(name, fresh.status());
        use(*std::move(fresh));
        return absl::OkStatus();
      });
}

}  // namespace tictactoe
