#include "base/text_file.h"
#include "client/cli/records/notation.h"
#include "client/cli/records/printable.h"
#include "tests/client/reading.h"

namespace tictactoe::cli {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string Drop(std::string_view bytes, Notation notation = {}) {
  return Read(bytes, With(notation, kConnectFour));
}

std::string Utf16(std::string_view ascii, bool big_endian) {
  std::string bytes;
  for (const char c : ascii)
    bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(MoveListTest, ReadsMovesAsPeopleWriteThem) {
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
           "b2b1a3",
           "1.B2B1 2.a3",
           "Black,White\nb2,b1\na3",
           "My first game\n1 1\n0 1\n2 0",
           "Result: none\n1 1\n0 1\n2 0",
           "Club night\n1,1\n0,1\n2,0",
           "Game 7, Ann vs Bob\n1,1\n0,1\n2,0",
           "# row,col\n1,1 0,1\n2,0",
           "b2 # a \"fork, \"at last\nb1 # 5\"\na3",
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
           "Caf\xe9 cup, in Latin-1\nb2 b1 a3"}) {
    EXPECT_EQ(Read(text), "1,1 0,1 2,0") << text;
  }
}

TEST(TextFileTest, OnlyAByteOrderMarkNamesAnEncoding) {
  const std::string english =
      "the king and the queen of the north and the south: Zoë";
  EXPECT_THAT(DecodeLines(english).value(), testing::ElementsAre(english));
  EXPECT_THAT(DecodeLines("\xFF\xFE\x60\x4F\x3D\xD8\x42\xDE").value(),
              testing::ElementsAre("你🙂"));
  EXPECT_THAT(test::Said(DecodeLines(Utf16("b2", false))),
              HasSubstr("UTF-16 without a byte order mark"));
  EXPECT_THAT(DecodeLines("").value(), testing::ElementsAre(""));
}

TEST(MoveListTest, UnderGravityNumbersAreColumnsUnlessWrittenInTwos) {
  for (const char* text :
       {"d d e", "D,D,E", "3 3 4", "3\n3\n4", "[3, 3, 4]", "col\n3\n3\n4",
        "5,3 4,3 5,4", "5 3\n4 3\n5 4", "d6 d5 e6", "row,col\n5,3\n4,3\n5,4",
        "1. 3 3\n2. 4", "Game 2\n3 3 4", "Column drops\n1. d6\n2. d5\n3. e6",
        "Player 1 vs Player 2\nd d e", "Connect Four night\n5 3\n4 3\n5 4",
        "A draw\nd d e", "player,move\nX,3\nO,3\nX,4"}) {
    EXPECT_EQ(Drop(text), "5,3 4,3 5,4") << text;
  }
  for (const char* text : {"5,3,4,3", "1. 5 3 2. 4 3"}) {
    EXPECT_THAT(Drop(text), EndsWith("--assume columns or --assume cells"));
    EXPECT_EQ(Read(text, Assuming(Assumption::kCells, kConnectFour)),
              "5,3 4,3");
    EXPECT_EQ(Read(text, Assuming(Assumption::kColumns, kConnectFour)),
              "5,5 5,3 5,4 4,3");
  }
  for (const char* text : {"5,3\n3,3", "1. 5 3\n2. 3 3"}) {
    EXPECT_THAT(Drop(text),
                AllOf(HasSubstr("line 2"), HasSubstr("lands in another row")));
  }
}

TEST(MoveListTest, ColumnsMayBeNumbered) {
  for (const char* text : {"1.3 2.3 3.4 4.0", "1.3\n2.3\n3.4\n4.0",
                           "1.3 3 2.4 0", "1)3 2)3 3)4 4)0"})
    EXPECT_EQ(Drop(text), "5,3 4,3 5,4 5,0") << text;
  EXPECT_THAT(TakenAs("1. 3 3\n2. 4 0", kConnectFour),
              HasSubstr("give --assume columns); line 1"));
  EXPECT_EQ(Drop("3.0\n3.0\n4.0"), "5,3 4,3 5,4");
  EXPECT_EQ(Drop("1 d\n2 d\n3 e"), "5,3 4,3 5,4");
  EXPECT_EQ(Drop("X 3 O 3 X 4"), "5,3 4,3 5,4");
  EXPECT_THAT(Drop("1.3 3.4"), HasSubstr("there is no move 2"));
}

