#include "base/text_file.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <cerrno>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace tictactoe {

absl::StatusOr<std::vector<std::string>> DecodeLines(std::string_view bytes) {
  UErrorCode error = U_ZERO_ERROR;
  const char* const marked = ucnv_detectUnicodeSignature(
      bytes.data(), static_cast<int>(bytes.size()), nullptr, &error);
  std::string text(bytes);
  if (marked != nullptr) {
    ASSIGN_OR_RETURN(text, Decode(bytes, marked));
  }
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(
        "it is not text, or it is UTF-16 without a byte order mark; save it "
        "as UTF-8");
  }
  return absl::StrSplit(
      absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"),
                          {{"\r\n", "\n"}, {"\r", "\n"}}),
      '\n');
}

absl::StatusOr<std::string> Decode(std::string_view bytes,
                                   const std::string& encoding) {
  const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()),
                                encoding.c_str());
  if (text.isBogus() == 0) return text.toUTF8String<std::string>();
  return absl::InvalidArgumentError(absl::StrCat(
      "the encoding \"", encoding.substr(0, 40), "\" is not known"));
}

absl::StatusOr<std::string> ReadBytes(const std::string& path, size_t max_mib) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::string block(1 << 16, '\0');
       file && bytes.size() <= max_mib << 20;) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, file.gcount());
  }
  if (!file.is_open() || file.bad())
    return absl::ErrnoToStatus(errno, "cannot read " + path);
  if (bytes.size() > max_mib << 20) {
    return InFile(path, absl::InvalidArgumentError(absl::StrCat(
                            "it is larger than ", max_mib, " MiB")));
  }
  return bytes;
}

absl::StatusOr<std::vector<std::string>> ReadLines(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path));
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
