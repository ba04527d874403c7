#include "client/cli/records/words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/cli/records/notation.h"

namespace tictactoe::cli {
namespace {

// Splits at any of the `separators`. `quoted` is whether a quoted field is
// open, before and after. A quote within a field, as in 5" board, opens none.
Words Split(std::string_view row, std::string_view separators, bool& quoted) {
  const bool by_blanks = absl::StrContains(separators, ' ');
  if (by_blanks) row = absl::StripAsciiWhitespace(row);
  Words fields(1);
  bool begun = false;  // The field has more than spaces.
  for (size_t i = 0; i < row.size(); ++i) {
    const char c = row[i];
    if (quoted && row.substr(i).starts_with("\"\"")) {
      fields.back() += row[i++];
    } else if (c == '"' && (quoted || !begun)) {
      quoted = !quoted;
      begun = true;
    } else if (!quoted && absl::StrContains(separators, c)) {
      if (begun || !by_blanks) fields.emplace_back();
      begun = false;
    } else {
      fields.back() += c;
      begun |= c != ' ';
    }
  }
  return fields;
}

}  // namespace

Words WordsOf(std::string_view line, Words* gaps) {
  // A spreadsheet's "#N/A" is no comment: it stands where a move was.
  static const RE2 kComment = Pattern("(?s)#([ #a-z].*)?$");
  // "1.b2" and "X:b2" are two words each, and "1)" is "1.".
  static const RE2 kGlued = Pattern("([.:])([A-Za-z])");
  static const RE2 kBracketed = Pattern(R"((^|\s)(\d+)\))");
  static const RE2 kWord =
      Pattern(R"(([\s,;|()[\]{}"'`\x1a]*)([^\s,;|()[\]{}"'`\x1a]+))");
  std::string text = absl::StrReplaceAll(line, {{"\u00a0", " "},
                                                {"\ufeff", ""},
                                                {"\u200b", ""},
                                                {"\u201c", "\""},
                                                {"\u201d", "\""}});
  RE2::Replace(&text, kComment, "");
  RE2::GlobalReplace(&text, kGlued, R"(\1 \2)");
  if (text.find(')') < text.find('('))
    RE2::GlobalReplace(&text, kBracketed, R"(\1\2. )");
  Words words;
  for (std::string_view rest = text, gap, word;
       RE2::Consume(&rest, kWord, &gap, &word);) {
    words.emplace_back(word);
    if (gaps != nullptr) gaps->emplace_back(gap);
  }
  return words;
}

Line ConsumeRow(Lines& lines) {
  size_t count = 0;
  bool quoted = false;
  do {
    Split(lines[count++].text, ",;\t|", quoted);
  } while (quoted && count < lines.size());
  if (quoted || lines[0].text.starts_with('#')) count = 1;
  Line row = lines[0];
  for (const Line& line : lines.subspan(1, count - 1))
    absl::StrAppend(&row.text, "\n", line.text);
  lines = lines.subspan(count);
  return row;
}

Words SplitFields(std::string_view row, char separator) {
  bool quoted = false;
  Words fields =
      Split(row, separator == ' ' ? " \t" : std::string{separator}, quoted);
  for (std::string& field : fields) absl::StripAsciiWhitespace(&field);
  return fields;
}

std::string Unpadded(std::string_view line) {
  static const RE2 kPadding = Pattern(R"((\s|[,;\t|]("")?)+$)");
  std::string text(absl::StripLeadingAsciiWhitespace(line));
  RE2::Replace(&text, kPadding, "");
  if (!text.starts_with('"') || !text.ends_with('"')) return text;
  // The spreadsheet has cut the text into fields at its commas.
  bool quoted = false;
  return absl::StrJoin(Split(text, ",;\t|", quoted), ",");
}

std::string Key(std::string_view text) {
  std::string key = absl::AsciiStrToLower(text);
  std::erase_if(key, [](char c) { return c == ' ' || absl::ascii_ispunct(c); });
  return key;
}

bool IsOneOf(std::string_view text,
             std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, Key(text)) > 0;
}

bool IsNumber(std::string_view word) { return ParseNumber(word).has_value(); }

}  // namespace tictactoe::cli
