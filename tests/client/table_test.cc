#include "tests/client/reading.h"

namespace tictactoe::cli {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(TableTest, FindsTheFieldsByName) {
  for (const char* text : {
           "who,ply,row,col,note\nMary Ann,1,0,1,\nJo Bo,2,2,0,",
           "note,row,col\n\"a, \"\"b\"\"\nplayer: 1,1\",0,1\n,2,0",
           "note,row,col\n5\" board,0,1\n6\" board,2,0",
           "name;col;row\nLee, Ann;1;0\nRay, Bob;0;2",
           "name\trow\t\tcol\nAnn Lee\t0\t\t1\n\t2\t\t0",
           "name      row col\n\"Ann Lee\"   0   1\nBob         2   0",
           "| row | col |\n|---|---|\n| 0 | 1 |\n| 2 | 0 |",
           "sep=;\nClub night;;\n;;\nRow;Column;\n0;1;\n;;\n2;0;",
           ",row,col\n0,0.0,1.0\n1,2.00,0.00",
           "row,col\n0.000e+00,1.000e+00\n2E+00,0",
           "stone_col,stone_row\n1,0\n0,2",
           "Rows,Cols,MoveRow,MoveCol\n3,3,0,1\n3,3,2,0",
           "MOVECOL,MOVEROW\n1,0\n0,2",
           "row_time,row,col\n5,0,1\n7,2,0",
           "move;col\n1;b1\n2;a3",
           "x,y\n1,0\n0,2",
           "col,row\nb,1\nA,3",
           "player,cell\nAnn Lee,b1\nBob,\"(2, 0)\"",
           "ply,player,move\n1,Ann,b1\n2,Bob,a3",
           "row col\n0,1\n(2, 0) # a corner, early",
           "row,col\n(0,1)\n2 0",
       }) {
    EXPECT_EQ(Read(text), "0,1 2,0") << text;
  }
  EXPECT_EQ(TakenAs("y;x\n0;1"),
            "a table with moves under \"y\" and \"x\"; 3×3, 3 in a row; "
            "numbers count from 0; row 0 at the top");
}

TEST(TableTest, FlagsNameTheFieldsThatNothingElseDoes) {
  EXPECT_EQ(
      Read("Spalte;Zeile\n1;0", {.row_field = "zeile", .col_field = "Spalte"}),
      "0,1");
  const std::string two = "best_row,played_row,col\n1,0,1";
  EXPECT_THAT(Read(two), StartsWith("line 1: several fields could hold"));
  EXPECT_EQ(Read(two, {.row_field = "played_row"}), "0,1");
  EXPECT_THAT(Read(two, {.row_field = "rank"}), StartsWith("no header has"));
  EXPECT_THAT(Read("rank,col\n0,1"), StartsWith("line 2: row \"\", column"));
}

TEST(TableTest, FieldsThatCouldBothBeTheCellNeedAChoice) {
  for (const char* text : {"row0,col0,row,col\n0,1,1,2", "x,y,row,col\n1,0,1,2",
                           "move,row,col\nb1,1,2"}) {
    EXPECT_THAT(Read(text), StartsWith("line 1: several fields could hold"))
        << text;
    EXPECT_EQ(
        Read(text, {.notation = {1}, .row_field = "row", .col_field = "col"}),
        "0,1");
  }
  EXPECT_EQ(Read("move,row,col\nb1,1,2", {.col_field = "move"}), "0,1");
}

TEST(TableTest, NoFieldStandsInForAnother) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"who,ply,row,col,note\nAnn Lee,1,0,1", "the header has 5 fields"},
           {"row,col\n1,1\n0,1,2", "line 3: the header has 2 fields"},
           {"ply,row,col\n1,,2", R"(line 2: row "", column "2" is no cell)"},
           {"row,col\nn/a,1\n0,1", R"(line 2: row "n/a", column "1")"},
           {"row,col\n1,1 2", R"(line 2: row "1", column "1,2")"},
           {"who,row,col\nAnn,0,1\nBob,1,1\nTotal,1,2",
            "line 4: a row of totals"},
           {"row,col\n0.5,1", "line 2"}}) {
    EXPECT_THAT(Read(text), HasSubstr(error));
  }
}

