#include "engine/game.h"

#include "engine/tic_tac_toe.h"
#include "tests/engine/boards.h"
#include "tests/support/expect.h"

namespace tictactoe::engine {
namespace {

using test::Drawn;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(TicTacToeTest, TheDiagonalWins) {
  TicTacToe game;
  EXPECT_EQ(game.Move(0, 0, Mark::kX), MoveResult::kSuccess);
  EXPECT_EQ(game.Move(0, 1, Mark::kO), MoveResult::kSuccess);
  EXPECT_EQ(game.Move(1, 1, Mark::kX), MoveResult::kSuccess);
  EXPECT_EQ(game.Move(0, 2, Mark::kO), MoveResult::kSuccess);
  EXPECT_EQ(game.Move(2, 2, Mark::kX), MoveResult::kWin);
  EXPECT_EQ(game.Move(1, 0, Mark::kO), MoveResult::kInvalid);
  EXPECT_TRUE(game.Undo());
  EXPECT_EQ(game.Move(1, 0, Mark::kX), MoveResult::kSuccess);
}

TEST(TicTacToeTest, IllegalMovesAreInvalidAndAFullBoardDraws) {
  TicTacToe game;
  EXPECT_FALSE(game.Undo());
  EXPECT_EQ(game.Move(0, 0, Mark::kO), MoveResult::kInvalid);
  EXPECT_EQ(game.Move(3, 0, Mark::kX), MoveResult::kInvalid);
  EXPECT_EQ(game.Move(0, -1, Mark::kX), MoveResult::kInvalid);
  for (const int cell : {0, 1, 2, 4, 3, 5, 7, 6}) {
    EXPECT_EQ(game.Move(cell / 3, cell % 3, game.game().turn()),
              MoveResult::kSuccess);
    EXPECT_EQ(game.Move(cell / 3, cell % 3, game.game().turn()),
              MoveResult::kInvalid);
  }
  EXPECT_EQ(game.Move(2, 2, Mark::kX), MoveResult::kDraw);
}

TEST(WinTest, LineDoesNotWrapAroundTheEdge) {
  EXPECT_FALSE(Drawn({}, {"..XX",  //
                          "X...",  //
                          "OO.."})
                   .over());
}

TEST(WinTest, FillingTheBoardWithALineWins) {
  const Game game = Drawn({}, {"XOX",  //
                               "OXO",  //
                               "OXx"});
  EXPECT_EQ(game.winner(), Mark::kX);
  EXPECT_EQ(game.turn(), Mark::kX);
  EXPECT_THAT(game.WinningLine(),
              ElementsAre(Cell{0, 0}, Cell{1, 1}, Cell{2, 2}));
  EXPECT_THAT(game.legal_moves(), IsEmpty());
}

TEST(WinTest, ALongerRunWinsUnlessTheLengthIsExact) {
  const std::vector<std::string> board = {"XXxX.",  //
                                          "O.O.O"};
  EXPECT_EQ(Drawn({}, board).WinningLine().size(), 4);
  EXPECT_FALSE(Drawn({.exact_length = true}, board).over());
}

TEST(GameTest, AnIllegalMoveSaysWhyAndChangesNothing) {
  Game game = Drawn({.gravity = true}, {"O..",  //
                                        "X.."});
  const Board before = game.board();
  EXPECT_EQ(game.Play(Move({1, 1}, Mark::kO)), Legality::kWrongTurn);
  EXPECT_EQ(game.Play(game.Landing(3)), Legality::kOutOfBounds);
  EXPECT_EQ(game.Play(game.Landing(0)), Legality::kColumnFull);
  EXPECT_EQ(game.Play(Cell{0, 1}), Legality::kUnsupported);
  EXPECT_EQ(game.board(), before);
  EXPECT_EQ(game.turn(), Mark::kX);
  EXPECT_EQ(Drawn({}, {"X.."}).Check(Move({0, 0}, Mark::kO)),
            Legality::kOccupied);
  EXPECT_EQ(Drawn({}, {"XXX", "OO."}).Check(Move({1, 2}, Mark::kO)),
            Legality::kGameOver);
}

TEST(GameTest, BadRulesAndBadReplaysNameTheCause) {
  EXPECT_EQ(test::Said(Game::Create({.rows = 1001})),
            "rows must be 1 to 1000, not 1001");
  EXPECT_EQ(test::Said(Game::Create({.win_length = 4})),
            "win_length must be 1 to 3, not 4");
  EXPECT_EQ(test::Said(Game::Create({.players = 9})),
            "players must be 2 to 8, not 9");
  EXPECT_EQ(test::Said(Game::Replay({}, std::vector<Cell>{{1, 1}, {1, 1}})),
            "move 2 (1,1): the cell is taken");
}

TEST(GameTest, AFullLineWinsOnTheLargestBoard) {
  Game game = *Game::Create({1000, 1000, 1000});
  for (int i = 0; i < 1000; ++i) {
    test::MustPlay(game, {i, 999 - i});
    if (i < 999) test::MustPlay(game, {i, i});
  }
  EXPECT_EQ(game.WinningLine().size(), 1000);
}

TEST(GameTest, TheTurnSkipsRetiredPlayersAndTheLastOneWins) {
  Game game = Drawn({.players = 3}, {"X...", "...."});
  ASSERT_TRUE(game.Retire(Mark::kO));
  EXPECT_FALSE(game.Retire(Mark::kO));
  EXPECT_EQ(game.turn(), Mark::kA);
  EXPECT_FALSE(game.Undo());
  ASSERT_TRUE(game.Retire(Mark::kX));
  EXPECT_EQ(game.winner(), Mark::kA);
  EXPECT_THAT(game.WinningLine(), IsEmpty());
}

class FourCorners final : public WinningStrategy {
 public:
  bool OnMove(const Board& board, Move move) override {
    return std::ranges::all_of(WinningLine(board, move), [&](Cell cell) {
      return board.At(cell) == move.mark();
    });
  }
  std::vector<Cell> WinningLine(const Board& board,
                                Move /*move*/) const override {
    const Cell far = {board.rows() - 1, board.cols() - 1};
    return {{0, 0}, {0, far.col}, {far.row, 0}, far};
  }
  std::unique_ptr<WinningStrategy> Clone() const override {
    return std::make_unique<FourCorners>();
  }
};

TEST(StrategyTest, AUsersOwnRuleReplacesLines) {
  Game game = *Game::Create({}, std::make_unique<FourCorners>());
  for (const int cell : {0, 3, 2, 4, 6, 5})
    test::MustPlay(game, {cell / 3, cell % 3});
  EXPECT_FALSE(game.over()) << "O's row counts for nothing";
  Game copy = game;
  test::MustPlay(copy, {2, 2});
  EXPECT_EQ(copy.winner(), Mark::kX);
  EXPECT_EQ(copy.WinningLine().size(), 4);
}

// Every maximal run on the board that wins, found without cleverness.
std::vector<std::vector<Cell>> ScanForLines(const Game& game) {
  const Board& board = game.board();
  std::vector<std::vector<Cell>> lines;
  for (const Move move : game.moves()) {
    for (const Cell step : {Cell{0, 1}, Cell{1, 0}, Cell{1, 1}, Cell{1, -1}}) {
      const auto own = [&](Cell cell) {
        return board.Contains(cell) && board.At(cell) == move.mark();
      };
      if (own({move.cell().row - step.row, move.cell().col - step.col}))
        continue;
      std::vector<Cell> run;
      for (Cell cell = move.cell(); own(cell);
           cell = {cell.row + step.row, cell.col + step.col}) {
        run.push_back(cell);
      }
      const int excess = static_cast<int>(run.size()) - game.rules().win_length;
      if (game.rules().exact_length ? excess == 0 : excess >= 0)
        lines.push_back(run);
    }
  }
  return lines;
}

std::vector<Cell> ScanForMoves(const Game& game) {
  const Board& board = game.board();
  std::vector<Cell> cells;
  for (int index = 0; index < board.size() && !game.over(); ++index) {
    const Cell cell = {index / board.cols(), index % board.cols()};
    const Cell below = {cell.row + 1, cell.col};
    const bool floats = game.rules().gravity && board.Contains(below) &&
                        board.At(below) == Mark::kNone;
    if (board.At(cell) == Mark::kNone && !floats) cells.push_back(cell);
  }
  return cells;
}

TEST(RandomGamesTest, AgreeWithAFullScanAndUndoRestoresEveryState) {
  test::Dice dice;
  for (int round = 0; round < 2000; ++round) {
    Game game = *Game::Create(test::RandomRules(dice, 8, kMaxPlayers));
    std::vector<Game> past;
    while (!game.over() || dice.OneIn(2)) {
      if (game.over() || (!past.empty() && dice.OneIn(5))) {
        for (int depth = dice.Between(1, dice.OneIn(9) ? game.move_count() : 1);
             depth > 0; --depth) {
          ASSERT_TRUE(game.Undo());
          ASSERT_EQ(game.board(), past.back().board());
          ASSERT_EQ(game.turn(), past.back().turn());
          ASSERT_TRUE(std::ranges::equal(game.legal_moves(),
                                         past.back().legal_moves()));
          past.pop_back();
        }
      }
      past.push_back(game);
      test::MustPlay(game, dice.Pick(game.legal_moves()));
      const auto lines = ScanForLines(game);
      const bool full = game.move_count() == game.board().size();
      ASSERT_EQ(game.status() == GameStatus::kWin, !lines.empty())
          << test::Drawing(game.board());
      ASSERT_EQ(game.status() == GameStatus::kDraw, lines.empty() && full);
      ASSERT_TRUE(lines.empty() ||
                  std::ranges::count(lines, game.WinningLine()) > 0);
      ASSERT_EQ(test::LegalMoves(game), ScanForMoves(game));
    }
  }
}

}  // namespace
}  // namespace tictactoe::engine
