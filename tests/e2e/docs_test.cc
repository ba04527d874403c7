// The docs' own commands, against the real binary.

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

// The page's code blocks in that language, apart from those that call Bazel.
// Every other line is left empty, so that errors have the page's line numbers.
std::string CodeOf(const std::string& page, const std::string& language) {
  const std::vector<std::string> parts = absl::StrSplit(ReadFile(page), "```");
  std::string code;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string& part = parts[i];
    if (i % 2 == 1 && part.starts_with(language + "\n") &&
        !absl::StrContains(part, "tools/bazel")) {
      code += part.substr(language.size());
    } else {
      code.append(std::ranges::count(part, '\n'), '\n');
    }
  }
  EXPECT_NE(code.find_first_not_of('\n'), std::string::npos)
      << page << " has no " << language;
  return code;
}

// Runs the code against a new server, and returns what it printed.
std::string RunCode(Arguments interpreter, const std::string& code,
                    Arguments server_flags) {
  server_flags.push_back("--store=" + NewStore("sqlite"));
  const Server server(server_flags);
  // The test's PATH is the toolchain's already.
  interpreter.push_back(absl::StrReplaceAll(
      code, {{"localhost:50051", server.address()}, {"tools/toolchain ", ""}}));
  const Finished run = RunToEnd(interpreter);
  EXPECT_EQ(run.code, 0) << run.err;
  return run.out;
}

// Runs the page's `sh` blocks as one script that stops at the first failure.
std::string RunShell(const std::string& page) {
  return RunCode({"bash", "-euo", "pipefail", "-c"}, CodeOf(page, "sh"), {});
}

// Runs the page's `python` blocks as one program, in an empty folder.
std::string RunPython(const std::string& page,
                      const Arguments& server_flags = {}) {
  const std::string folder = TempPath("python");
  std::filesystem::create_directory(folder);
  const std::string package = std::filesystem::absolute("client/python/src");
  return RunCode({"env", "-C", folder, "PYTHONPATH=" + package, "timeout",
                  "120", "python", "-B", "-c"},
                 CodeOf(page, "python"), server_flags);
}

TEST(DocsTest, ThePythonPackagesReadmePlaysAGame) {
  EXPECT_EQ(RunPython("client/python/README.md"), "XO.\n.X.\n.OX\nann wins\n");
}

TEST(DocsTest, TheReadmePlaysFromPythonAndFromGrpcurl) {
  EXPECT_EQ(RunPython("README.md"), "XO.\n.X.\n.OX\nann wins\n");
  EXPECT_THAT(
      RunShell("README.md"),
      testing::AllOf(HasSubstr(R"(".X.")"), HasSubstr(R"("version": "4")")));
}

TEST(DocsTest, TheGuideFollowsATimedGameAndPaysOnce) {
  const std::string keys = TempPath("keys");
  WriteFile(keys, "backend a-key-for-the-guide\n");
  setenv("REFEREE_KEY", "a-key-for-the-guide", /*replace=*/1);
  EXPECT_EQ(RunPython("docs/guide.md", {"--api_keys_file=" + keys}),
            "NOT_YOUR_TURN ann\n"
            "1 created .../.../...\n"
            "2 moved .../.X./...\n"
            "3 moved .O./.X./...\n"
            "4 moved XO./.X./...\n"
            "5 moved XO./.X./.O.\n"
            "6 moved XO./.X./.OX\n"
            "['ann', 'bob', 'ann', 'bob', 'ann', '']\n"
            "[('ann',)]\n");
}

TEST(DocsTest, TheRecipesDoWhatTheySay) {
  EXPECT_THAT(
      RunPython("docs/recipes.md"),
      testing::AllOf(testing::StartsWith("to tell: ('ann',) ('bob',)\n"
                                         "ledger: ('ann', 10) ('ann', -10)\n"
                                         "paired: bob ann\npaired: dan cat\n"
                                         "careful: 4 wins, 0 strikes, "),
                     HasSubstr("\nsloppy: 0 wins, "),
                     testing::EndsWith("\nann's games: 0\n")));
}

TEST(DocsTest, TheSecondClickOfTheRematchIsARepeat) {
  const std::vector<std::string> repeats =
      absl::StrSplit(RunShell("docs/recipes.md"), R"("repeated": true)");
  EXPECT_EQ(repeats.size(), 2);
}

}  // namespace
}  // namespace tictactoe::test