TEST(MoveListTest, AStringOfDigitsCountsColumnsFromOne) {
  EXPECT_EQ(Drop("445"), "5,3 4,3 5,4");
  EXPECT_EQ(Drop("Moves: 171\n"), "5,0 5,6 4,0");
  EXPECT_THAT(Drop("0012"), HasSubstr("--count-from 0"));
  EXPECT_EQ(Drop("0012", {.count_from = 0}), "5,0 4,0 5,1 5,2");
  for (const char* text : {"4 002", "4455 18\n123 -2"})
    EXPECT_THAT(Drop(text), HasSubstr("more than its string of columns"));
  EXPECT_EQ(Read("11", {{.rows = 12, .gravity = true}}), "11,11");
}

TEST(MoveListTest, TheFlagsSayHowToCount) {
  EXPECT_EQ(Read("1,1 2,3 b1", With({.count_from = 1})), "0,0 1,2 0,1");
  EXPECT_EQ(Read("0,0 b2 c3", With({.row_one = RowOne::kBottom})),
            "2,0 1,1 0,2");
  EXPECT_EQ(Drop("1 7 7", {.count_from = 1}), "5,0 5,6 4,6");
  EXPECT_EQ(TakenAs("Cup\n1,1", With({1, RowOne::kBottom})),
            "a list of moves; 3×3, 3 in a row; numbers count from 1; row 1 at "
            "the bottom; its title skipped");
}

TEST(MoveListTest, GravityShowsWhichWayUpLetteredRowsAre) {
  EXPECT_EQ(Drop("c1 c2 g1"), "5,2 4,2 5,6");
  EXPECT_THAT(TakenAs("c1", kConnectFour), EndsWith("row 1 at the bottom"));
  EXPECT_THAT(Drop("c1", {.row_one = RowOne::kTop}),
              HasSubstr("lands in another row"));
}

TEST(MoveListTest, ALineThatCouldBeMovesIsNoTitle) {
  EXPECT_EQ(Read("a1o15b2\nc3", kGomoku), "0,0 14,14 1,1 2,2");
  for (const char* text :
       {"a1b2x\nc3", "a1b2 first\nc3", "x9y9\nc3", "Ann 3 3\n1 1", "b2!\na1",
        "X-b2\na1", "b2.\na1", "b2-a1\nc3"}) {
    EXPECT_THAT(Read(text), StartsWith("line 1: ")) << text;
  }
  for (const char* text :
       {"ddec\nd", "d d oops\ne", "Ann d e\nd", "4455 opening\n3",
        "Opening: 445\n3", "first: d\nd"}) {
    EXPECT_THAT(Drop(text), StartsWith("line 1: ")) << text;
  }
}

TEST(MoveListTest, ALineThatCouldBeAHeaderIsNoTitle) {
  for (const char* text :
       {"Spalte,Zeile\n0,1", "Spalte Zeile\n0 1", "across;down;\n0;1;",
        "# col, row\n0,1", "Each column, then its row too\n0 1 1 1",
        "ply,row,lane\n1,0,1"}) {
    EXPECT_THAT(Read(text), AllOf(StartsWith("line 1: this could be a header"),
                                  HasSubstr("--row-field")))
        << text;
  }
}

TEST(MoveListTest, RowsOfNumbersCouldBeATableWithoutItsHeader) {
  const std::string rows = "1,1,0,0\n2,2,0,1";
  EXPECT_THAT(Read(rows), EndsWith("--assume cells, or add a header"));
  EXPECT_EQ(Read(rows, Assuming(Assumption::kCells)), "1,1 0,0 2,2 0,1");
  EXPECT_EQ(Read("ply,player,row,col\n" + rows), "0,0 0,1");
  EXPECT_EQ(Read("Moves by row and column\n1,1 0,0\n2,2 0,1"),
            "1,1 0,0 2,2 0,1");
}

TEST(MoveListTest, OneOfSeveralGamesMustBeChosen) {
  const std::string titled = "Game 1\na1 b1\nGame 2\nc3 1-0\n";
  EXPECT_EQ(Read(titled), "it holds 2 games; choose one with --game 1 to 2");
  EXPECT_EQ(Read(titled, OnlyGame(2)), "2,2 O-out");
  EXPECT_THAT(Read(titled, OnlyGame(3)), StartsWith("it holds 2 games"));
  EXPECT_THAT(Read("a1", OnlyGame(2)), StartsWith("it holds only one game"));
  EXPECT_THAT(Drop("445\n111"), StartsWith("it holds 2 games"));
  EXPECT_THAT(TakenAs("445\n111", OnlyGame(2, kConnectFour)),
              StartsWith("a list of moves, game 2 of 2"));
}

