#include <set>

#include "absl/strings/str_cat.h"
#include "service/referee/referee.h"
#include "tests/engine/boards.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

auto Fields(const GameState& s) {
  const Offer offer = s.offer.value_or(Offer{.seat = Seat(0)});
  return std::tuple(*s.setup, s.game.board(), s.game.turn(), s.game.winner(),
                    s.game.undo_floor(), s.player_ids, s.clock, s.version,
                    s.acted_version, s.update_time, s.end_reason,
                    s.result_is_final, s.phase(), s.Winner(), s.Deadline(),
                    s.have_offered, offer.version, offer.awaited,
                    offer.terms.kind, offer.terms.to_move_count);
}

// Random commands of every kind, with jumps of the clock, at random settings.
class ModelTest : public LiveTest {
 protected:
  Settings RandomSettings() {
    Settings settings = {.rules = RandomRules(dice_, 5, 4)};
    for (int seat = 0; seat < settings.rules.players; ++seat) {
      settings.players.push_back(
          {dice_.OneIn(5) ? "" : absl::StrCat("p", seat)});
      if (!settings.players.back().id.empty() && dice_.OneIn(6))
        settings.players.back().bot.emplace();
    }
    const auto maybe = [&](int most) {
      return Seconds(dice_.OneIn(2) ? 0 : dice_.Between(1, most));
    };
    if (dice_.OneIn(2))
      settings.clock = {maybe(20), maybe(60), maybe(3), maybe(20)};
    settings.undo_policy = static_cast<UndoPolicy>(
        dice_.Between(settings.clock == TimeControl() ? 0 : 1, 2));
    settings.undo_window = maybe(30);
    settings.join_timeout = maybe(60);
    engine::Game game = *engine::Game::Create(settings.rules);
    while (dice_.OneIn(3)) {
      const engine::Cell cell = dice_.Pick(game.legal_moves());
      if (game.Play(cell) != engine::Legality::kLegal || game.over()) break;
      settings.initial_moves.push_back(cell);
    }
    return settings;
  }

  Action RandomAction(const GameState& state) {
    if (dice_.OneIn(state.waiting() ? 8 : 40)) return action::Leave{};
    if (dice_.OneIn(100)) {
      const auto ruling = static_cast<Ruling>(dice_.Between(0, 2));
      return action::End{ruling, ruling == Ruling::kWin ? "p1" : ""};
    }
    const int kind = dice_.Between(0, 29);
    if (kind == 0) return action::Resign{};
    if (kind < 4) return action::Join{};
    if (kind < 6) return action::OfferDraw{};
    if (kind < 9) return action::Undo{};
    if (kind < 11)
      return action::Undo{dice_.Between(0, state.game.move_count())};
    if (kind < 17)
      return action::Answer{state.offer ? state.offer->version : 1,
                            !dice_.OneIn(4)};
    if (kind < 19 || state.game.over())
      return action::Move{dice_.Between(-1, 5), dice_.Between(-1, 5)};
    const engine::Cell cell = dice_.Pick(state.game.legal_moves());
    return action::Move{cell.row, cell.col};
  }

  void Step(int number) {
    if (dice_.OneIn(4))
      Pass(absl::Milliseconds(
          dice_.Between(0, dice_.OneIn(8) ? 30'000 : 3'000)));
    if (dice_.OneIn(20)) {
      Freeze(Seconds(dice_.Between(1, 30)));
      Beat();
    }
    if (dice_.OneIn(8)) live_->deadlines.Sweep();
    const GameState before = State();
    const bool on_turn = before.SeatToMove() && dice_.OneIn(2);
    const std::string player = on_turn ? before.player_id(*before.SeatToMove())
                                       : absl::StrCat("p", dice_.Between(0, 4));
    const std::string request_id = absl::StrCat(number);
    const Action action = RandomAction(before);
    const Command command = {
        std::holds_alternative<action::End>(action) ? std::string_view()
                                                    : player,
        action, request_id,
        dice_.OneIn(8) ? before.version - dice_.Between(0, 1) : 0,
        on_turn && before.BotToMove()};
    const std::optional<Allowance> clock = uptime().ClockOf(before);
    const bool overdue = clock && clock->deadline <= uptime().Now();
    const std::string verdict = Do(command);
    const GameState after = State();
    if (!overdue)
      ASSERT_EQ(after.version, before.version + (verdict == "OK" ? 1 : 0));
    if (before.result_is_final) ASSERT_TRUE(Fields(after) == Fields(before));
    if (verdict == "OK") ASSERT_EQ(Do(command), "REPEATED");
    ASSERT_GE(after.game.move_count(), after.initial_move_count());
    if (after.aborted) ASSERT_TRUE(after.result_is_final && !after.Winner());
    end_reasons_.insert(after.end_reason);
    ++verdicts_[verdict];
    ExpectReplayGivesTheLiveState();
  }

  void ExpectReplayGivesTheLiveState() {
    const auto replayed = GameLog::Replay(Wait(store_->Load(id_, {})).value());
    ASSERT_OK(replayed);
    ASSERT_TRUE(Fields(replayed->state()) == Fields(State()));
  }

  void ExpectThatItCanEnd() {
    for (int steps = 0; !State().result_is_final; ++steps) {
      ASSERT_LT(steps, 50);
      const GameState state = State();
      if (state.waiting()) {
        Do({absl::StrCat("late", steps), action::Join{}});
      } else if (state.over()) {
        PassAndSweep(Seconds(30));
      } else {
        const engine::Cell cell = state.game.legal_moves()[0];
        Do({state.player_id(*state.SeatToMove()),
            action::Move{cell.row, cell.col}, "", 0, state.BotToMove()});
      }
    }
  }

  Dice dice_;
  std::map<std::string, int> verdicts_;
  std::set<EndReason> end_reasons_;
};

TEST_F(ModelTest, ReplayGivesTheLiveStateAndEveryGameCanEnd) {
  limits_.max_events_per_game = 15;
  Restart();
  live_->bot_turns
      .Stop();  // The test plays the bots' seats, to stay repeatable.
  for (int game = 0; game < 1000 && !HasFailure(); ++game) {
    id_ = absl::StrCat("game", game);
    ASSERT_EQ(Create(RandomSettings()), "OK");
    for (int step = dice_.Between(0, 120); step > 0 && !HasFailure(); --step)
      Step(step);
    ExpectThatItCanEnd();
    ExpectReplayGivesTheLiveState();
  }
  EXPECT_GE(end_reasons_.size(), 8);
  EXPECT_GE(verdicts_.size(), 19) << testing::PrintToString(verdicts_);
}

}  // namespace
}  // namespace tictactoe::test
