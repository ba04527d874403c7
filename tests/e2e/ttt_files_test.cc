#include <filesystem>

#include "tests/e2e/ttt.h"

namespace tictactoe::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(TttTest, AnalyzeAndReviewShowWhatIsProven) {
  ASSERT_EQ(Ttt({"import", "-", "--id", "g"}, "b2 b1 b3").code, 0);
  EXPECT_THAT(Ttt({"review", "g"}).out,
              AllOf(HasSubstr("2. O b1   ?  threw away a draw"),
                    HasSubstr("3. X b3   ?  threw away a win")));
  EXPECT_THAT(Ttt({"analyze", "g"}).out, HasSubstr("  D  "));
}

TEST_F(TttTest, ImportReadsWhatExportWrote) {
  ASSERT_OK(client_.CreateGame(
      Text(R"(game_id: "g" label: "# 1" rules { preset: PRESET_CONNECT_FOUR }
      players: [{ player_id: " a \"b\", " }, { player_id: "é" }, { player_id: "c" }])")));
  ASSERT_OK(PlayAll(client_, "g", "53 43"));
  ASSERT_OK(client_.Resign(Text("game_id: 'g' player_id: 'c'")));
  ASSERT_OK(PlayAll(client_, "g", "33"));
  const std::string exported = Ttt({"export", "g"}).out;
  EXPECT_THAT(Ttt({"import", "-", "--id", "copy", "--json"}, exported).out,
              HasSubstr(R"("moveCount":3)"));
  EXPECT_EQ(Ttt({"export", "copy"}).out, exported);
  EXPECT_EQ(
      Ttt({"import", "-", "--id", "drawn"}, exported + "draw: agreed\n").code,
      0);
  EXPECT_EQ(Ttt({"export", "drawn"}).out, exported + "draw: agreed\n");
}

TEST_F(TttTest, AHistoryOfSeveralRepliesIsReadWhole) {
  Ttt({"new", "g", "--per-move=9000"});
  for (int i = 0; i < 1100; ++i) {
    ASSERT_OK(client_.AdjustClock(
        Text("game_id: 'g' pause: true note: '", std::string(1000, 'n'), "'")));
  }
  Ttt({"end", "g", "--draw", "--note=enough"});
  EXPECT_THAT(Ttt({"export", "g"}).out,
              testing::EndsWith("note: \"enough\"\n"));
  const std::string replay = Ttt({"replay", "g", "--json"}).out;
  EXPECT_EQ(std::ranges::count(replay, '\n'), 1102);
  EXPECT_EQ(replay.find("\"board\""), replay.rfind("\"board\""));
}

TEST_F(TttTest, ABadImportNamesTheLineAndLeavesNoGame) {
  const Finished import = Ttt({"import", "-"}, "a1\nb2\n\na1\n");
  EXPECT_EQ(import.code, 2);
  EXPECT_THAT(import.err,
              AllOf(HasSubstr("line 4"), HasSubstr("the cell is taken")));
  EXPECT_EQ(Ttt({"list"}).out, "");
}

TEST_F(TttTest, AnImportSaysWhatItTookTheFileToBe) {
  const Finished import =
      Ttt({"import", "-", "--id=g", "--game=2", "--count-from=1"},
          "game;Name;row;col\n1;Ann Lee;1;1\n2;Bob Ray;3;1\n");
  EXPECT_THAT(import.err, AllOf(HasSubstr("game 2 of 2"),
                                HasSubstr("numbers count from 1")));
  EXPECT_HAS(State("g"), "game { move_count: 1 last_move { row: 2 col: 0 } }");
}

TEST_F(TttTest, ARenjuFoulImportsAsALoss) {
  const Finished import =
      Ttt({"import", "-", "--id=g"},
          "(;CA[ISO-8859-1]PB[Zo\xeb]PW[Ann]RU[4]RE[W+F]"
          ";B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])");
  EXPECT_THAT(import.err, HasSubstr("foul is left off the board"));
  EXPECT_HAS(State("g"), R"(game { move_count: 8 winner_id: "Ann"
      players: [{ player_id: "Zoë" }, { player_id: "Ann" }] })");
}

TEST_F(TttTest, EveryVariantGoesThroughEveryFormat) {
  for (const std::string variant : {"misere", "renju", "ultimate"}) {
    Ttt({"new", variant, "--variant", variant, "--initial-moves=a1 b2"});
    const std::string text = Ttt({"export", variant}).out;
    EXPECT_THAT(text, HasSubstr("variant=" + variant));
    for (const std::string format : {"text", "sgf", "psq"}) {
      Ttt({"import", "-", "--id", variant + format},
          Ttt({"export", variant, "--format", format}).out);
      EXPECT_EQ(Ttt({"export", variant + format}).out, text) << format;
    }
    EXPECT_THAT(Ttt({"analyze", variant, "--time=0.01"}).out,
                HasSubstr(variant + ": X vs O"));
  }
}

TEST(TttFilesTest, AFileIsStudiedWithoutAServer) {
  const std::string path = TempPath("game.txt");
  WriteFile(path, "b2 b1 b3\ndraw: agreed");
  EXPECT_THAT(LocalTtt({"review", path}).out,
              AllOf(HasSubstr("3. X b3   ?  threw away a win"),
                    HasSubstr("Draw by agreement.")));
  EXPECT_THAT(
      LocalTtt({"analyze", "-", "--json"}, "a1 a2 b1 b2").out,
      HasSubstr(R"({"cell":{"row":0,"col":2},"outcome":"OUTCOME_WIN")"));
  const Finished over = LocalTtt({"analyze", "-"}, "a1 a2 b1 b2 c1");
  EXPECT_EQ(over.code, 2);
  EXPECT_THAT(over.err, HasSubstr("the game is over"));
  EXPECT_THAT(
      LocalTtt({"review", "-", "--time=0.01"}, "[Site \"PlayOK\"]\n1. a1").out,
      HasSubstr("1. X a1"));
}

TEST(TttFilesTest, AnEstimateIsShownAndNeverAsAProof) {
  const std::string board =
      LocalTtt({"analyze", "-", "--variant=ultimate", "--time=0.5"}, "e5").out;
  EXPECT_THAT(board, testing::ContainsRegex(
                         "looks best, with an estimated [0-9]+% of the points, "
                         "though nothing is proven"));
  const std::string cells = board.substr(0, board.find("to move"));
  EXPECT_THAT(cells, testing::ContainsRegex("~[0-9]+"));
  EXPECT_EQ(cells.find_first_of("WLD"), std::string::npos) << cells;
  EXPECT_THAT(
      LocalTtt({"review", "-", "--variant=ultimate", "--time=0.01"}, "e5").out,
      testing::ContainsRegex("1. X e5 +not proven; estimated [0-9]+% before it "
                             "and [0-9]+% after"));
}

TEST(TttFilesTest, MakingTheLineInMisereIsNoWin) {
  EXPECT_THAT(
      LocalTtt({"review", "-", "--variant=misere"}, "b2 a1 c3 b1 a2 c1").out,
      AllOf(testing::ContainsRegex(R"(6\. O c1 +\?+ +threw away)"),
            HasSubstr("X wins.")));
}

TEST_F(TttTest, AGamesIdGoesBeforeAFileOfThatName) {
  const std::filesystem::path folder = TempPath("folder");
  std::filesystem::create_directory(folder);
  WriteFile(folder / "g", "c3");
  const Arguments review = {
      "env",    "-C", folder,     std::filesystem::absolute("client/ttt"),
      "review", "g",  "--server", server_.address()};
  EXPECT_THAT(RunToEnd(review).out, HasSubstr("1. X c3"));
  Ttt({"new", "g", "--initial-moves=a1"});
  EXPECT_THAT(RunToEnd(review).out, HasSubstr("1. X a1"));
}

TEST(TttFilesTest, AGameIsSavedOverNoOtherFile) {
  const std::string kept = TempPath("Kept.txt");
  const std::string sgf = TempPath("Early.sgf");
  const std::string precious = TempPath("precious");
  WriteFile(precious, "mine");
  EXPECT_THAT(
      LocalTtt({"play", "--people=2", "--save", kept},
               "b2\nsave " + sgf + "\nsave " + precious + "\na1\nresign\n")
          .out,
      HasSubstr("exists already"));
  EXPECT_THAT(ReadFile(kept), testing::EndsWith("1,1\n0,0\nout: X\n"));
  EXPECT_THAT(ReadFile(sgf), testing::EndsWith(";B[bb])\n"));
  EXPECT_EQ(LocalTtt({"play", "--save", precious}).code, 2);
  EXPECT_EQ(ReadFile(precious), "mine");
}

}  // namespace
}  // namespace tictactoe::test
