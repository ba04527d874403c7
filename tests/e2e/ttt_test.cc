#include "tests/e2e/ttt.h"

namespace tictactoe::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(TttTest, ExitCodesTellFailuresApart) {
  EXPECT_EQ(Ttt({"new", "g"}).code, 0);
  EXPECT_THAT(Ttt({"move", "g", "b1", "--json"}).out,
              HasSubstr(R"("board":[".X.","...","..."])"));
  const Finished refused = Ttt({"move", "g", "0,1"});
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, HasSubstr("CELL_OCCUPIED"));
  EXPECT_EQ(Ttt({"move", "g", "b"}).code, 2);
  EXPECT_EQ(Ttt({"undo", "g"}).code, 0);
  EXPECT_THAT(Ttt({"show", "g", "--at", "2"}).out, HasSubstr("[X]"));
  EXPECT_THAT(Ttt({"replay", "g"}).out,
              HasSubstr("3. X takes the game back to move 0."));
  server_.process().Stop();
  EXPECT_EQ(Ttt({"show", "g", "--timeout", "0.2"}).code, 3);
}

TEST_F(TttTest, ListFollowsPagesAndNamesCannotDriveTheTerminal) {
  for (int i = 0; i < 201; ++i) ASSERT_OK(client_.CreateGame({}));
  ASSERT_OK(client_.CreateGame(
      Text("players: [{ player_id: 'a\u202eb' }, { open: true }]")));
  const std::string listed = Ttt({"list"}).out;
  EXPECT_EQ(std::ranges::count(listed, '\n'), 202);
  EXPECT_THAT(listed, HasSubstr("a\\u202eb"));
}

TEST(TttUsageTest, AnUnknownCommandIsNamed) {
  const Finished unknown = LocalTtt({"--json", "mvoe\x1b", "g", "b1"});
  EXPECT_EQ(unknown.code, 2);
  EXPECT_THAT(unknown.err, HasSubstr(R"(unknown command "mvoe\u001b")"));
  EXPECT_THAT(LocalTtt({"move"}).err, HasSubstr("see ttt move --help"));
  EXPECT_EQ(LocalTtt({"play", "--help"}).code, 0);
}

TEST_F(TttTest, NewTakesEverySetting) {
  ASSERT_EQ(Ttt({"new", "g", "--preset=connect-four", "--variant=misere",
                 "--initial-moves", "4 d5", "--count-from=1", "--metadata",
                 "room=a=b", "--first-move=600"})
                .err,
            "");
  EXPECT_HAS(State("g"), R"(game { initial_move_count: 2
      rules { variant: VARIANT_MISERE } last_move { row: 4 col: 3 }
      metadata { key: "room" value: "a=b" } clock { first_move { seconds: 600 } } })");
  Ttt({"new", "late", "-p", "a", "-p", "open", "--join-timeout=0.01"});
  EXPECT_HAS(FinalGame(client_, "late"), "end_reason: END_REASON_EXPIRED");
  EXPECT_THAT(Ttt({"new", "--metadata=k"}).err, HasSubstr("KEY=VALUE"));
  EXPECT_THAT(Ttt({"new", "--variant=renju", "--rows=9"}).err,
              HasSubstr("rows must be 15 in renju"));
}

TEST_F(TttTest, ResignEndResultsAndDelete) {
  for (const char* id : {"a", "b", "c", "d"})
    Ttt({"new", id, "-p", "ann", "-p", "bob", "--label=cup"});
  EXPECT_THAT(Ttt({"resign", "a"}).err, HasSubstr("--as"));
  EXPECT_THAT(Ttt({"resign", "a", "--as=bob"}).out,
              HasSubstr("ann (X) wins by resignation"));
  EXPECT_THAT(Ttt({"end", "c", "--winner=bob", "--note=late"}).out,
              HasSubstr("bob (O) wins by a ruling"));
  const Finished results = Ttt({"results", "--label=cup"});
  EXPECT_THAT(results.out, testing::MatchesRegex("a  [^\n]*\nc  [^\n]*\n"));

  EXPECT_EQ(Ttt({"end", "b"}).code, 2);
  EXPECT_EQ(Ttt({"end", "b", "--draw", "--abort"}).code, 2);
  EXPECT_THAT(Ttt({"end", "b", "--abort"}).out, HasSubstr("Aborted"));
  const size_t flag = results.err.find("--cursor");
  const std::string cursor =
      results.err.substr(flag, results.err.size() - flag - 1);
  EXPECT_THAT(Ttt({"results", "--label=cup", cursor}).out,
              testing::MatchesRegex("b  [^\n]*\n"));
  Process follower(Command({"results", "--follow"}));
  Ttt({"end", "d", "--draw"});
  EXPECT_TRUE(Eventually([&] {
    return follower.out().find("Draw by a ruling") != std::string::npos;
  }));

  EXPECT_EQ(Ttt({"delete", "a", "--expected-version=1"}).code, 1);
  EXPECT_EQ(Ttt({"delete", "a"}).out, "a is deleted.\n");
  EXPECT_EQ(Verdict(State("a")), "GAME_NOT_FOUND");
}

