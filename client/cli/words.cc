#include "client/cli/words.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tictactoe::cli {
namespace {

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

// How loosely a run of separators binds its neighbours.
int Looseness(std::string_view separators) {
  if (separators.find_first_of("()[]{}\"'") != std::string_view::npos) return 5;
  if (separators.find_first_of(";|") != std::string_view::npos) return 4;
  if (absl::StrContains(separators, '\t')) return 3;
  if (!absl::StrContains(separators, ',')) return 2;
  return separators.size() > 1 ? 1 : 0;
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
        "it is not text in UTF-8 or UTF-16; save it as text or CSV");
  }
  return absl::StrSplit(
      absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"),
                          {{"\r\n", "\n"}, {"\r", "\n"}}),
      '\n');
}

WordGroups SplitWords(std::string_view line) {
  constexpr std::string_view kSeparators = " \t,;|()[]{}\"'\x1a";
  const std::string text =
      absl::StrReplaceAll(line.substr(0, line.find('#')), {{"\u00a0", " "},
                                                           {"\ufeff", ""},
                                                           {"\u200b", ""},
                                                           {"\u201c", "\""},
                                                           {"\u201d", "\""}});
  const size_t first_bracket = text.find('(');
  std::vector<std::string> words;
  std::vector<int> gaps;  // Before each word but the first.
  for (size_t end = 0, start = 0;
       (start = text.find_first_not_of(kSeparators, end)) !=
       std::string::npos;) {
    if (!words.empty())
      gaps.push_back(Looseness(text.substr(end, start - end)));
    end = std::min(text.find_first_of(kSeparators, start), text.size());
    words.push_back(text.substr(start, end - start));
    // "1)" is a move's number, like "1.", when no bracket was opened.
    if (text[end] == ')' && start < first_bracket) {
      words.back() += '.';
    }
  }
  if (words.empty()) return {};
  const int tightest = gaps.empty() ? 0 : std::ranges::min(gaps);
  WordGroups groups = {{words[0]}};
  for (size_t i = 1; i < words.size(); ++i) {
    if (gaps[i - 1] > tightest) groups.emplace_back();
    groups.back().push_back(words[i]);
  }
  return groups;
}

}  // namespace tictactoe::cli
