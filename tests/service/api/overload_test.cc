// Whose clock stops when the gate has no room for a move.

#include "service/api/handlers.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

class OverloadTest : public LiveTest {
 protected:
  OverloadTest() {
    Settings timed = Between({"ann", "bob"});
    timed.clock.per_move = Seconds(10);
    Create(timed);
  }

  std::string BearerFor(const std::string& player_id) {
    return "Bearer " + gate_.TokenFor({.scope = Scope::kAllGames,
                                       .player_id = player_id,
                                       .revocations = kMaxRevocations});
  }

  // Fills the gate, in which the player has `own` calls. Returns whether their
  // move then stops the clock.
  bool StopsTheClock(const std::string& player_id, int own) {
    const std::string bearer = BearerFor(player_id);
    std::list<Gate::Pass> passes;
    for (int call = 0; call < limits_.max_calls; ++call) {
      EXPECT_OK(gate_.Admit(
          call < own ? std::optional<std::string_view>(bearer) : std::nullopt,
          v1::GetStateRequest(), passes.emplace_back()));
    }
    v1::MoveRequest move;
    move.set_game_id(id_);
    move.set_player_id(player_id);
    move.set_col(0);
    v1::MoveResponse response;
    Call call = {bearer};
    EXPECT_EQ(
        Verdict(Wait(Handlers(*live_, gate_).Serve(call, move, response))),
        "LIMIT_REACHED");
    return uptime().ClockOf(State())->deadline > State().Deadline();
  }

  Gate gate_{"secret", [this] { return clock_.Now(); }, limits_};
};

TEST_F(OverloadTest, NotForATokenOutsideItsScope) {
  EXPECT_FALSE(StopsTheClock("cat", /*own=*/0));
}

TEST_F(OverloadTest, ForAPlayerWithAFewCallsButNotForOneWhoFloods) {
  EXPECT_FALSE(StopsTheClock("ann", /*own=*/12));
  EXPECT_TRUE(StopsTheClock("ann", /*own=*/3));
}

}  // namespace
}  // namespace tictactoe::test
