#include "tests/client/reading.h"
#include "tests/support/process.h"

namespace tictactoe::cli {
namespace {

using engine::Rules;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string Fixture(const std::string& name) {
  return test::ReadFile("tests/client/fixtures/" + name);
}

TEST(PsqTest, CountsColumnsThenRowsFromOne) {
  const std::string psq =
      "Piskvorky 20x18, 11:11, 0\r\n20,1,0\r\n2,18,512\r\n"
      "1st.zip\r\nb2.zip\r\n-1\r\n";
  EXPECT_EQ(Read(psq), "0,19 17,1");
  EXPECT_EQ(TakenAs(psq),
            "Gomocup's psq; 18×20, 5 in a row; numbers count from 1; row 1 at "
            "the top");
  EXPECT_EQ(Read(psq, With({0, RowOne::kBottom}, kGomoku)), "0,19 17,1");
  EXPECT_TRUE(FileOf(psq, {{.exact_length = true}}).rules.exact_length);
  EXPECT_THAT(Read(psq, {{.rows = 15}}), HasSubstr("size \"20:18\" differs"));
  EXPECT_THAT(Read(psq + psq), StartsWith("it holds 2 games"));
  EXPECT_EQ(Read(psq + "Piskvorky 9x9, 0:0, 0\n5,4", OnlyGame(2)), "3,4");
}

TEST(PsqTest, TheHeaderSaysWhichOfTheNamedPlayersBegan) {
  const auto players = [](const std::string& rest) {
    return FileOf("Piskvorky 15x15, 0:0, " + rest).player_ids;
  };
  EXPECT_THAT(players("0\n1,1,0\nAnn Lee\nb.zip\n-1"),
              ElementsAre("Ann Lee", "b.zip"));
  EXPECT_THAT(players("1\n1,1,0\nann\nbob\n-1"), ElementsAre("bob", "ann"));
  EXPECT_THAT(players("0\n1,1,0\n-1"), ElementsAre("X", "O"));
  EXPECT_THAT(FileOf(Fixture("1.1-gomoku.psq")).player_ids,
              ElementsAre("ann", "bob"));
}

TEST(TextTest, ASpreadsheetKeepsTheSpaceAfterACommaInAName) {
  EXPECT_THAT(FileOf(R"(rules: rows=3,
"player: ""Lee"," Ann"""
player: bob,
row,col
1,1)")
                  .player_ids,
              ElementsAre("Lee, Ann", "bob"));
}

TEST(PsqTest, ASpreadsheetMayQuoteAndPadEveryField) {
  EXPECT_EQ(FileOf(R"("Piskvorky 15x15";" 0:0";" 0"
"1";"1";"0"
"ann";"";""
"bob";"";""
"-1";"";""
"2";"Renju";"")"),
            FileOf("Piskvorky 15x15, 0:0, 0\n1,1,0\nann\nbob\n-1\n2,Renju"));
}

TEST(PsqTest, ADamagedMoveDoesNotEndTheGame) {
  for (const char* rest : {"8,x,0\n", "oops\n9,9,0\n"}) {
    EXPECT_THAT(Read(absl::StrCat("Piskvorky 15x15, 0:0, 0\n1,1,0\n", rest)),
                StartsWith("line 3: a move is x,y"));
  }
}

TEST(SgfTest, ReadsTheMainLine) {
  const std::string sgf =
      "A title\n(\n;GM[1]SZ[15]PB[Ann \\] Lee]PW[Bob]C[not (;B[aa\\]) \n]\n"
      ";B[ob](;W [ac]LB[aa:1][bb:2](;B[dd])(;B[ee]))(;W[ff];B[gg]))";
  EXPECT_EQ(Read(sgf), "1,14 2,0 3,3");
  EXPECT_THAT(FileOf(sgf).player_ids, ElementsAre("Ann ] Lee", "Bob"));
  EXPECT_EQ(TakenAs(sgf), "SGF; 15×15, 5 in a row; row 1 at the top");
  EXPECT_THAT(Read(sgf + "(;B[aa])"), StartsWith("it holds 2 games"));
  EXPECT_EQ(Read(sgf + "(;RE[W+T];B[aa];W[])", OnlyGame(2)),
            "0,0; O wins on time");
  EXPECT_EQ(FileOf("(;GM[4]RU[Renju])").rules, Rules::Renju());
  EXPECT_THAT(FileOf("(;PB[\xb0\xa1]PW[b])").player_ids, ElementsAre("X", "b"));
}

TEST(SgfTest, RefusesWhatIsNoGameOfOurs) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"(;GM[1]SZ[19];B[pd])", "game of Go; if not, give --preset gomoku"},
           {"(;GM[11];B[aa])", "line 1: GM names another game"},
           {"(;GM[4]\nAB[aa][bb];W[cc])", "line 2: AB sets up a position"},
           {"(;B[aa]MN[1];MN[2]W[bb];B[cc]MN[4])", "MN must be 3 here"},
           {"(;B[aa];W[bb]", "cut short"},
           {"(;B[aa]);W[bb])", "write properties like"},
           {"(;b[aa])", "write properties like"},
           {"(;B[h8])", "a move is two letters"},
           {"(;B[aa];B[bb])", "another player's turn"},
           {"(;SZ[200])", "a side is at most 100"}}) {
    EXPECT_THAT(Read(text), HasSubstr(error));
  }
}

