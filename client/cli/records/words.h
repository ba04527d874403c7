#ifndef CLIENT_CLI_RECORDS_WORDS_H_
#define CLIENT_CLI_RECORDS_WORDS_H_

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The lines of a file, split into words as people type them or into CSV fields.
namespace tictactoe::cli {

struct Line {
  int number;
  std::string text;
};
using Lines = std::span<const Line>;

// The words of a line up to a `# comment`, in groups that show how they were
// bound: only the tightest kind of separator on the line keeps words together.
// So "(1, 1) (0, 2)" and "1,1 0,2" are two groups, and "1,1,0,2" is one.
using Words = std::vector<std::string>;
std::vector<Words> GroupsOf(std::string_view line);

// The same, without the groups.
Words WordsOf(std::string_view line);

// The fields of a row by CSV's rules (RFC 4180), without their quotes and the
// spaces around them. The separator ' ' stands for any run of spaces and tabs.
inline constexpr std::string_view kSeparators = ",;\t| ";
Words SplitFields(std::string_view row, char separator);

// A line that holds one text, without the separators and the quotes that a
// spreadsheet puts around it.
std::string Unpadded(std::string_view line);

// Takes the first line off `lines`, with those that a quoted field runs on to.
Line ConsumeRow(Lines& lines);

// The text in lower case and without spaces or punctuation, so that "Move No."
// is "moveno". IsOneOf compares that with each of `keys`.
std::string Key(std::string_view text);
using Keys = std::initializer_list<std::string_view>;
bool IsOneOf(std::string_view text, Keys keys);

bool IsNumber(std::string_view word);

// 12 for "12." or "12:".
std::optional<int> MoveNumberIn(std::string_view word);

// A move's number, or "moves:".
bool IsCaption(std::string_view word);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_WORDS_H_