TEST(MoveListTest, LinesThatCouldEachBeAGameAreNotJoinedUnasked) {
  const std::string lines = "a1b1c1\nb2 c2 a2\na3";
  EXPECT_EQ(Read(lines),
            "it holds 3 games, one on each line, or else one game; choose with "
            "--game 1 to 3, or give --assume one-game");
  EXPECT_EQ(Read(lines, OnlyGame(2)), "1,1 1,2 1,0");
  EXPECT_EQ(Read(lines, Assuming(Assumption::kOneGame)),
            "0,0 0,1 0,2 1,1 1,2 1,0 2,0");
  for (const char* text :
       {"1. a1 b1 2. c1\n1. c3 b3", "1. a1\n2. b1\n1. c3\n2. b3",
        "a1 b1 1-0\nc3 b3", "a1\nWhite wins\nc3\nb3",
        "a1\nThe rematch\nc3 b3"}) {
    EXPECT_THAT(Read(text), StartsWith("it holds 2 games")) << text;
    EXPECT_EQ(Read(text, OnlyGame(2)), "2,2 2,1") << text;
  }
}

TEST(MoveListTest, AResultMayStandBelowTheMovesOrBeforeAWholeGame) {
  EXPECT_EQ(Read("1. b2 a1\nWhite wins,,"), "1,1 0,0 X-out");
  EXPECT_EQ(Read("b2\nX won on time"), "1,1; X wins on time");
  EXPECT_EQ(Read("Black b2\nWhite a1\nDraw"), "1,1 0,0 drawn");
  const std::string both =
      "black a1 a2 b1 b2 c1\nwhite a1 a2 b1 b2 c3 c2\ndraw a1 a2 b1";
  EXPECT_THAT(Read(both), StartsWith("it holds 3 games"));
  EXPECT_EQ(Read(both, OnlyGame(2)), "0,0 1,0 0,1 1,1 2,2 1,2");
  EXPECT_THAT(Read(both, OnlyGame(3)), EndsWith(" drawn"));
  // Each line could list one side's stones.
  EXPECT_THAT(Read("Black: a1 b1 c2\nWhite: a2 b2 c1", OnlyGame(1)),
              HasSubstr("its moves give \"no result\""));
}

TEST(MoveListTest, AnErrorNamesTheLineAndTheCause) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"1,1\n0\n1", "line 2: row 0 has no column"},
           {"b2 oops c3\na1", "line 1: \"oops\" is not a cell"},
           {"b2\nthe end", "line 2: this is neither moves nor a result"},
           {"0,1,1 1,2,2", "line 1: row 1 has no column"},
           {"a1 1-0 b2 1-0", "line 1: \"1-0\" is not a cell"},
           {"X b2\nWhite", "line 2: this is neither"},
           {"0,0\n3,3",
            "line 2: move 2 (3×3, 3 in a row): the cell is "
            "off the board"},
           {"-1,0", "line 1"},
           {"a1\nout: Ann", "line 2: the game is over, or has no such player"},
           {"label: caf\xe9", "line 1: the text is not UTF-8"},
           {"NaN,1\n0,1", "line 1"},
           {"1,1\n#N/A,1", "line 2"},
           {"１,１\n0,1", "line 1"},
           {"X b2\nX b1", "another player's turn"},
           {"a1 a2 b1 b2 c1\nc2",
            "line 2: move 6 (3×3, 3 in a row): the game is over"},
           {"rules: rows=101", "line 1: the rule \"rows=101\" is not known"},
           {"rules: variant=go",
            "line 1: the rule \"variant=go\" is not known"},
           {"rules: variant=ultimate\ne5 a1", "in the centre small board"},
           {"player: ann", "players must be 2 to 8"},
           {"\n", "it holds no moves"},
           {"Just a title\n", "it holds no moves"}}) {
    EXPECT_THAT(Read(text), HasSubstr(error));
  }
  EXPECT_THAT(Drop("rules: rows=3\na1"),
              HasSubstr("line 1: these rules differ"));
}

TEST(NotationTest, EveryCellIsReadAsItIsNamed) {
  const engine::Rules rules = {.rows = 4, .cols = 100};
  for (const Notation notation :
       {Notation(), {0}, {1}, {{}, RowOne::kBottom}, {1, RowOne::kBottom}}) {
    for (int col = 0; col < rules.cols; ++col) {
      EXPECT_EQ(notation.Parse(notation.Name({1, col}, rules), rules).value(),
                (Spot{1, col}));
    }
  }
  EXPECT_EQ(Notation().Name({0, 26}, rules), "aa1");
}

TEST(NotationTest, PrintableKeepsTextAndEscapesTheRest) {
  EXPECT_EQ(Printable("Zoë 你好 🙂"), "Zoë 你好 🙂");
  EXPECT_EQ(Printable("\x1b[2J\xc2\x9b\xff\n"),
            "\\u001b[2J\\u009b\\xff\\u000a");
}

}  // namespace
}  // namespace tictactoe::cli