constexpr std::string_view kTags =
    "[Black \"ann\"]\n[White \"bob\"]\n[GameType \"61,15\"]\n\n";

TEST(PgnTest, RowOneIsAtTheBottomAndExactlyFiveWin) {
  const std::string pgn = absl::StrCat(
      kTags, "1.a1 {so\n[Far \"b2\"]} o15! (1... c3 (d4)) $1 ; e5\n2. b3 *\n");
  EXPECT_EQ(Read(pgn), "14,0 0,14 12,1");
  EXPECT_EQ(TakenAs(pgn, kGomoku),
            "PlayOK's PGN; 15×15, exactly 5 in a row; row 1 at the bottom");
  EXPECT_EQ(Read(pgn, With({.row_one = RowOne::kTop})), "0,0 14,14 2,1");
  EXPECT_THAT(Read(pgn + pgn), StartsWith("it holds 2 games"));
  EXPECT_EQ(Read(absl::StrCat(pgn, kTags, "1. h8 1/2-1/2"), OnlyGame(2)),
            "7,7 drawn");
}

TEST(PgnTest, TheSwapPlacesNoStoneAndTheResultFollowsThePlayer) {
  const std::string kept =
      absl::StrCat(kTags, "1. a1 b1 2. c1 white 3. -- d1 1-0");
  EXPECT_EQ(Read(kept), "14,0 14,1 14,2 14,3 O-out");
  EXPECT_THAT(TakenAs(kept), EndsWith("its result taken as a resignation"));
  EXPECT_THAT(FileOf(kept).player_ids, ElementsAre("ann", "bob"));
  const std::string swapped =
      absl::StrCat(kTags, "1. a1 b1 2. c1 black 3. d1 1-0");
  EXPECT_EQ(Read(swapped), "14,0 14,1 14,2 14,3 X-out");
  EXPECT_THAT(FileOf(swapped).player_ids, ElementsAre("bob", "ann"));
}

TEST(PgnTest, OnlyPlayOksFilesNeedNotNameTheirGame) {
  const std::string pgn =
      "[Game \"Noughts\"]\n[Result \"1-0\"]\n1. a1 a2 2. b1 b2 3. c1";
  for (const ReadOptions& options : {ReadOptions(), ReadOptions{{.rows = 3}}})
    EXPECT_THAT(Read(pgn, options),
                HasSubstr("does not say which game it holds; give --preset"));
  EXPECT_THAT(Read("[Variant \"Standard\"]" + pgn), EndsWith("--preset"));
  EXPECT_EQ(Read(pgn, {{Rules::TicTacToe()}}), "2,0 1,0 2,1 1,1 2,2");
  EXPECT_EQ(Read("[Variant \"tic-tac-toe\"]" + pgn), "2,0 1,0 2,1 1,1 2,2");
  EXPECT_EQ(FileOf("[Site \"PlayOK\"]" + pgn).rules.rows, 15);
}

TEST(ForeignTest, ARefusalSaysWhatTheFileSeemsToBe) {
  for (const auto& [bytes, seems] :
       std::vector<std::pair<std::string, std::string>>{
           {"[Event \"?\"]\n1. e4 e5 2. Nf3", "PGN; it does not say"},
           {"[GameType \"20\"]\n1. a1", "PGN; line 1: the gametype \"20\""},
           {"\ufeff{\n\"moves\": [\n[1, 1],\n[0, 1]\n]}", "JSON; save"},
           {R"([{"row": 1, "col": 1}])", "JSON; save"},
           {"<?xml version=\"1.0\"?>\n<move>h8 i9</move>", "XML; save"},
           {std::string("PK\x03\x04\0\0", 6), "a workbook"},
           {std::string("\xffRenLib\xff\x03\0", 10), "a RenLib library"},
           {"X.O\n.X.\n..O\n", "a diagram"},
           {"  a b c\n1 X | O | .\n2 . | X | .", "a diagram"},
           {"(;B[zz])", "SGF; line 1: move 1"},
           {"row,col\n9,9", "a table with moves under"},
           {"b2 oops", "a list of moves; line 1"}}) {
    EXPECT_THAT(TakenAs(bytes), StartsWith("it seems to be " + seems));
  }
}

