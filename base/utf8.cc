#include "base/utf8.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace tictactoe {

void ForEachCharacter(
    std::string_view text,
    absl::FunctionRef<void(int code, std::string_view bytes)> visit) {
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): within ICU's macro.
    U8_NEXT(text, next, text.size(), code);
    visit(code, text.substr(start, next - start));
  }
}

bool IsUtf8(std::string_view text) {
  bool sound = true;
  ForEachCharacter(text, [&](int code, auto) { sound &= code >= 0; });
  return sound;
}

bool HasControlCharacter(std::string_view text) {
  bool found = false;
  ForEachCharacter(text,
                   [&](int code, auto) { found |= u_isISOControl(code) != 0; });
  return found;
}

}  // namespace tictactoe
