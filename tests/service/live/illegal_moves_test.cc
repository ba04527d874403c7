#include "service/referee/match.h"
#include "service/referee/refusal.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

using testing::Contains;
using testing::Pair;

class IllegalMovesTest : public LiveTest {
 protected:
  static Settings Limited(int limit, const std::vector<std::string>& players) {
    Settings settings = Between(players);
    settings.illegal_move_limit = limit;
    return settings;
  }
  absl::Status Refusal(const Command& command) {
    return Wait(keeper().Write(id_, command, caller_)).status();
  }
};

TEST_F(IllegalMovesTest, ARetryGetsTheSameRefusalAndCountsOnce) {
  Create(Limited(3, {"X", "O"}));
  Play("00");
  const Command occupied = {"O", action::Move{0, 0}, "r"};
  const absl::Status first = Refusal(occupied);
  EXPECT_EQ(Verdict(first), "CELL_OCCUPIED");
  EXPECT_THAT(FactsOf(first), Contains(Pair("illegal_moves_left", "2")));
  ASSERT_EQ(Do({"X", action::Undo{}}), "OK");
  Restart();
  EXPECT_EQ(Said(Refusal(occupied)), Said(first));
  EXPECT_EQ(Do({"O", action::Move{1, 1}, "r"}), "REQUEST_ID_REUSED");
  EXPECT_EQ(State().illegal_moves[1], 1);
}

TEST_F(IllegalMovesTest, AMoveOutOfTurnOrWithAStaleVersionNeverCounts) {
  MeddledStore& store = Meddle();
  Create(Limited(1, {"X", "O"}));
  Play("00");
  EXPECT_EQ(Move("X", 9, 9), "NOT_YOUR_TURN");
  EXPECT_EQ(Do({"O", action::Move{0, 0}, "", 1}), "VERSION_MISMATCH");
  store.locked = true;
  EXPECT_EQ(Move("O", 9, 9), "STORE_UNAVAILABLE");
  EXPECT_EQ(State().version, 2);
}

TEST_F(IllegalMovesTest, APlayerIsOutAtTheLimitAndTheOthersPlayOn) {
  Create(Limited(2, {"a", "b", "c"}));
  EXPECT_EQ(Do({"a", action::Move{9, 9}, "", 1}), "OUT_OF_BOUNDS");
  EXPECT_THAT(FactsOf(Refusal({"a", action::Move{9, 9}, "", 1})),
              Contains(Pair("illegal_moves_left", "0")));
  EXPECT_EQ(State().SeatToMove(), Seat(1));
  for (int strike = 0; strike < 2; ++strike) Move("b", -1, 0);
  EXPECT_EQ(State().end_reason, EndReason::kIllegalMoves);
  EXPECT_EQ(State().Winner(), Seat(2));
  EXPECT_TRUE(State().result_is_final);
}

TEST_F(IllegalMovesTest, EachRoundOfAMatchHasItsOwnCount) {
  Create(FirstRound("m", 3, Limited(2, {"X", "O"}), NewUid(), NewUid()));
  id_ = "m:1";
  for (int strike = 0; strike < 2; ++strike) Move("X", 9, 9);
  id_ = "m:2";
  Play("00");
  EXPECT_THAT(FactsOf(Refusal({"X", action::Move{0, 0}})),
              Contains(Pair("illegal_moves_left", "1")));
}

}  // namespace
}  // namespace tictactoe::test
