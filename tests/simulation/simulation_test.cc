// The real clock logic on simulated time, through seeded faults.

#include <list>

#include "absl/log/globals.h"
#include "absl/strings/str_cat.h"
#include "tests/simulation/players.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

using absl::Seconds;
using testing::HasSubstr;

#ifdef TICTACTOE_SANITIZER
constexpr int kHistories = 200;
#else
constexpr int kHistories = 3000;
#endif

void Simulate(World& world, Dice& dice) {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kWarning);
  Cluster cluster(world);
  std::list<Players> games;
  for (int number = 0; number < Scenario::kGames; ++number)
    games.emplace_back(world, cluster, dice, Scenario::GameId(number));
  const std::function<void()> end_when_done = [&] {
    const absl::Time now = world.timeline.now();
    if (!std::ranges::all_of(games, &Players::done) &&
        now < Timeline::kStart + Seconds(600))
      return world.timeline.At(now + Seconds(1), end_when_done);
    for (Players& players : games) players.Stop();
    cluster.Stop();
  };
  end_when_done();
  world.timeline.Run();
}

std::string Describe(const GameHistory& game) {
  const auto at = [](absl::Time time) { return time - Timeline::kStart; };
  std::string text;
  for (const absl::Time wanted : game.wanted)
    absl::StrAppend(&text, at(wanted), ": a player begins to try\n");
  for (const auto& [server, sent, ended, failed] : game.attempts)
    absl::StrAppend(&text, at(sent), " to ", at(ended), ": a call to server ",
                    server, failed ? " fails\n" : "\n");
  for (const GameHistory::Step& step : game.steps) {
    absl::StrAppend(
        &text, at(step.arrived), ", stored at ", at(step.stored),
        ": event of kind ", step.event.change.index(), ", giving back ",
        step.event.given_back, " and leaving ",
        step.after.Deadline().value_or(step.event.time) - step.event.time,
        "\n");
  }
  return text;
}

// FIRST_HISTORY and HISTORIES choose which are run.
TEST(SimulationTest, ClocksAreFairAndTimeoutsFire) {
  std::cout << "SEED=" << Setting("SEED", 1) << '\n';
  const int first = Setting("FIRST_HISTORY", 1);
  int broken = 0;
  for (int history = first; history < first + Setting("HISTORIES", kHistories);
       ++history) {
    Dice dice(history);
    World world = {Scenario::Random(dice)};
    Simulate(world, dice);
    for (const auto& [id, game] : world.games) {
      const std::string fault = CheckAdjustments(game) + CheckTimeUsed(game) +
                                CheckFairness(world.scenario, game) +
                                CheckTimeoutFires(world.scenario, game) +
                                CheckDeadlineIsTrue(world.scenario, game);
      if (fault.empty()) continue;
      ADD_FAILURE() << "history " << history << ", " << id << ": " << fault
                    << "\n"
                    << world.scenario.Describe() << Describe(game);
      ASSERT_LT(++broken, Setting("MOST_FAILURES", 5));
      break;
    }
  }
}

// Each checker is shown a history that was sound until it was tampered with.
class CheckersTest : public testing::Test {
 protected:
  CheckersTest() {
    Dice dice(1);
    Simulate(world_, dice);
    game_ = world_.games.begin()->second;
  }

  World world_ = {
      {.round_trip = absl::Milliseconds(2), .max_queued_writes = 100}};
  GameHistory game_;
};

TEST_F(CheckersTest, FindALossWithTimeLeft) {
  EXPECT_EQ(CheckFairness(world_.scenario, game_), "");
  game_.steps.back().stored -= Seconds(1);
  EXPECT_THAT(CheckFairness(world_.scenario, game_), HasSubstr("lost with"));
}

TEST_F(CheckersTest, FindATimeoutThatIsLateOrMissing) {
  EXPECT_EQ(CheckTimeoutFires(world_.scenario, game_), "");
  game_.steps.back().stored += Seconds(3);
  EXPECT_THAT(CheckTimeoutFires(world_.scenario, game_), HasSubstr("late"));
  game_.steps.pop_back();
  EXPECT_EQ(CheckTimeoutFires(world_.scenario, game_), "it never ended");
}

TEST_F(CheckersTest, FindAPauseThatCostsTime) {
  GameHistory paused = {.steps = {game_.steps.front()}};
  for (const Adjustment adjustment :
       {Adjustment::kPause, Adjustment::kResume}) {
    GameHistory::Step step = paused.steps.back();
    step.event = {.time = step.event.time + Seconds(1),
                  .change = event::ClockAdjusted{adjustment}};
    ASSERT_TRUE(Apply(step.event, step.after));
    paused.steps.push_back(step);
  }
  EXPECT_EQ(CheckAdjustments(paused), "");
  paused.steps.back().after.clock.GiveBack(-Seconds(1), Timeline::kStart);
  EXPECT_THAT(CheckAdjustments(paused), HasSubstr("cost the player 1s"));
}

TEST(TimeUsedCheckerTest, FindsAMoveThatTookLongerThanWasCharged) {
  const Settings timed = {.players = {{"X"}, {"O"}},
                          .clock = {.total = Seconds(9)}};
  for (const int used : {2, 3}) {
    GameHistory::Step step = {
        {Timeline::kStart + Seconds(2), Seat(0), "",
         event::Moved{{0, 0}, Seconds(used)}},
        {std::make_shared<GameSetup>("g", Uid(), timed), Timeline::kStart}};
    ASSERT_TRUE(Apply(step.event, step.after));
    EXPECT_EQ(CheckTimeUsed({.steps = {step}}),
              used == 2 ? "" : "version 2 used 3s");
  }
}

TEST_F(CheckersTest, FindADeadlineThatIsWrong) {
  EXPECT_EQ(CheckDeadlineIsTrue(world_.scenario, game_), "");
  const GameHistory::Step& last = game_.steps.back();
  game_.sights.push_back({last.after.version - 1, last.stored, Seconds(20)});
  EXPECT_THAT(CheckDeadlineIsTrue(world_.scenario, game_), HasSubstr("wrong"));
}

}  // namespace
}  // namespace tictactoe::test
