#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/records/formats.h"

namespace tictactoe::cli {
namespace {

constexpr std::pair<std::string_view, std::string_view> kBeginnings[] = {
    {"PK\x03\x04", "a ZIP archive, or a workbook such as .xlsx"},
    {"\xd0\xcf\x11\xe0", "an Office file such as .xls"},
    {"\x1f\x8b", "compressed with gzip"},
    {"\xffRenLib", "a RenLib library"},
    {"%PDF", "a PDF"},
    {"\x89PNG", "an image"},
    {"\xff\xd8\xff", "an image"},
    {"{\\rtf", "RTF"},
    {"<", "XML or HTML"}};

bool IsDiagram(std::string_view text) {
  const std::vector<std::string_view> lines =
      absl::StrSplit(text, '\n', absl::SkipWhitespace());
  return lines.size() > 2 && std::ranges::all_of(lines, [](auto line) {
           return line.find_first_not_of("XOxo.-_+| ") ==
                  std::string_view::npos;
         });
}

}  // namespace

std::string_view ForeignFormat(std::string_view bytes) {
  const std::string_view text = absl::StripLeadingAsciiWhitespace(bytes);
  for (const auto& [beginning, name] : kBeginnings) {
    if (text.starts_with(beginning)) return name;
  }
  if ((text.starts_with('{') || text.starts_with('[')) &&
      absl::StrContains(text, '{') && absl::StrContains(text, "\":")) {
    return "JSON";
  }
  return IsDiagram(text) ? "a diagram without the order of the moves" : "";
}

}  // namespace tictactoe::cli
