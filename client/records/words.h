#ifndef CLIENT_RECORDS_WORDS_H_
#define CLIENT_RECORDS_WORDS_H_

#include <string>
#include <string_view>
#include <vector>

namespace tictactoe::cli {

// The words of a line up to a `# comment`, in groups that show how they were
// bound: only the tightest kind of separator on the line keeps words together.
// So
// "(1, 1) (0, 2)" and "1,1 0,2" are two groups, and "1,1,0,2" is one.
using WordGroups = std::vector<std::vector<std::string>>;
WordGroups SplitWords(std::string_view line);

}  // namespace tictactoe::cli

#endif  // CLIENT_RECORDS_WORDS_H_
