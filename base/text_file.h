#ifndef BASE_TEXT_FILE_H_
#define BASE_TEXT_FILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Files that people save, whatever they saved them with.
namespace tictactoe {

// UTF-8 lines from text with any line ending. It is UTF-8 unless a byte order
// mark names another encoding.
absl::StatusOr<std::vector<std::string>> DecodeLines(std::string_view bytes);

// UTF-8 from bytes in the named encoding, such as "Shift_JIS". Bytes that it
// does not have become U+FFFD. Fails if the name is not known.
absl::StatusOr<std::string> Decode(std::string_view bytes,
                                   const std::string& encoding);

// A file as it is, or as DecodeLines gives it. It may have up to 4 MiB, unless
// the caller allows more. An error names it.
absl::StatusOr<std::string> ReadBytes(const std::string& path,
                                      size_t max_mib = 4);
absl::StatusOr<std::vector<std::string>> ReadLines(const std::string& path);

// "line <line>: <why>", as INVALID_ARGUMENT.
absl::Status ErrorAt(int line, std::string_view why);

// "<path>: <message>", with the error's code.
absl::Status InFile(std::string_view path, const absl::Status& error);

}  // namespace tictactoe

#endif  // BASE_TEXT_FILE_H_
