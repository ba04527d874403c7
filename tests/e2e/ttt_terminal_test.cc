#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <optional>

#include "tests/e2e/ttt.h"

namespace tictactoe::test {
namespace {

// A program whose standard streams are a pseudo-terminal.
class Terminal {
 public:
  explicit Terminal(Arguments command) {
    EXPECT_EQ(unlockpt(keyboard_), 0);
    command.insert(
        command.begin(),
        {"sh", "-c", R"(TERM=xterm NO_COLOR=1 exec "$@" <"$0" >"$0" 2>&1)",
         ptsname(keyboard_)});
    process_.emplace(command);
  }
  ~Terminal() { close(keyboard_); }

  void Type(std::string_view keys) const {
    EXPECT_EQ(write(keyboard_, keys.data(), keys.size()), std::ssize(keys));
  }

  // Whether `text` comes, after all that was awaited before.
  bool Shows(std::string_view text) {
    return Eventually([&] {
      std::array<char, 4096> bytes;
      const ssize_t count = read(keyboard_, bytes.data(), bytes.size());
      if (count > 0) shown_.append(bytes.data(), count);
      const size_t at = shown_.find(text, awaited_);
      if (at != std::string::npos) awaited_ = at + text.size();
      return at != std::string::npos;
    });
  }

  bool Echoes() const {
    termios settings;
    return tcgetattr(keyboard_, &settings) == 0 &&
           (settings.c_lflag & ECHO) != 0;
  }

  // Until the editor has the terminal.
  bool Prompts() {
    return Shows("> ") && Eventually([&] { return !Echoes(); });
  }

  const std::string& shown() const { return shown_; }
  Process& process() { return *process_; }

 private:
  const int keyboard_ =
      posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  std::optional<Process> process_;
  std::string shown_;
  size_t awaited_ = 0;
};

TEST(TerminalTest, ArrowKeysEditAndRecall) {
  Terminal terminal(
      {"env", "TERM=undescribed", "client/ttt", "play", "--people=2"});
  ASSERT_TRUE(terminal.Prompts());
  terminal.Type("x2\x1b[D\x1b[1~\x1b[3~b\x1b[C\n");
  ASSERT_TRUE(terminal.Shows("Last move: b2."));
  ASSERT_TRUE(terminal.Prompts());
  terminal.Type(
      "\x1b[A\x7f"
      "3\n");
  ASSERT_TRUE(terminal.Shows("Last move: b3."));
  ASSERT_TRUE(terminal.Prompts());
  EXPECT_EQ(terminal.process().Stop(SIGINT), 128 + SIGINT);
  EXPECT_TRUE(terminal.Echoes());
  EXPECT_THAT(terminal.shown(), testing::StartsWith("3×3"));
}

TEST(TerminalTest, WatchAndPlayTellOfADeadlineThatAnOutageMoved) {
  Server server({"--store=sqlite:" + TempPath("outage.db")});
  const std::string flag = "--server=" + server.address();
  ASSERT_EQ(LocalTtt({"new", "g", "--per-move=600", flag}).code, 0);
  Terminal watcher({"client/ttt", "watch", "g", flag, "--timeout=100"});
  Terminal player({"client/ttt", "play", "g", "--as=O", flag, "--timeout=100"});
  ASSERT_TRUE(watcher.Shows("X to move by") && player.Shows("X to move by"));
  server.process().Stop();
  server.Start();
  for (Terminal* terminal : {&watcher, &player}) {
    EXPECT_TRUE(terminal->Shows("An outage has moved the deadline.") &&
                terminal->Shows(" left."))
        << terminal->shown();
    // The grace after an outage is not shown as time to think.
    EXPECT_THAT(terminal->shown(),
                testing::Not(testing::ContainsRegex("with 10m[0-9]")));
  }
}

TEST_F(TttTest, AReviewCountsItsPositions) {
  Ttt({"new", "g", "--initial-moves=b2 b1 b3"});
  Terminal terminal(Command({"review", "g"}));
  for (const char* text : {"analysing… 0/4", "2/4", "4/4", "threw away a win"})
    EXPECT_TRUE(terminal.Shows(text)) << terminal.shown();
}

TEST_F(TttTest, WhatIsHalfTypedOutlastsTheOpponentsMove) {
  Ttt({"new", "g"});
  Terminal terminal(Command({"play", "g", "--as=O"}));
  ASSERT_TRUE(terminal.Shows("X to move."));
  ASSERT_TRUE(Eventually([&] { return !terminal.Echoes(); }));
  terminal.Type("c");
  ASSERT_TRUE(terminal.Shows("c"));
  ASSERT_OK(PlayAll(client_, "g", "11"));
  ASSERT_TRUE(terminal.Prompts());
  terminal.Type("3\n");
  EXPECT_TRUE(terminal.Shows("Last move: c3."));
}

}  // namespace
}  // namespace tictactoe::test
