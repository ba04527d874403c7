// The docs' own commands, against the real binary.

#include "absl/strings/str_replace.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

// Runs the page's `sh` blocks that do not build, as one script that stops
// at the first failure, and returns what it printed.
std::string RunExamples(const std::string& page) {
  const Server server({"--store=" + NewStore("sqlite")});
  const std::string text = ReadFile(page);
  std::string script = "set -euo pipefail\n";
  for (size_t start = 0;
       (start = text.find("```sh\n", start)) != std::string::npos;) {
    start += 6;
    const std::string block =
        text.substr(start, text.find("```", start) - start);
    if (block.find("tools/bazel") == std::string::npos) script += block;
  }
  // The test's PATH is the toolchain's already.
  script = absl::StrReplaceAll(script, {{"localhost:50051", server.address()},
                                        {"tools/toolchain ", ""}});
  const Finished run = RunToEnd({"bash", "-c", script});
  EXPECT_EQ(run.code, 0) << run.err;
  return run.out;
}

TEST(DocsTest, TheReadmePlaysUndoesAndWins) {
  EXPECT_THAT(RunExamples("README.md"),
              testing::AllOf(HasSubstr("MOVE_RESULT_WIN"),
                             HasSubstr(R"("version": "8")")));
}

TEST(DocsTest, TheRecipesDoWhatTheySay) {
  const std::string out = RunExamples("docs/recipes.md");
  EXPECT_THAT(out, HasSubstr("bob resigned\n"));
  EXPECT_THAT(out, HasSubstr("\npaid: ann\nrematches: 1\n"));
  EXPECT_THAT(out, testing::ContainsRegex(
                       "rematches: 1\n( +[1-6] (BEST|EASY|RANDOM)\n){2,3}$"));
}

}  // namespace
}  // namespace tictactoe::test
