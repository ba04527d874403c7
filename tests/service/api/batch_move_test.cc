#include <google/protobuf/util/message_differencer.h>

#include "service/api/handlers.h"
#include "tests/service/live/live_test.h"
#include "tests/support/seed.h"

namespace tictactoe::test {
namespace {

using google::protobuf::util::MessageDifferencer;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

class BatchMoveTest : public LiveTest {
 protected:
  void Add(std::string_view player_id, int row, int col,
           std::string_view request_id = "") {
    v1::MoveRequest& move = *batch_.add_moves();
    move.set_game_id(id_);
    move.set_player_id(player_id);
    move.set_row(row);
    move.set_col(col);
    move.set_request_id(request_id);
  }
  void CreateLongGame() {
    Settings settings = Between({"X", "O"});
    settings.rules.rows = settings.rules.cols = settings.rules.win_length = 41;
    Create(settings);
  }
  void AddThreeMoves() {
    for (int col = 0; col < 3; ++col)
      Add(col == 1 ? "O" : "X", 0, col, absl::StrCat("request-", col));
  }

  v1::BatchMoveResponse Send() {
    v1::BatchMoveResponse response;
    Gate gate("secret", [&] { return clock_.Now(); }, limits_);
    Call call;
    EXPECT_OK(Wait(Handlers(*live_, gate).Serve(call, batch_, response)));
    return response;
  }
  // For each move, its reason, "REPEATED" or the version that it made.
  std::vector<std::string> Verdicts() {
    const v1::BatchMoveResponse response = Send();
    std::vector<std::string> verdicts;
    for (const v1::BatchMoveResult& result : response.results()) {
      verdicts.push_back(result.has_refusal() ? result.refusal().reason()
                         : result.move().repeated()
                             ? "REPEATED"
                             : absl::StrCat(result.move().game().version()));
    }
    return verdicts;
  }

  MeddledStore& meddled_ = Meddle();
  v1::BatchMoveRequest batch_;
};

TEST_F(BatchMoveTest, NoMovePassesOneThatFoundNoRoom) {
  Create();
  AddThreeMoves();
  meddled_.full_once = true;
  EXPECT_THAT(Verdicts(), AllOf(SizeIs(3), Each("LIMIT_REACHED")));
  EXPECT_EQ(State().version, 1);
}

TEST_F(BatchMoveTest, TheMovesOfAGameShareOneCommit) {
  Create();
  AddThreeMoves();
  meddled_.appends = 0;
  EXPECT_THAT(Verdicts(), ElementsAre("2", "3", "4"));
  EXPECT_EQ(meddled_.appends, 1);
  Restart();
  EXPECT_EQ(State().version, 4);
}

TEST_F(BatchMoveTest, MovesThatShareACommitAreAllInDoubtAndCanBeRepeated) {
  Create();
  AddThreeMoves();
  meddled_.lose_answers = true;
  EXPECT_THAT(Verdicts(), AllOf(SizeIs(3), Each("STORE_UNAVAILABLE")));
  meddled_.lose_answers = false;
  Add("O", 1, 1);
  EXPECT_THAT(Verdicts(), ElementsAre("REPEATED", "REPEATED", "REPEATED", "5"));
}

TEST_F(BatchMoveTest, AfterALostRaceEveryMoveIsJudgedAgain) {
  meddled_.is_shared = true;
  Create();
  LiveService other(*store_, clock_, limits_);
  ASSERT_EQ(Wait(VerdictOf(
                other.keeper.Write(id_, {"X", action::Move{0, 2}}, caller_))),
            "OK");
  AddThreeMoves();
  EXPECT_THAT(Verdicts(), ElementsAre("NOT_YOUR_TURN", "3", "CELL_OCCUPIED"));
}

TEST_F(BatchMoveTest, ABatchAnswersAsItsMovesWouldOneByOne) {
  Dice dice;
  for (int round = 0; round < 200; ++round) {
    Settings settings = Between({"X", "O"});
    settings.illegal_move_limit = dice.Between(0, 3);
    settings.undo_window = Seconds(dice.Between(0, 1));
    const GameSetup setup = {id_, NewUid(), settings};
    batch_.Clear();
    for (int move = 0; move < 30; ++move) {
      Add(move % 2 == 0 || dice.OneIn(8) ? "X" : "O", dice.Between(0, 2),
          dice.Between(0, 2),
          absl::StrCat("request-",
                       dice.OneIn(8) ? dice.Between(0, move) : move));
    }
    Meddle();
    Create(setup);
    const v1::BatchMoveResponse together = Send();

    Meddle();
    Create(setup);
    const v1::BatchMoveRequest all = batch_;
    for (int index = 0; index < all.moves_size(); ++index) {
      batch_.Clear();
      *batch_.add_moves() = all.moves(index);
      const v1::BatchMoveResult alone = Send().results(0);
      ASSERT_TRUE(MessageDifferencer::Equals(together.results(index), alone))
          << together.results(index).DebugString() << alone.DebugString();
    }
  }
}

TEST_F(BatchMoveTest, AtMostAThousandMovesWaitBehindOthersInAllGames) {
  CreateLongGame();
  meddled_.held_id = id_;
  const auto next = [](const GameLog& log, int) -> std::optional<Command> {
    const int move = log.state().game.move_count();
    return Command{move % 2 == 0 ? "X" : "O",
                   action::Move{move / 41, move % 41}};
  };
  const Command first = {"X", action::Move{0, 0}};
  std::optional<std::string> verdict;
  Begin(VerdictOf(keeper().Write(meddled_.held_id, first, caller_, next)),
        verdict);

  id_ = "other";
  Create();
  AddThreeMoves();
  meddled_.appends = 0;
  EXPECT_THAT(Verdicts(), ElementsAre("2", "3", "4"));
  EXPECT_EQ(meddled_.appends, 3);
  meddled_.release.Notify();
  background_.Join();
  EXPECT_EQ(Find(meddled_.held_id)->version, 1002);
}

TEST_F(BatchMoveTest, ALongGameStillKnowsEveryRequest) {
  CreateLongGame();
  for (int move = 0; move < 900; ++move)
    Add(move % 2 == 0 ? "X" : "O", move / 41, move % 41,
        absl::StrCat("request-", move));
  EXPECT_EQ(Verdicts().back(), "901");
  EXPECT_THAT(Verdicts(), AllOf(SizeIs(900), Each("REPEATED")));
  Restart();
  EXPECT_THAT(Verdicts(), AllOf(SizeIs(900), Each("REPEATED")));
}

}  // namespace
}  // namespace tictactoe::test
