// Real game records, and files that were once misread, from the folder
// "records" beside the one that ORACLES names.

#include <cstdlib>

#include "tests/client/reading.h"
#include "tests/support/process.h"

namespace tictactoe::cli {
namespace {

std::string Bytes(const std::string& name) {
  const char* folder = std::getenv("ORACLES");
  return test::ReadFile(
      absl::StrCat(folder == nullptr ? "" : folder, "/../records/", name));
}

TEST(RecordsTest, TypedAndSavedFilesGiveTheirCells) {
  const std::string columns = "5,3 4,3 5,4 5,2";
  for (const auto& [name, options, cells] :
       std::vector<std::tuple<std::string, ReadOptions, std::string>>{
           {"csv-fields-shift.csv", kGomoku, "7,8 6,9 8,10"},
           {"csv-space-in-name.csv", kGomoku, "7,8 6,9"},
           {"csv-empty-note.csv", kGomoku, "7,8 6,9"},
           {"header-skipped-transposed.csv", kGomoku, "3,7 4,8"},
           {"joined-moves-dropped.txt", kGomoku, "7,7 8,8 6,9 8,7 9,6 6,7"},
           {"row-1-at-bottom.txt", With({{}, RowOne::kBottom}, kGomoku),
            "7,7 6,7 5,8"},
           {"columns-from-1.txt", With({1}, kConnectFour), columns},
           {"digit-string.txt", kConnectFour, columns},
           {"digit-string-one-move.txt", With({0}, kConnectFour),
            "5,0 4,0 3,0 5,3"},
           {"connect-four-row-1-at-bottom.txt", kConnectFour, columns},
           {"gomocup.psq", {}, "7,7 6,8 8,8"},
           {"gomoku.sgf", {}, "7,7 6,8 8,8"},
           {"result-token.pgn", kGomoku, "7,7 6,8 8,9 O-out"}}) {
    EXPECT_EQ(Read(Bytes("failing/" + name), options), cells) << name;
  }
  EXPECT_THAT(Read(Bytes("failing/digit-string-one-move.txt"), kConnectFour),
              testing::HasSubstr("--count-from 0"));
}

TEST(RecordsTest, WhatAFileStatesIsHonouredOrRefused) {
  for (const auto& [name, options, said] :
       std::vector<std::tuple<std::string, ReadOptions, std::string>>{
           {"list-newest-first.txt", kGomoku, "no move 1 here, but move 3"},
           {"list-two-columns.txt", kGomoku, "no move 2 here, but move 3"},
           {"table-out-of-order.csv", kGomoku, "no move 1 here, but move 2"},
           {"list-missing-move.txt", kGomoku, "no move 3 here, but move 4"},
           {"list-o-starts.txt", kGomoku, "X, or Black, must begin"},
           {"table-side-columns.csv", kGomoku, "^7,7 6,8 8,8 6,6$"},
           {"connect-four-numbered.txt", With({1}, kConnectFour),
            "^5,3 4,3 5,4 5,2$"},
           {"sgf-rule-number.sgf", {}, "move 9 .*renju"},
           {"sgf-rule-unknown.sgf", {}, "Caro.*--preset"},
           {"sgf-result-bare.sgf", {}, "^7,7 6,8 8,8 O-out$"},
           {"sgf-result-contradicts.sgf", {}, "O wins.*X wins"},
           {"sgf-renju-foul.sgf", {}, "^([0-9],[0-9].){8} O wins by a ruling"},
           {"sgf-resign-move.sgf", {}, "^7,7 6,8 8,8 O-out$"},
           {"sgf-pass.sgf", {}, "a pass"},
           {"sgf-shift-jis.sgf", {}, "^7,7 6,8 8,8 9,9$"}}) {
    EXPECT_THAT(Read(Bytes("stated/" + name), options),
                testing::ContainsRegex(said))
        << name;
  }
  const auto file = [](const std::string& name) {
    return FileOf(Bytes("stated/" + name));
  };
  for (const char* name :
       {"sgf-rule-rif.sgf", "psq-rule-footer.psq", "pgn-variant.pgn"})
    EXPECT_EQ(file(name).rules, engine::Rules::Renju()) << name;
  EXPECT_EQ(file("sgf-exact-five-number.sgf").steps.size(), 12);
  EXPECT_EQ(FileOf(Bytes("stated/pgn-size.pgn"), kGomoku).rules,
            (engine::Rules{19, 19, 5}));
  EXPECT_THAT(file("sgf-gbk-names.sgf").player_ids,
              testing::ElementsAre("黑方", "白方"));
}

TEST(RecordsTest, AFileWithTwoReadingsIsReadRightlyOrRefused) {
  for (const auto& [name, options, said] :
       std::vector<std::tuple<std::string, ReadOptions, std::string>>{
           {"psq-odd-opening-forfeit.psq", {}, "^([0-9],[0-9].){5} X wins"},
           {"psq-odd-opening-five.psq", {}, "^([0-9],[0-9] ){8}2,6$"},
           {"pgn-game-tag.pgn", {}, "which game.*--preset"},
           {"pgn-game-tag.pgn",
            {{engine::Rules::TicTacToe()}},
            "^1,1 2,0 2,1 2,2 0,1$"},
           {"pgn-grid-tag.pgn", {}, "which game.*--rows and -k"},
           {"one-game-a-line.txt", kGomoku, "3 games.*--game.*one-game"},
           {"winner-first.txt", kGomoku, "2 games"},
           {"winner-first.txt", OnlyGame(1, kGomoku), "^7,7 .* 11,7$"},
           {"winner-first.txt", OnlyGame(2, kGomoku), "^0,0 .* 11,7$"},
           {"positions-with-scores.txt", kConnectFour, "more than its string"},
           {"table-two-countings.csv", kGomoku, "several fields.*--row-field"},
           {"list-bare-result.txt", {}, "^1,1 0,0 0,1 0,2 X-out$"}}) {
    EXPECT_THAT(Read(Bytes("misread/" + name), options),
                testing::ContainsRegex(said))
        << name;
  }
  EXPECT_THAT(TakenAs(Bytes("misread/foreign.json")),
              testing::HasSubstr("JSON"));
  EXPECT_THAT(TakenAs(Bytes("misread/foreign.xml")), testing::HasSubstr("XML"));
}

TEST(RecordsTest, RealGamesEndAsTheyDid) {
  for (const auto& [name, options, moves, winner] :
       std::vector<std::tuple<std::string, ReadOptions, int, char>>{
           {"gomocup2008-0x13-20.psq", {}, 20, 'O'},
           {"gomocup2008-0x1-23.psq", {}, 23, '.'},
           {"playok-1.pgn", {}, 37, 'X'},
           {"playok-2.pgn", {}, 25, 'X'},
           {"playok-overline.pgn", {}, 48, 'O'},
           {"renju-tool-1.sgf", {}, 10, '.'},
           {"llm-benchmark-tic-tac-toe.csv", With({1}), 5, 'X'},
           {"llm-benchmark-connect-four.csv", With({1}, kConnectFour), 7, 'X'},
           {"llm-benchmark-gomoku.csv", With({1}, kGomoku), 9, 'X'}}) {
    SCOPED_TRACE(name);
    const auto reading = ReadGame(Bytes("public/" + name), options);
    ASSERT_OK(reading);
    std::vector<engine::Cell> cells;
    for (const GameFile::Step& step : reading->file.steps)
      cells.push_back(step.cell.value());
    const engine::Game game =
        engine::Game::Replay(reading->file.rules, cells).value();
    EXPECT_EQ(game.move_count(), moves);
    EXPECT_EQ(engine::Symbol(game.winner()), winner);
  }
}

}  // namespace
}  // namespace tictactoe::cli
