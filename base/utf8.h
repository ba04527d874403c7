#ifndef BASE_UTF8_H_
#define BASE_UTF8_H_

#include <string_view>

#include "absl/functional/function_ref.h"

namespace tictactoe {

// Gives `visit` each character and its bytes. The code of malformed bytes is
// negative.
void ForEachCharacter(
    std::string_view text,
    absl::FunctionRef<void(int code, std::string_view bytes)> visit);

bool IsUtf8(std::string_view text);
bool HasControlCharacter(std::string_view text);

}  // namespace tictactoe

#endif  // BASE_UTF8_H_
