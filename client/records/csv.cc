#include "client/records/csv.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tictactoe::cli {
namespace {

// Whether a quoted field is open after `text`, under any separator. A quote
// within a field, as in 5" board, opens nothing.
bool QuotedAfter(std::string_view text, bool quoted) {
  bool may_open = true;
  for (const char c : text) {
    if (c == '"' && (quoted || may_open)) {
      quoted = !quoted;
      may_open = true;  // A doubled quote closes, and opens again.
    } else if (c != ' ') {
      may_open = absl::StrContains(kSeparators, c);
    }
  }
  return quoted;
}

}  // namespace

Line ConsumeRow(Lines& lines) {
  size_t count = 0;
  bool quoted = false;
  do {
    quoted = QuotedAfter(lines[count++].text, quoted);
  } while (quoted && count < lines.size());
  if (quoted || lines[0].text.starts_with('#')) count = 1;
  Line row = lines[0];
  for (const Line& line : lines.subspan(1, count - 1))
    absl::StrAppend(&row.text, "\n", line.text);
  lines = lines.subspan(count);
  return row;
}

std::vector<std::string> SplitFields(std::string_view row, char separator) {
  const bool by_blanks = separator == ' ';
  if (by_blanks) row = absl::StripAsciiWhitespace(row);
  std::vector<std::string> fields(1);
  bool quoted = false;
  bool begun = false;  // The field has more than spaces.
  for (size_t i = 0; i < row.size(); ++i) {
    const char c = row[i];
    if (quoted && row.substr(i).starts_with("\"\"")) {
      fields.back() += row[i++];
    } else if (c == '"' && (quoted || !begun)) {
      quoted = !quoted;
      begun = true;
    } else if (!quoted && (c == separator || (by_blanks && c == '\t'))) {
      if (begun || !by_blanks) fields.emplace_back();
      begun = false;
    } else {
      fields.back() += c;
      begun |= c != ' ';
    }
  }
  for (std::string& field : fields) absl::StripAsciiWhitespace(&field);
  return fields;
}

}  // namespace tictactoe::cli
