#include "client/records/game_file.h"

#include "absl/strings/str_cat.h"
#include "base/text_file.h"
#include "client/records/notation.h"
#include "tests/support/expect.h"

namespace tictactoe::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The cells that were read, or the error.
std::string Read(std::string_view bytes,
                 std::optional<engine::Rules> rules = {}) {
  const absl::StatusOr<GameFile> file =
      GameFile::Read(DecodeLines(bytes).value(), rules);
  if (!file.ok()) return test::Said(file);
  std::string cells;
  for (const GameFile::Step& step : file->steps)
    absl::StrAppend(&cells, CellName(*step.cell), " ");
  return cells;
}

std::string Drop(std::string_view bytes) {
  return Read(bytes, engine::Rules::ConnectFour());
}

std::string Utf16(std::string_view ascii, bool big_endian) {
  std::string bytes;
  for (const char c : ascii)
    bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(GameFileTest, ReadsMovesAsPeopleWriteThem) {
  for (const std::string& text : std::vector<std::string>{
           "1,1\n0,1\n2,0",
           "1,1 0,1 2,0",
           "1,1,0,1,2,0",
           "1 1 0 1 2 0",
           "1;1\r\n0;1\r\n\r\n2;0\r\n",
           "1\t1\r0\t1\r2\t0",
           "(1, 1), (0, 1), (2, 0)",
           "[[1,1],[0,1],[2,0]]",
           "B2 b1 A3",
           "1.b2 b1 2.a3",
           "X:b2\nO:b1\nX:a3",
           "X vs O\nb2 b1 a3",
           "b2,b1;a3",
           "1. b2 b1\n2. a3",
           "1) 1,1\n2) 0,1\n3) 2,0",
           "X: b2\nO: b1\nx 2,0",
           "Moves: b2 b1 a3 # so far",
           "Game 7, Ann vs Bob\n\nrow,col\n1,1\n0,1\n2,0",
           "col;row\n1;1\n1;0\n0;2",
           "1.0,1.0\n0,1\n2,0",
           "\"1\",\"1\"\n\"0\",\"1\"\n\"2\",\"0\"",
           "move,player,row,column\n1,X,1,1\n2,O,0,1\n3,X,2,0",
           "Three in a row\nb2 b1 a3",
           "\uFEFFb2 b1 a3",
           "\xFF\xFE" + Utf16("b2\r\nb1\r\na3", false),
           "\xFE\xFF" + Utf16("b2 b1 a3", true),
           Utf16("b2 b1 a3", true),
           Utf16("b2 b1 a3", false),
           "Caf\xe9 cup, in Latin-1\nb2 b1 a3"}) {
    EXPECT_EQ(Read(text), "b2 b1 a3 ") << text;
  }
}

TEST(TextFileTest, UnicodeIsNeverTakenForAnotherEncoding) {
  const std::string english =
      "the king and the queen of the north and the south: Zoë";
  EXPECT_THAT(DecodeLines(english).value(), testing::ElementsAre(english));
  EXPECT_THAT(DecodeLines("\xFF\xFE\x60\x4F\x3D\xD8\x42\xDE").value(),
              testing::ElementsAre("你🙂"));
  EXPECT_THAT(DecodeLines(Utf16("b2", false)).value(),
              testing::ElementsAre("b2"));
  EXPECT_THAT(DecodeLines("").value(), testing::ElementsAre(""));
}

TEST(GameFileTest, UnderGravityNumbersAreColumnsUnlessWrittenInTwos) {
  for (const char* text :
       {"d d e", "D,D,E", "3 3 4", "3\n3\n4", "[3, 3, 4]", "col\n3\n3\n4",
        "5,3 4,3 5,4", "5 3\n4 3\n5 4", "d6 d5 e6", "row,col\n5,3\n4,3\n5,4",
        "1. 3 3\n2. 4"}) {
    EXPECT_EQ(Drop(text), "d6 d5 e6 ") << text;
  }
  EXPECT_THAT(Drop("4453"), HasSubstr("line 1: put spaces or commas between"));
  EXPECT_THAT(
      Drop("5,3,4,3"),
      HasSubstr("line 1: the numbers could be columns or row,col pairs"));
  EXPECT_THAT(Drop("5,3\n3,3"),
              AllOf(HasSubstr("line 2"), HasSubstr("lands in another row")));
}

TEST(GameFileTest, AnErrorNamesTheLineAndTheCause) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"1,1\n0\n1", "line 2: row 0 has no column"},
           {"b2 oops c3\na1", "line 1: \"oops\" is not a cell"},
           {"b2\nthe end", "line 2: \"the\" is not a cell"},
           {"1,1\n3,3",
            "line 2: move 2 (d4 = 3,3) on the 3×3 board: the cell is off the "
            "board"},
           {"-1,0", "line 1"},
           {"label: caf\xe9", "line 1: the text is not UTF-8"},
           {"row,col\nn/a,1\n0,1", "line 2"},
           {"NaN,1\n0,1", "line 1"},
           {"1,1\n#N/A,1", "line 2"},
           {"１,１\n0,1", "line 1"},
           {"X b2\nX b1", "another player's turn"},
           {"a1 a2 b1 b2 c1\nc2",
            "line 2: move 6 (c2 = 1,2) on the 3×3 board: the game is over"},
           {"row,col\n1,1\n0,1,2", "line 3: the header has 2 fields"},
           {"rules: rows=101", "line 1: a side is at most 100"},
           {"player: ann", "line 1: players must be 2 to 8"},
           {"b2!\na1", "line 1"},
           {"b2.\na1", "line 1"},
           {"b2-a1\nc3", "line 1"},
           {"\n", "it holds no moves"},
           {"Just a title\n", "line 1: this reads as a title"}}) {
    EXPECT_THAT(Read(text), HasSubstr(error));
  }
  EXPECT_THAT(Drop("rules: rows=3\na1"),
              HasSubstr("line 1: these rules differ"));
}

TEST(NotationTest, WideBoardsHaveTwoLetters) {
  for (int col = 0; col < 100; ++col) {
    EXPECT_EQ(ParseSpot(CellName({99, col}), false).value(), (Spot{99, col}));
  }
  EXPECT_EQ(CellName({0, 26}), "aa1");
}

TEST(NotationTest, PrintableKeepsTextAndEscapesTheRest) {
  EXPECT_EQ(Printable("Zoë 你好 🙂"), "Zoë 你好 🙂");
  EXPECT_EQ(Printable("\x1b[2J\xc2\x9b\xff\n"),
            "\\u001b[2J\\u009b\\xff\\u000a");
}

}  // namespace
}  // namespace tictactoe::cli