TEST(TableTest, OneOfSeveralGamesMustBeChosen) {
  for (const char* text : {"game_id,row,col\na,1,1\nb,0,1\na,2,2\nb,2,0",
                           "Game,row,col\n1,1,1\n,2,2\n2,0,1\n,2,0",
                           "move,row,col\n1,1,1\n2,2,2\n1,0,1\n2,2,0",
                           "row,col\n1,1\n2,2\nrow,col\n0,1\n2,0"}) {
    EXPECT_THAT(Read(text), StartsWith("it holds 2 games")) << text;
    EXPECT_EQ(Read(text, OnlyGame(1)), "1,1 2,2") << text;
    EXPECT_EQ(Read(text, OnlyGame(2)), "0,1 2,0") << text;
  }
}

TEST(TableTest, EachSideMayHaveAFieldOfItsOwn) {
  for (const char* text :
       {"No,Black,White\n1,b2,b1\n2,a3,", "#;X;O\n1.;1,1;0,1\n2.;2,0",
        "Move Black White\n1. b2 b1\n2. a3",
        "Move,Player 1,Time,Player 2,Time\n1,b2,5,b1,7\n2,a3,2,,",
        "No,Black,White\n1,b2,\n2,,b1\n3,a3,"}) {
    EXPECT_EQ(Read(text), "1,1 0,1 2,0") << text;
  }
  EXPECT_EQ(Read("No,Yellow,Red\n1,3,3\n2,4,1-0", kConnectFour),
            "5,3 4,3 5,4 O-out");
  EXPECT_THAT(Read("Black,White\nb2,\na3,b1"),
              HasSubstr("another player's turn"));
  EXPECT_THAT(Read("No,X,O\n1,b2,b1\n3,a3,c1"),
              HasSubstr("there is no move 2"));
  EXPECT_THAT(Read("No,White,Black\n1,b2,b1"), HasSubstr("must begin"));
}

TEST(TableTest, AFieldThatSaysWhoMovedIsChecked) {
  for (const char* text :
       {"player,cell\nB,a1\nA,b1\nb,c1", "side,cell\n1,a1\n-1,b1\n1,c1",
        "player,cell\nbot,a1\nbot,b1\nbot,c1", "turn,cell\nX,a1\n,b1\nx,c1"}) {
    EXPECT_EQ(Read(text), "0,0 0,1 0,2") << text;
  }
  for (const char* text :
       {"mark,cell\nX,a1\nX,b1", "stone,cell\nBlack,a1\nBlack,b1",
        "player,cell\nAnn,a1\nAnn,b1\nBob,c1", "turn,cell\nX,a1\nO,b1\nO,c1"}) {
    EXPECT_THAT(Read(text), HasSubstr("another player's turn")) << text;
  }
  EXPECT_THAT(Read("player,colour,cell\nAnn,White,a1"),
              HasSubstr("must begin"));
}

TEST(TableTest, FieldsMayStateTheRulesTheSizeAndTheResult) {
  EXPECT_EQ(Read("GameType,col,Result\nconnect-four,3,winner1st"), "5,3 O-out");
  EXPECT_EQ(Read("player,cell,winner\nAnn,a1,\nBob,b1,bob"), "0,0 0,1 X-out");
  EXPECT_EQ(Read("cell,Outcome\na1,X wins"), "0,0 O-out");
  EXPECT_EQ(FileOf("size,cell\n19,a1", kGomoku).rules.rows, 19);
  EXPECT_THAT(Read("rule,cell\nCaro,a1"),
              StartsWith("line 2: the rule \"Caro\""));
}

TEST(TableTest, NumbersMayCountOnThroughSeveralGames) {
  const std::string first = "No,game,cell\n1,a,a1\n2,a,b1\n";
  EXPECT_EQ(Read(first + "3,b,c1\n4,b,c2", OnlyGame(2)), "0,2 1,2");
  EXPECT_THAT(Read(first + "2,b,c1\n1,b,c2", OnlyGame(2)),
              HasSubstr("there is no move 1"));
  EXPECT_THAT(Read("No,Move\n1,a1\n3,b1"), HasSubstr("there is no move 2"));
}

}  // namespace
}  // namespace tictactoe::cli