TEST(WriteTest, EachFormatGivesTheRulesAndTheMovesBack) {
  for (const char* text :
       {"rules: rows=20 win_length=5\nt1 a20", "a1 a2 b1 b2 c1",
        "rules: rows=6 cols=7 win_length=4 gravity variant=misere\ng a a",
        "rules: variant=renju\nh8",
        "rules: rows=15 win_length=5 exact_length\nh8",
        "rules: variant=ultimate\ne5 d4",
        "rules: rows=52 win_length=6 exact_length\naz52 t20",
        "player: \"1,2,3\"\nplayer: \"Piskvorky 9x9]\\\\\"\nb2"}) {
    const GameFile file = FileOf(text);
    for (const Format format : {Format::kText, Format::kSgf, Format::kPsq}) {
      const std::string written = WriteGame(file, format).value();
      EXPECT_EQ(FileOf(written), file) << written;
    }
  }
}

TEST(WriteTest, OtherProgramsGetTheirOwnFormats) {
  const GameFile file =
      FileOf("player: ann\nplayer: bob\nh8 i7\nout: X", kGomoku);
  EXPECT_EQ(WriteGame(file, Format::kSgf).value(), Fixture("1.1-gomoku.sgf"));
  EXPECT_EQ(WriteGame(file, Format::kPsq).value(),
            Fixture("1.1-gomoku.psq") + "out: X\n");
  EXPECT_EQ(FileOf(Fixture("1.1-gomoku.sgf")), file);
  EXPECT_THAT(
      WriteGame(FileOf("rules: variant=renju\nh8"), Format::kSgf).value(),
      HasSubstr("RU[Renju]"));
  EXPECT_THAT(test::Said(WriteGame(FileOf("rules: rows=53"), Format::kSgf)),
              HasSubstr("at most 52"));
  EXPECT_THAT(test::Said(WriteGame(FileOf("player: a\nplayer: b\nplayer: c"),
                                   Format::kPsq)),
              HasSubstr("for two players"));
}

TEST(ExportTest, WhatAReleaseWroteIsReadWholeWhateverTheFlags) {
  for (const char* name : {"1.0-names.txt", "1.0-out.txt", "1.0-drawn.txt",
                           "1.0-waiting.txt", "1.1-misere.txt"}) {
    const std::string bytes = Fixture(name);
    for (const Notation notation : {Notation(), {1, RowOne::kBottom}}) {
      EXPECT_EQ(WriteGame(FileOf(bytes, With(notation)), Format::kText).value(),
                bytes);
    }
  }
  EXPECT_EQ(Read(Fixture("1.0-out.txt")), "5,3 4,3 A-out 3,3 O-out");
  const std::string both = Fixture("1.0-out.txt") + Fixture("1.0-drawn.txt");
  EXPECT_THAT(Read(both), StartsWith("it holds 2 games"));
  EXPECT_THAT(Read(both, OnlyGame(2)), EndsWith(" drawn"));
}

TEST(TextTest, SgfIsDecodedAsItsCaSays) {
  // In Shift_JIS, the second byte of 表 is that of a backslash.
  const std::string sgf =
      "(;PB[\x95\x5c]CA[Shift_JIS]PW[b];B[hh]C[\x95\x5c];W[ig])";
  EXPECT_EQ(Read(sgf), "7,7 6,8");
  EXPECT_THAT(FileOf(sgf).player_ids, ElementsAre("表", "b"));
  const std::string gbk =
      "(;C[see CA[this\\]]\r\nCA [gb2312]PB[\xba\xda]PW[\xb0\xd7])";
  EXPECT_THAT(FileOf(gbk).player_ids, ElementsAre("黑", "白"));
  EXPECT_EQ(FileOf(sgf + gbk, OnlyGame(2)), FileOf(gbk));
  EXPECT_EQ(FileOf("\ufeff(;CA[GBK]PB[黑]PW[白])"), FileOf(gbk));
  EXPECT_EQ(Read("(;CA[Klingon];B[aa])"),
            "the encoding \"Klingon\" is not known");
  EXPECT_EQ(FileOf("label: x]CA[GBK]é\na1").label, "x]CA[GBK]é");
}

TEST(TextTest, EscapesAndLineBreaksAreReadAsTheSpecificationsSay) {
  const std::string sgf =
      "(;PB[An\\\r\nn\tLee\\\\]PW[Bob\nR\\ay]RU[Ren\\\nju];B[h\\\nh])";
  EXPECT_THAT(FileOf(sgf).player_ids, ElementsAre("Ann Lee\\", "Bob Ray"));
  EXPECT_EQ(Read(sgf), "7,7");
  const std::string pgn = R"([Black "\"Ann\"] \\"]
[ White  "Bob" ][My_Tag "x"][Site "PlayOK"]
% 1. a1
1. h8)";
  EXPECT_THAT(FileOf(pgn).player_ids, ElementsAre("\"Ann\"] \\", "Bob"));
  EXPECT_EQ(Read(pgn), "7,7");
}

}  // namespace
}  // namespace tictactoe::cli
