#ifndef CLIENT_RECORDS_CSV_H_
#define CLIENT_RECORDS_CSV_H_

#include <string>
#include <string_view>
#include <vector>

#include "client/records/record.h"

// CSV's rules (RFC 4180), for any separator: a field may be empty, and within
// double quotes may hold separators, line breaks and doubled quotes.
namespace tictactoe::cli {

// The space stands for any run of spaces and tabs.
inline constexpr std::string_view kSeparators = ",;\t| ";

// Takes the first line off `lines`, with those that a quoted field runs on to.
Line ConsumeRow(Lines& lines);

// Without their quotes, and without the spaces around them.
std::vector<std::string> SplitFields(std::string_view row, char separator);

}  // namespace tictactoe::cli

#endif  // CLIENT_RECORDS_CSV_H_
