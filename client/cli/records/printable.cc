#include "client/cli/records/printable.h"

#include <cstdint>

#include "absl/strings/str_format.h"
#include "base/utf8.h"

namespace tictactoe::cli {
namespace {

// Control characters, line separators, and the marks that reorder text.
bool DrivesTerminal(int code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c ||
         code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  ForEachCharacter(text, [&](int code, std::string_view bytes) {
    if (code < 0) {
      for (const uint8_t byte : bytes)
        absl::StrAppendFormat(&printable, "\\x%02x", byte);
    } else if (DrivesTerminal(code)) {
      absl::StrAppendFormat(&printable, "\\u%04x", code);
    } else {
      printable += bytes;
    }
  });
  return printable;
}

}  // namespace tictactoe::cli
