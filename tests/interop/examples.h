#ifndef TESTS_INTEROP_EXAMPLES_H_
#define TESTS_INTEROP_EXAMPLES_H_

#include <string>

#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {

// Runs an example against the real server, and checks the part that they all
// share. Returns the rest of what it printed.
inline std::string RunExample(const std::string& language,
                              const std::string& node_path = "") {
  const std::string shared =
      "refused: NOT_YOUR_TURN\nrepeated: true\n"
      "version: 3\nversion: 4\nversion: 5\nversion: 6\nwinner: X\n";
  const Server server;
  const Finished example =
      RunToEnd({"env", "NODE_PATH=" + node_path, "client/examples/run",
                language, server.address()});
  EXPECT_EQ(example.code, 0) << example.err;
  EXPECT_EQ(example.out.substr(0, shared.size()), shared);
  return example.out.substr(std::min(shared.size(), example.out.size()));
}

}  // namespace tictactoe::test

#endif  // TESTS_INTEROP_EXAMPLES_H_
