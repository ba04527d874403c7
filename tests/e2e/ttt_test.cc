#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(LocalPlayTest, TwoPeoplePlayFromAPipe) {
  const Finished play =
      RunToEnd({"client/ttt", "play", "--people", "2"},
               "help\na1\nzz9x\na1\n1,0\nundo\nA2\r\nb1\nb2\nhint\nc1\n");
  EXPECT_EQ(play.code, 0);
  EXPECT_THAT(play.out,
              AllOf(HasSubstr("resign"), HasSubstr("is not a cell"),
                    HasSubstr("the cell is taken"), HasSubstr("c1 wins."),
                    HasSubstr("  1 *X**X**X* 0\n"), HasSubstr("X wins."),
                    Not(HasSubstr("\x1b"))));
}

TEST(LocalPlayTest, ABotAnswersUnderGravity) {
  EXPECT_THAT(RunToEnd({"client/ttt", "play", "--preset", "connect-four",
                        "--bot", "best", "--second"},
                       "resign\n")
                  .out,
              AllOf(HasSubstr("Last move: d6"),
                    HasSubstr("bot1 (X) wins by resignation")));
}

class TttTest : public testing::Test {
 protected:
  Arguments Command(Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {"env", "TTT_SERVER=" + server_.address(), "client/ttt"});
    return arguments;
  }
  Finished Ttt(Arguments arguments, std::string_view input = "") {
    return RunToEnd(Command(std::move(arguments)), input);
  }

  Server server_;
  client::Client client_ = Connect(server_.address());
};

TEST_F(TttTest, ExitCodesTellFailuresApart) {
  EXPECT_EQ(Ttt({"new", "g"}).code, 0);
  EXPECT_THAT(Ttt({"move", "g", "b1", "--json"}).out,
              HasSubstr(R"("board":[".X.","...","..."])"));
  const Finished refused = Ttt({"move", "g", "0,1"});
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, HasSubstr("CELL_OCCUPIED"));
  EXPECT_EQ(Ttt({"move", "g", "b"}).code, 2);
  EXPECT_EQ(Ttt({"mvoe"}).code, 2);
  EXPECT_EQ(Ttt({"undo", "g"}).code, 0);
  EXPECT_THAT(Ttt({"show", "g", "--at", "2"}).out, HasSubstr("[X]"));
  EXPECT_THAT(Ttt({"replay", "g"}).out,
              HasSubstr("3. X takes the game back to move 0."));
  server_.process().Stop();
  EXPECT_EQ(Ttt({"show", "g", "--timeout", "0.2"}).code, 3);
}

TEST_F(TttTest, TwoSeatsAndAWatcherFollowOneGameLive) {
  ASSERT_OK(
      client_.CreateGame(Text("game_id: 'g' undo_window {} players: [{ "
                              "player_id: 'ann' }, { open: true }]")));
  Process watcher(Command({"watch", "g", "--after", "1"}));
  Process ann(Command({"play", "g", "--as", "ann"}), "a1\nb1\nc1\n");
  EXPECT_THAT(Ttt({"play", "g", "--as", "bob"}, "a2\nb2\n").out,
              HasSubstr("ann (X) wins."));
  EXPECT_EQ(ann.Wait(), 0);
  EXPECT_EQ(watcher.Wait(), 0);
  EXPECT_THAT(watcher.out(),
              AllOf(HasSubstr("bob joins."), HasSubstr("ann plays c1.")));
}

TEST_F(TttTest, ListFollowsPagesAndNamesCannotDriveTheTerminal) {
  for (int i = 0; i < 201; ++i) ASSERT_OK(client_.CreateGame({}));
  ASSERT_OK(client_.CreateGame(
      Text("players: [{ player_id: 'a\u202eb' }, { open: true }]")));
  const std::string listed = Ttt({"list"}).out;
  EXPECT_EQ(std::ranges::count(listed, '\n'), 202);
  EXPECT_THAT(listed, HasSubstr("a\\u202eb"));
}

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

TEST_F(TttTest, ABadImportNamesTheLineAndLeavesNoGame) {
  const Finished import = Ttt({"import", "-"}, "a1\nb2\n\na1\n");
  EXPECT_EQ(import.code, 2);
  EXPECT_THAT(import.err,
              AllOf(HasSubstr("line 4"), HasSubstr("the cell is taken")));
  EXPECT_EQ(Ttt({"list"}).out, "");
}

}  // namespace
}  // namespace tictactoe::test
