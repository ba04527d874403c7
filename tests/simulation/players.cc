#include "tests/simulation/players.h"

#include <algorithm>
#include <atomic>

#include "absl/strings/str_cat.h"

namespace tictactoe::test {
namespace {

using absl::Milliseconds;
using absl::Seconds;

constexpr std::array<const char*, 2> kPlayers = {"X", "O"};

}  // namespace

struct Players::Call {
  void End(bool with_answer) {
    if (std::exchange(ended, true)) return;
    answered = with_answer;
    caller.gone = !with_answer;
    wake.Notify();
  }

  Caller caller;
  Signal wake;
  bool ended = false;
  bool answered = false;
};

Players::Players(World& world, Cluster& cluster, Dice& dice,
                 const std::string& game_id)
    : world_(world),
      timeline_(world.timeline),
      cluster_(cluster),
      dice_(dice),
      game_(world.games[game_id]),
      setup_{game_id, UidOf(game_id)} {
  game_.game_id = game_id;
  setup_.settings.players = {{kPlayers[0]}, {kPlayers[1]}};
  TimeControl& clock = setup_.settings.clock;
  (dice.OneIn(3) ? clock.total : clock.per_move) = Millis(dice, 2000, 8000);
  Play();
  LookOn();
}

Detached Players::Play() {
  co_await timeline_.Sleep(Millis(dice_, 0, 8000));
  game_.wanted.push_back(timeline_.now());
  co_await Insist(std::nullopt);
  const int moves = dice_.Between(0, 4);
  for (int number = 0; playing(); ++number) {
    if (dice_.OneIn(4)) co_await AdjustTheClock(number % 2);
    if (number == moves || !playing()) break;
    // Up to the last moment, or just past it.
    co_await timeline_.Until(
        dice_.OneIn(3)
            ? game_.steps.back().arrived + Allowed() + Millis(dice_, -300, 100)
            : timeline_.now() + Allowed() * dice_.Between(0, 90) / 100);
    game_.wanted.push_back(timeline_.now());
    co_await Insist(
        Command{kPlayers.at(number % 2), action::Move{number % 2, number / 2}});
  }
  if (!dice_.OneIn(4)) co_return;
  for (int lane = 0; lane < 4; ++lane) Flood(kPlayers.at(moves % 2));
}

Task<> Players::AdjustTheClock(int mover) {
  co_await timeline_.Sleep(Allowed() * dice_.Between(0, 90) / 100);
  const bool pauses = !dice_.OneIn(3);
  if (pauses) {
    co_await Insist(Command{.action = action::AdjustClock{Adjustment::kPause}});
    co_await timeline_.Sleep(Millis(dice_, 0, 12'000));
  }
  if (!pauses || dice_.OneIn(3)) {
    co_await Insist(Command{.action = action::AdjustClock{
                                Adjustment::kAddTime, "", kPlayers.at(mover),
                                Millis(dice_, 1, 4000)}});
  }
  if (pauses)
    co_await Insist(
        Command{.action = action::AdjustClock{Adjustment::kResume}});
}

absl::Duration Players::Allowed() const {
  const GameHistory::Step& last = game_.steps.back();
  return *last.after.Deadline() - last.event.time;
}

Task<> Players::Insist(std::optional<Command> command) {
  if (command)
    command->request_id =
        request_ids_.emplace_back(absl::StrCat("r", request_ids_.size()));
  const absl::Duration deadline = Millis(dice_, 1000, 5000);
  for (absl::Duration pause = Milliseconds(50); !stopped_;
       pause = std::min(2 * pause, Seconds(1))) {
    if (command) co_await timeline_.Until(Reconnected());
    if (SimulatedServer* server = cluster_.Pick(dice_)) {
      const auto call = std::make_shared<Call>();
      const auto give_up = [call] { call->End(/*with_answer=*/false); };
      timeline_.At(timeline_.now() + deadline, give_up);
      server->on_kill.emplace_back(give_up);
      Send(*server, command, call);
      co_await call->wake;
      if (call->answered) co_return;
    }
    co_await timeline_.Sleep(pause);
  }
}

absl::Time Players::Reconnected() {
  const Scenario& scenario = world_.scenario;
  absl::Time back = timeline_.now();
  // A server with a store of its own cannot tell how long it was away if its
  // machine's clock was set meanwhile.
  if (scenario.Has(Fault::Kind::kClockStep)) return back;
  // A backend creates or resumes a game when its players are there.
  absl::Time connected = game_.steps[0].stored;
  for (const GameHistory::Step& step : game_.steps) {
    if (step.after.resumed == step.event.time) connected = step.stored;
  }
  for (const Fault& fault : scenario.faults) {
    if (fault.kind != Fault::Kind::kKill || fault.start > timeline_.now() ||
        fault.start < connected)
      continue;
    const double jitter =
        0.8 + 0.1 * static_cast<int>(
                        (game_.wanted.size() + setup_.game_id.back()) % 5);
    absl::Time attempt = fault.start;
    for (absl::Duration pause = Seconds(1); !scenario.AnyRunning(attempt);
         pause *= 1.6)
      attempt += pause * jitter;
    back = std::max(back, attempt);
  }
  return back;
}

Detached Players::Send(SimulatedServer& server, std::optional<Command> command,
                       std::shared_ptr<Call> call) {
  const absl::Time sent = timeline_.now();
  co_await server.store.Thaw();
  const absl::Status status =
      (co_await (
           command ? server.keeper.Write(setup_.game_id, *command, call->caller)
                   : server.keeper.Create(setup_, "create", call->caller)))
          .status();
  const bool failed =
      absl::IsUnavailable(status) || absl::IsResourceExhausted(status);
  Note(server.number, sent, failed);
  call->End(!failed && !absl::IsCancelled(status) && !server.store.killed());
}

Detached Players::Flood(std::string player_id) {
  const std::atomic<bool> overlapped = true;
  const Caller caller = {.overlapped = &overlapped};
  const Command move = {player_id, action::Move{9, 9}};
  // It stops at last, since it keeps a small queue full for everybody.
  for (const absl::Time end = timeline_.now() + Seconds(40);
       playing() && timeline_.now() < end;) {
    if (SimulatedServer* server = cluster_.Pick(dice_)) {
      const absl::Time sent = timeline_.now();
      co_await server->store.Thaw();
      const absl::Status status =
          (co_await server->keeper.Write(setup_.game_id, move, caller))
              .status();
      if (absl::IsUnavailable(status))
        Note(server->number, sent, /*failed=*/true);
    }
    co_await timeline_.Sleep(Millis(dice_, 50, 250));
  }
}

Detached Players::LookOn() {
  const Caller caller;
  while (playing()) {
    co_await timeline_.Sleep(Millis(dice_, 500, 2500));
    SimulatedServer* server = cluster_.Pick(dice_);
    if (server == nullptr) continue;
    co_await server->store.Thaw();
    const auto game = co_await server->keeper.Read(setup_.game_id, caller);
    if (!game.ok() || server->store.killed()) continue;
    if (const auto clock = server->uptime.ClockOf(game->state()))
      game_.sights.push_back({game->state().acted_version, timeline_.now(),
                              clock->deadline - server->clock.Now()});
  }
}

void Players::Note(int server, absl::Time sent, bool failed) {
  game_.attempts.push_back({server, sent, timeline_.now(), failed});
}

}  // namespace tictactoe::test
