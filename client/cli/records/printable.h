#ifndef CLIENT_CLI_RECORDS_PRINTABLE_H_
#define CLIENT_CLI_RECORDS_PRINTABLE_H_

#include <string>
#include <string_view>

namespace tictactoe::cli {

// Someone else's text, with everything that could drive a terminal escaped.
std::string Printable(std::string_view text);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_PRINTABLE_H_
