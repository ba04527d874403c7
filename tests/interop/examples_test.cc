#include "tests/interop/examples.h"

namespace tictactoe::test {
namespace {

TEST(ExamplesTest, Python) {
  EXPECT_THAT(RunExample("python"),
              testing::ContainsRegex("match: GAME_STATUS_(WIN|DRAW)"));
}

TEST(ExamplesTest, Node) {
  EXPECT_EQ(RunExample("node", ReadFile("../npm/node_path")), "");
}

}  // namespace
}  // namespace tictactoe::test
