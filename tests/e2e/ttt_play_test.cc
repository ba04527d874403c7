#include "tests/e2e/ttt.h"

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
                    HasSubstr("  1 *X**X**X*\n"), HasSubstr("X wins."),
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

TEST(LocalPlayTest, AnyWordIsAName) {
  EXPECT_THAT(LocalTtt({"play", "--as=open", "--second"}).out,
              HasSubstr("open (O) to move."));
}

TEST(LocalPlayTest, TheBoardShowsOneWayOfCounting) {
  const auto drop_four = [](Arguments flags) {
    flags.insert(flags.end(),
                 {"play", "--people=2", "--rows=2", "--cols=5", "--gravity"});
    return LocalTtt(flags, "4\n").out;
  };
  EXPECT_THAT(drop_four({}), AllOf(HasSubstr("so 4 is column e"),
                                   HasSubstr("     a  b  c  d  e \n"
                                             "  1  .  .  .  .  . \n"
                                             "  2  .  .  .  . [X]\n"
                                             "Last move: e2.")));
  EXPECT_THAT(drop_four({"--count-from=1", "--row-one=bottom"}),
              HasSubstr("     1  2  3  4  5 \n"
                        "  2  .  .  .  .  . \n"
                        "  1  .  .  . [X] . \n"
                        "Last move: column 4."));
}

TEST(LocalPlayTest, PeopleCanAgreeADrawButBotsTakeNone) {
  EXPECT_THAT(LocalTtt({"play", "--people=3"},
                       "draw\ndecline\na1\ndraw\naccept\naccept\n")
                  .out,
              AllOf(HasSubstr("The offer is not taken."),
                    HasSubstr("Draw by agreement.")));
  EXPECT_THAT(LocalTtt({"play"}, "draw\n").out,
              HasSubstr("bots take no draws"));
}

TEST(LocalPlayTest, AnUndoTakesTheBotsWinningReplyBackToo) {
  const std::string out =
      LocalTtt({"play", "--bot=best", "--second", "--rows=2", "-k", "2"},
               "a1\nb2\nundo\n")
          .out;
  EXPECT_THAT(out, testing::ContainsRegex("wins.\nundo, or Enter to leave> "));
  EXPECT_THAT(out, testing::EndsWith("human (O) to move.\n> \n"));
}

TEST(LocalPlayTest, TheBoardShowsWhatAVariantForbids) {
  EXPECT_THAT(LocalTtt({"play", "--people=2", "--variant=renju"},
                       "f8\na1\ng8\na3\nh6\na5\nh7\na7\nh8\n")
                  .out,
              AllOf(HasSubstr(" X  X  # "), HasSubstr("# cannot be played."),
                    HasSubstr("threes")));
  EXPECT_THAT(
      LocalTtt({"play", "--variant=ultimate", "--bot=easy"}, "e5\n").out,
      HasSubstr("+ can be played."));
}

TEST_F(TttTest, UltimateLooksTheSameHereAndOnAServer) {
  const Arguments play = {"play", "--people=2", "--variant=ultimate"};
  const std::string moves = "e5\na1\nd4\n";
  const std::string here = LocalTtt(play, moves).out;
  EXPECT_THAT(here,
              AllOf(HasSubstr("must be in the centre small board"),
                    HasSubstr("  3  +  +  + | .  .  . | .  .  .     . . .\n"
                              "    ---------+---------+---------\n")));
  EXPECT_THAT(Ttt(play, moves).out, testing::EndsWith(here));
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

TEST_F(TttTest, OnlyWhoMayUndoIsInvitedTo) {
  const auto prompt = [&](const std::string& game, const std::string& player) {
    const std::string out = Ttt({"play", game, "--as", player}).out;
    return out.substr(out.rfind(".\n") + 2);
  };
  for (const char* policy : {"last-mover", "consent"}) {
    Ttt({"new", policy, "--undo", policy, "--undo-window=600"});
    ASSERT_OK(PlayAll(client_, policy, "00 10 01 11 02"));
    EXPECT_EQ(prompt(policy, "X"), "undo, or Enter to leave> \n");
  }
  EXPECT_EQ(prompt("last-mover", "O"), "Enter to leave> \n");
  EXPECT_EQ(prompt("consent", "O"), "undo, or Enter to leave> \n");
  Ttt({"new", "set", "--undo=consent", "--initial-moves=a1 a2 b1 b2"});
  ASSERT_OK(PlayAll(client_, "set", "02"));
  EXPECT_EQ(prompt("set", "O"), "Enter to leave> \n");
}

TEST_F(TttTest, AQuickMatchPairsTwoAndForgetsWhoGaveUp) {
  const auto waits = [](Process& player) {
    return Eventually(
        [&] { return player.out().find("Waiting") != std::string::npos; });
  };
  Process impatient(Command({"play", "--quick", "--as=cy"}));
  ASSERT_TRUE(waits(impatient));
  EXPECT_EQ(impatient.Stop(SIGINT), 128 + SIGINT);
  Process ann(Command({"play", "--quick", "--as=ann"}), "b2\naccept\n");
  ASSERT_TRUE(waits(ann));
  EXPECT_THAT(Ttt({"play", "--quick", "--as=bob"}, "draw\n").out,
              HasSubstr("ann (X) vs bob (O)"));
  EXPECT_EQ(ann.Wait(), 0);
  EXPECT_THAT(ann.out(), HasSubstr("Draw by agreement."));
}

}  // namespace
}  // namespace tictactoe::test
