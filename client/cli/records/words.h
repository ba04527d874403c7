#ifndef CLIENT_CLI_RECORDS_WORDS_H_
#define CLIENT_CLI_RECORDS_WORDS_H_

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "re2/re2.h"

// The lines of a file, split into words as people type them or into CSV fields.
namespace tictactoe::cli {

struct Line {
  int number;
  std::string text;
};
using Lines = std::span<const Line>;
using Words = std::vector<std::string>;

// It matches bytes, so the text need not be sound UTF-8.
inline RE2 Pattern(std::string_view regex) { return {regex, RE2::Latin1}; }

// The words of a line up to a `# comment`. `gaps` gets the separators before
// each.
Words WordsOf(std::string_view line, Words* gaps = nullptr);

// The fields of a row by CSV's rules (RFC 4180), without their quotes and the
// spaces around them. The separator ' ' stands for any run of spaces and tabs.
Words SplitFields(std::string_view row, char separator);

// A line that holds one text, without the separators and the quotes that a
// spreadsheet puts around it.
std::string Unpadded(std::string_view line);

// Takes the first line off `lines`, with those that a quoted field runs on to.
Line ConsumeRow(Lines& lines);

// The text in lower case and without spaces or punctuation, so that "Move No."
// is "moveno". IsOneOf compares that with each of `keys`.
std::string Key(std::string_view text);
bool IsOneOf(std::string_view text,
             std::initializer_list<std::string_view> keys);

bool IsNumber(std::string_view word);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_WORDS_H_
