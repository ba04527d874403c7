#include "base/text_file.h"

#include <cerrno>
#include <cstdint>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tictactoe {
namespace {

constexpr size_t kMaxFileBytes = 4 << 20;

void AppendUtf8(char32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int more = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xff80 >> more | code >> 6 * more);
  for (int i = more - 1; i >= 0; --i)
    text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<uint8_t>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
           static_cast<uint8_t>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10 == 0x36 &&
        unit(at + 2) >> 10 == 0x37) {  // A surrogate pair.
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    AppendUtf8(code, text);
  }
  return text;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> DecodeLines(std::string_view bytes) {
  std::string text(bytes);
  // Without a BOM, UTF-16 shows by the zero byte of its first character.
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) {
    text = FromUtf16(bytes, /*big_endian=*/true);
  } else if (bytes.starts_with("\xFF\xFE") ||
             (bytes.size() > 1 && bytes[1] == '\0')) {
    text = FromUtf16(bytes, /*big_endian=*/false);
  }
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(
        "it is not text in UTF-8 or UTF-16; save it as text");
  }
  return absl::StrSplit(
      absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"),
                          {{"\r\n", "\n"}, {"\r", "\n"}}),
      '\n');
}

absl::StatusOr<std::vector<std::string>> ReadLines(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(kMaxFileBytes + 1, '\0');
  if (file) file.read(bytes.data(), std::ssize(bytes));
  if (!file.is_open() || file.bad())
    return absl::ErrnoToStatus(errno, "cannot read " + path);
  bytes.resize(file.gcount());
  if (bytes.size() > kMaxFileBytes)
    return InFile(path, absl::InvalidArgumentError("it is larger than 4 MiB"));
  absl::StatusOr<std::vector<std::string>> lines = DecodeLines(bytes);
  return lines.ok() ? lines : InFile(path, lines.status());
}

absl::Status InFile(std::string_view path, const absl::Status& error) {
  return {error.code(), absl::StrCat(path, ": ", error.message())};
}

absl::Status ErrorAt(int line, std::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", why));
}

}  // namespace tictactoe
