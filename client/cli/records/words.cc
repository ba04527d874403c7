#include "client/cli/records/words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/cli/records/notation.h"

namespace tictactoe::cli {
namespace {

// How loosely a run of separators binds its neighbours.
int Looseness(std::string_view separators) {
  if (separators.find_first_of("()[]{}\"'") != std::string_view::npos) return 5;
  if (separators.find_first_of(";|") != std::string_view::npos) return 4;
  if (absl::StrContains(separators, '\t')) return 3;
  if (!absl::StrContains(separators, ',')) return 2;
  return separators.size() > 1 ? 1 : 0;
}

// A spreadsheet's "#N/A" is no comment: it stands where a move was.
std::string_view WithoutComment(std::string_view line) {
  const size_t sign = line.find('#');
  if (sign == std::string_view::npos) return line;
  const char next = sign + 1 < line.size() ? line[sign + 1] : ' ';
  return next == ' ' || next == '#' || absl::ascii_islower(next)
             ? line.substr(0, sign)
             : line;
}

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
  for (std::string& field : fields) absl::StripAsciiWhitespace(&field);
  return fields;
}

}  // namespace

std::vector<Words> GroupsOf(std::string_view line) {
  constexpr std::string_view kGaps = " \t\n,;|()[]{}\"'`\x1a";
  const std::string text =
      absl::StrReplaceAll(WithoutComment(line), {{"\u00a0", " "},
                                                 {"\ufeff", ""},
                                                 {"\u200b", ""},
                                                 {"\u201c", "\""},
                                                 {"\u201d", "\""}});
  const size_t first_bracket = text.find('(');
  Words words;
  std::vector<int> gaps;  // Before each word but the first.
  for (size_t end = 0, start = 0;
       (start = text.find_first_not_of(kGaps, end)) != std::string::npos;) {
    if (!words.empty())
      gaps.push_back(
          Looseness(start == end ? " " : text.substr(end, start - end)));
    end = std::min(text.find_first_of(kGaps, start), text.size());
    // "1.b2" and "X:b2" are two words each.
    const size_t stop = text.find_first_of(".:", start);
    if (stop < end && absl::ascii_isalpha(text[stop + 1])) end = stop + 1;
    words.push_back(text.substr(start, end - start));
    // "1)" is a move's number, like "1.", when no bracket was opened.
    if (text[end] == ')' && start < first_bracket) {
      words.back() += '.';
    }
  }
  if (words.empty()) return {};
  const int tightest = gaps.empty() ? 0 : std::ranges::min(gaps);
  std::vector<Words> groups = {{words[0]}};
  for (size_t i = 1; i < words.size(); ++i) {
    if (gaps[i - 1] > tightest) groups.emplace_back();
    groups.back().push_back(words[i]);
  }
  return groups;
}

Words WordsOf(std::string_view line) {
  Words words;
  for (const Words& group : GroupsOf(line))
    words.insert(words.end(), group.begin(), group.end());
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
  return Split(row, separator == ' ' ? " \t" : std::string{separator}, quoted);
}

std::string Unpadded(std::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(
      line.substr(0, line.find_last_not_of(" \t,;|") + 1));
  const bool quoted = line.starts_with('"') && line.ends_with('"');
  return quoted ? SplitFields(line, '\n')[0] : std::string(line);
}

std::string Key(std::string_view text) {
  std::string key = absl::AsciiStrToLower(text);
  std::erase_if(key, [](char c) { return c == ' ' || absl::ascii_ispunct(c); });
  return key;
}

bool IsOneOf(std::string_view text, Keys keys) {
  return std::ranges::count(keys, Key(text)) > 0;
}

bool IsNumber(std::string_view word) { return ParseNumber(word).has_value(); }

std::optional<int> MoveNumberIn(std::string_view word) {
  if (!word.ends_with('.') && !word.ends_with(':')) return std::nullopt;
  return ParseNumber(word.substr(0, word.size() - 1));
}

bool IsCaption(std::string_view word) {
  return absl::EqualsIgnoreCase(word, "moves:") || MoveNumberIn(word);
}

}  // namespace tictactoe::cli
