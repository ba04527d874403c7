// What each format writes of a result, a seat and the initial moves.

#include "tests/client/reading.h"

namespace tictactoe::cli {
namespace {

using testing::HasSubstr;

constexpr std::string_view kLineOfX = "a1 a2 b1 b2 c1\n";

std::string Written(std::string_view text, Format format) {
  const absl::StatusOr<std::string> written = WriteGame(FileOf(text), format);
  if (!written.ok()) return test::Said(written);
  EXPECT_EQ(FileOf(*written), FileOf(text)) << *written;
  return *written;
}

TEST(EndingTest, SgfStatesTheResultInItsOwnWords) {
  for (const auto& [text, result] :
       std::vector<std::pair<std::string, std::string>>{
           {std::string(kLineOfX), "RE[B+]\n"},
           {"a1\nout: X", "RE[W+R]\n"},
           {"a1\nresult: X wins on time", "RE[B+T]\n"},
           {"a1\ndraw: agreed", "RE[0]\n"},
           {"a1\nresult: X wins by illegal moves", "RE[B+F]"},
           {"a1\nresult: aborted as a player did not show up", "RE[Void]"},
           {absl::StrCat(kLineOfX, "result: O wins by a ruling"), "RE[W+F]\n"},
           {absl::StrCat(kLineOfX, "result: draw by a ruling"), "RE[0]"}}) {
    EXPECT_THAT(Written(text, Format::kSgf), HasSubstr(result));
  }
}

TEST(EndingTest, PsqRefusesAResultThatItsBoardWouldBelie) {
  EXPECT_THAT(Written(absl::StrCat(kLineOfX, "result: O wins by a ruling"),
                      Format::kPsq),
              HasSubstr("text and SGF can"));
  EXPECT_THAT(Written("a1\nresult: O wins by a ruling", Format::kPsq),
              testing::EndsWith("result: O wins by a ruling\n"));
}

TEST(EndingTest, OpenSeatsOddNamesAndNotesGoThroughEveryFormat) {
  for (const char* text :
       {"player: ann\nplayer: \"\"", "player: \"\"\nplayer: \"\"",
        "player: \"?\"\nplayer: \" b\\u202e\"\ninitial moves: 1\nb2 a1",
        "b2\nresult: draw by a ruling\nnote: \"a]\\n\\\\ (;B[aa]),\""}) {
    for (const Format format : {Format::kText, Format::kSgf, Format::kPsq})
      EXPECT_THAT(Written(text, format), testing::EndsWith("\n"));
  }
  EXPECT_THAT(Written("player: ann\nplayer: \"\"", Format::kSgf),
              HasSubstr("PB[ann]"));
}

TEST(EndingTest, WhatCannotHaveHappenedIsRefused) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"initial moves: 2\nb2", "does not begin with that number"},
           {"initial moves: few\nb2", "does not begin with that number"},
           {"b2\nout: O\nresult: O wins by a ruling", "moves give \"X wins\""},
           {"b2\nresult: X wins by a line", "moves give \"no result\""},
           {"player: a\nplayer: b\nplayer: c\nout: O\nwinner: O",
            "the winner is out"}}) {
    EXPECT_THAT(Read(text), HasSubstr(error)) << text;
  }
}

}  // namespace
}  // namespace tictactoe::cli