TEST_F(TttTest, EventsPrintsTheFeedFromACursor) {
  const auto cursor_of = [](const Finished& run) {
    const size_t flag = run.err.find("--cursor");
    return run.err.substr(flag, run.err.size() - flag - 1);
  };
  Ttt({"new", "a", "--label=cup"});
  Ttt({"new", "b"});
  const Finished now = Ttt({"events", "--from-now"});
  EXPECT_EQ(now.out, "");
  Ttt({"move", "a", "c1"});
  EXPECT_EQ(Ttt({"events", "--label=cup"}).out,
            "a  1. The game is created. X to move.\n"
            "a  2. X plays c1. O to move.\n");
  Ttt({"delete", "b"});
  EXPECT_EQ(Ttt({"events", cursor_of(now)}).out,
            "a  2. X plays c1. O to move.\nb  The game is deleted.\n");
  Process follower(Command({"events", "--follow"}));
  Ttt({"resign", "a", "--as=O"});
  EXPECT_TRUE(Eventually([&] {
    return follower.out().find("a  3. O resigns. X wins") != std::string::npos;
  }));
}

TEST_F(TttTest, ClockPausesResumesAndAddsTime) {
  EXPECT_THAT(Ttt({"new", "g", "--per-move=200000"}).out,
              testing::ContainsRegex("X to move by [0-9]{4}-[0-9]{2}-[0-9]{2} "
                                     "[0-9:]{8}, with 55h3[0-9ms]+ left\\."));
  EXPECT_THAT(Ttt({"clock", "g", "--pause", "--note=holiday"}).out,
              testing::ContainsRegex(
                  "X to move, with 55h3[0-9ms]+ left; the clock is paused"));
  EXPECT_EQ(Ttt({"clock", "g", "--add-time=90"}).code, 2);
  EXPECT_EQ(Ttt({"clock", "g", "--pause", "--resume"}).code, 2);
  EXPECT_EQ(Ttt({"clock", "g", "--add-time=90", "--player=X"}).code, 0);
  EXPECT_THAT(Ttt({"clock", "g", "--resume"}).out, HasSubstr("X to move by"));
  EXPECT_THAT(Ttt({"replay", "g"}).out,
              AllOf(HasSubstr("The clock is paused: holiday"),
                    HasSubstr("X is given 1m30s more."),
                    HasSubstr("The clock is resumed.")));
}

TEST_F(TttTest, IllegalMovesAndTimesAreShown) {
  Ttt({"new", "g", "--illegal-move-limit=2", "--total=9000"});
  Ttt({"move", "g", "b2"});
  EXPECT_EQ(Ttt({"move", "g", "b2"}).code, 1);
  EXPECT_THAT(
      Ttt({"show", "g"}).out,
      testing::ContainsRegex(
          "O: 2h[0-9ms]+ in all at the last event; 1 of 2 illegal moves"));
  EXPECT_THAT(Ttt({"events"}).out + Ttt({"show", "g", "--at=1"}).out,
              AllOf(HasSubstr("X to move by"), Not(HasSubstr(" left."))));
  Ttt({"move", "g", "z9"});
  EXPECT_THAT(
      Ttt({"replay", "g"}).out,
      AllOf(testing::ContainsRegex("2. X plays b2 after [^\n]*s\\."),
            HasSubstr("3. O tries b2, which is illegal: CELL_OCCUPIED."),
            HasSubstr("4. O tries a move off the board"),
            HasSubstr("X wins by the limit on illegal moves.")));
}

TEST_F(TttTest, ListFiltersByTurnAndTurnsRound) {
  Ttt({"new", "a", "-p", "ann", "-p", "bob"});
  Ttt({"new", "b", "-p", "bob", "-p", "ann"});
  EXPECT_THAT(Ttt({"list", "--next-player=bob"}).out,
              testing::MatchesRegex("b  [^\n]*\n"));
  EXPECT_THAT(Ttt({"list", "--newest-first"}).out,
              testing::MatchesRegex("b  [^\n]*\na  [^\n]*\n"));
}

TEST_F(TttTest, RefusalsNameCommandsAndNoCalls) {
  Ttt({"new", "g", "-p", "ann", "-p", "open"});
  EXPECT_EQ(Ttt({"move", "g", "a1"}).err,
            "ttt: GAME_NOT_STARTED: a seat is still open; ttt play GAME --as "
            "NAME takes it\n");
  const auto match = client_.CreateMatch(Text("match_id: 'm' rounds: 2"));
  ASSERT_OK(match);
  EXPECT_THAT(Ttt({"delete", match->match().game_ids(0)}).err,
              AllOf(HasSubstr("ttt delete --match"), Not(HasSubstr("Match"))));
  EXPECT_EQ(Ttt({"delete", "--match", "m"}).code, 0);
}

}  // namespace
}  // namespace tictactoe::test
