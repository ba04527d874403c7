// What a file says about its game, in every format that can say it.

#include "tests/client/reading.h"

namespace tictactoe::cli {
namespace {

using engine::Rules;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

// A game of one move in each format.
std::vector<std::string> WithRule(const std::string& rule) {
  return {"(;GM[4]\nRU[" + rule + "];B[aa])",
          "[Event \"?\"]\n[Variant \"" + rule + "\"]\n1. a1",
          "Piskvorky 15x15, 0:0, 0\n1,1,0\nann\nbob\n-1\n2," + rule,
          "Rules: gomoku\nRule: " + rule + "\na1"};
}

TEST(RulesTest, AStatedRuleIsApplied) {
  const Rules exact = {15, 15, 5, /*gravity=*/false, /*exact_length=*/true};
  for (const auto& [rule, rules] : std::vector<std::pair<std::string, Rules>>{
           {"Renju", Rules::Renju()},
           {"RIF", Rules::Renju()},
           {"Soosyrv-8", Rules::Renju()},
           {"Standard2", exact},
           {"Freestyle15_1", Rules::Gomoku()},
           {"Gomoku", Rules::Gomoku()}}) {
    for (const std::string& text : WithRule(rule)) {
      // In PGN, "Standard" could be that of any game.
      if (rules != exact || text[0] != '[')
        EXPECT_EQ(FileOf(text).rules, rules) << text;
      EXPECT_EQ(FileOf(text, kGomoku).rules, rules) << text;
    }
  }
  EXPECT_EQ(FileOf("(;RU[0])").rules, Rules::Gomoku());
  EXPECT_EQ(FileOf("(;RU[1])").rules, exact);
  EXPECT_EQ(FileOf("(;RU[4])").rules, Rules::Renju());
  EXPECT_EQ(FileOf("(;RU[rows=9 win_length=4])", kGomoku).rules,
            (Rules{9, 9, 4}));
  EXPECT_EQ(FileOf("[GameType \"61,15\"][Rule \"renju\"]").rules,
            Rules::Renju());
  EXPECT_EQ(FileOf("Variant: standard\nd", kConnectFour).rules,
            Rules::ConnectFour());
}

TEST(RulesTest, AnUnknownRuleNeedsAFlag) {
  for (const std::string& text : WithRule("Caro")) {
    EXPECT_THAT(
        Read(text),
        EndsWith(
            "\"Caro\" is not known for this game; override it with --preset"));
    EXPECT_THAT(Read(text, {{.rows = 15}}), HasSubstr("is not known"));
    EXPECT_THAT(TakenAs(text, kGomoku), HasSubstr("\"Caro\" overridden"));
  }
  EXPECT_THAT(Read("(;GM[4]\nRU[8])"), StartsWith("line 2: the rule \"8\""));
}

TEST(RulesTest, AStatedSizeIsApplied) {
  for (const char* text : {"(;GM[4]SZ[19])", "[Size \"19\"]",
                           "[BoardSize \"19x19\"]", "Board size: 19 x 19\na1",
                           "Size:;19;\na1;;", "Board\u00a0size:\u00a019\na1"}) {
    EXPECT_EQ(FileOf(text, kGomoku).rules, (Rules{19, 19, 5})) << text;
    EXPECT_THAT(Read(text, {{.rows = 15, .win_length = 5}}),
                HasSubstr("or from the flags"));
  }
  EXPECT_EQ(Read("Size: 6x7\nd", kConnectFour), "5,3");
  EXPECT_THAT(Read("Size: 7x8\nd", kConnectFour), EndsWith("--rows"));
  EXPECT_THAT(Read("[Size \"big\"]", kGomoku),
              StartsWith("line 1: the size \"big\" is not known"));
  EXPECT_EQ(FileOf("[Size \"big\"]", {{.rows = 9, .win_length = 5}}).rules,
            (Rules{9, 9, 5}));
}

TEST(RulesTest, StatementsMustAgree) {
  EXPECT_EQ(Read("[GameType \"61,15\"]\n[Size \"19\"]"),
            "line 1: the size \"15\" differs from another, or from the flags");
  for (const char* text : {"(;RU[0]RU[1])", "rules: rows=4\nrules: rows=5\na1",
                           "[Variant \"Renju\"][Rule \"misere\"]"}) {
    EXPECT_THAT(Read(text), HasSubstr("differs from another")) << text;
  }
}

// A game in each format that X has won on the board, and a result after it.
std::vector<std::string> WonByX(const std::string& result) {
  return {"(;RU[rows=3]RE[" + result + "];B[aa];W[ab];B[ba];W[bb];B[ca])",
          "[Result \"" + result +
              "\"][Variant \"tic-tac-toe\"]\n1. a3 a2 2. b3 b2 3. c3",
          "a1 a2 b1 b2 c1\nResult: " + result};
}

TEST(ResultTest, AStatedResultEndsAnOpenGame) {
  for (const auto& [result, ending] :
       std::vector<std::pair<std::string, std::string>>{
           {"B", " O-out"},
           {"W+R", " X-out"},
           {"b+", " O-out"},
           {"1-0", " O-out"},
           {"0 : 1", " X-out"},
           {"White wins on time", "; O wins on time"},
           {"B+Time", "; X wins on time"},
           {"W+F", "; O wins by a ruling"},
           {"Black won by a coin toss",
            "; X wins by a ruling: Black won by a coin toss"},
           {"O resigned", " O-out"},
           {"Black\u00a0wins", " O-out"},
           {"Draw", " drawn"},
           {"½–½", " drawn"},
           {"?", ""},
           {"Void", "; aborted by a ruling"}}) {
    for (const std::string& text :
         {"(;RE[" + result + "];B[aa])",
          "[Site \"PlayOK\"][Result \"" + result + "\"]\n1. a15 *",
          "Result: " + result + "\na1", "a1\nWinner: " + result}) {
      EXPECT_EQ(Read(text), "0,0" + ending) << text;
    }
  }
  EXPECT_EQ(
      Read("[Variant \"gomoku\"][Termination \"Time forfeit\"]\n1. a15 0-1"),
      "0,0; O wins on time");
  EXPECT_EQ(Read("(;RE[0];B[aa])"), "0,0 drawn");
  EXPECT_EQ(Read("(;RE[B+R];B[aa];W[resign])"), "0,0 O-out");
  EXPECT_EQ(Read("player: a\nplayer: b\nplayer: c\na1\nWinner: O"),
            "0,0 X-out A-out");
}

TEST(ResultTest, GomocupsLastLineCountsProgramsAndNotColours) {
  const auto psq = [](std::string_view moves, int number) {
    return absl::StrCat("Piskvorky 15x15, 11:11, 0\n", moves, "ann\nbob\n-1\n",
                        number, ",Freestyle");
  };
  const std::string odd = "1,1,0\n9,9,40\n2,1,35\n";
  const std::string even = "1,1,0\n9,9,0\n2,1,35\n";
  const std::string black = "; X wins by a ruling: the loser forfeited";
  EXPECT_THAT(Read(psq(odd, 2)), EndsWith(black));
  EXPECT_THAT(Read(psq(even, 1)), EndsWith(black));
  EXPECT_THAT(Read(psq(odd + "9,7,5\n", 1)), HasSubstr("; O wins"));
  for (const std::string& text : {psq(odd, 1), psq(even, 2)}) {
    EXPECT_THAT(Read(text),
                EndsWith("--assume black-won or --assume white-won"));
    EXPECT_THAT(Read(text, Assuming(Assumption::kBlackWon)), EndsWith(black));
    EXPECT_THAT(Read(text, Assuming(Assumption::kWhiteWon)),
                HasSubstr("; O wins"));
  }
  const std::string five = odd + "9,7,5\n3,1,5\n9,5,5\n4,1,5\n9,3,5\n5,1,5\n";
  EXPECT_THAT(Read(psq(five, 1)), EndsWith("2,8 0,4"));
  EXPECT_THAT(Read(psq(five, 2)), EndsWith("2,8 0,4"));
  EXPECT_THAT(Read(psq(five, 0)), HasSubstr("states \"draw\""));
  EXPECT_THAT(Read(psq(odd, 0)), EndsWith(" drawn"));
  EXPECT_THAT(Read(psq(odd, 7)), HasSubstr("result \"7\" is not X"));
}

TEST(ResultTest, AResultMustBeKnownAndAgreeWithTheBoard) {
  for (const auto& [result, said] :
       std::vector<std::pair<std::string, std::string>>{
           {"B+", "0,0 1,0 0,1 1,1 0,2"},
           {"W+", R"(states "O wins", but its moves give "X wins")"},
           {"draw", R"(states "draw", but its moves give "X wins")"},
           {"W+T", R"(states "O wins on time", but its moves give "X wins")"},
           {"W+F", "0,2; O wins by a ruling"},
           {"Jan-00", "\"Jan-00\" is not X, O or draw"}}) {
    for (const std::string& text : WonByX(result))
      EXPECT_THAT(Read(text), EndsWith(said)) << text;
  }
  for (const char* text :
       {"a1 a2 b1 b2 c1 0-1", "[Site \"PlayOK\"][Result \"1-0\"]\n1. h8 0-1",
        "a1\nout: X\nResult: X", "a1\ndraw: agreed\nResult: X",
        "(;RE[W+];B[aa];W[resign])"}) {
    EXPECT_THAT(Read(text), testing::ContainsRegex(
                                "but its moves give|differs from another"))
        << text;
  }
  EXPECT_THAT(Read("Game 1\na1\nResult: X\nGame 2\nb1", OnlyGame(2)),
              StartsWith("line 3: among several games"));
}

TEST(ResultTest, ARenjuGameThatEndsInAFoulIsLost) {
  const std::string foul =
      "(;RU[Renju];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh]";
  for (const char* end : {")", "RE[W+F])"}) {
    EXPECT_THAT(
        Read(foul + end),
        EndsWith("8,7 6,0; O wins by a ruling: X made a forbidden move"));
    EXPECT_THAT(TakenAs(foul + end), EndsWith("left off the board"));
  }
  EXPECT_THAT(Read(foul + "RE[B+])"), HasSubstr("differs from another"));
  EXPECT_THAT(Read(foul + ";W[ai])"), StartsWith("line 1: move 9 "));
}

TEST(TurnsTest, WhatTheGamesHaveNoRoomForIsRefusedByName) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"(;B[hh];W[];B[ii])", "it follows a pass"},
           {"(;B[hh];W[tt];B[ii])", "it follows a pass"},
           {"(;B[pass];W[ii])", "it follows a pass"},
           {"[Site \"PlayOK\"]\n1. h8 -- 2. i9", "it follows a pass"},
           {"[FEN \"15/7x7\"]\n1. a1", "FEN sets up a position"},
           {"(;B[hh];AE[hh])", "AE sets up a position"},
           {"(;W[hh])", "X, or Black, must begin"},
           {"O a1\nX b1", "X, or Black, must begin"}}) {
    EXPECT_THAT(Read(text), HasSubstr(error)) << text;
  }
  EXPECT_THAT(TakenAs("(;B[hh];W[])"), EndsWith("its passes left out"));
}

}  // namespace
}  // namespace tictactoe::cli
