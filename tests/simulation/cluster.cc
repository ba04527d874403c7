#include "tests/simulation/cluster.h"

#include <utility>

namespace tictactoe::test {
namespace {

constexpr absl::Duration kSweepInterval = absl::Milliseconds(100);

// On a shared store this is the database's clock, and otherwise the machine's.
absl::Time ReadClock(const World& world) {
  const absl::Time now = world.timeline.now();
  return now + world.scenario.ClockError(now);
}

}  // namespace

SimulatedServer::SimulatedServer(World& world, int which)
    : number(which),
      clock([&world] { return world.timeline.now(); }),
      store(world, which, clock),
      limits{.max_queued_writes = world.scenario.max_queued_writes},
      uptime(store, clock, limits.reconnect_grace),
      keeper(store, uptime, access, limits),
      deadlines(keeper, store, uptime) {
  clock.Set(ReadClock(world));
  keeper.AddListener(deadlines);
}

Cluster::Cluster(World& world)
    : world_(world), running_(world.scenario.servers) {
  StartAndKill();
  for (const Fault& fault : world.scenario.faults) {
    for (const absl::Time time : {fault.start, fault.end})
      world.timeline.At(time, [this] { StartAndKill(); });
  }
}

void Cluster::StartAndKill() {
  for (int number = 0; number < std::ssize(running_) && !stopped_; ++number) {
    SimulatedServer*& server = running_[number];
    if (world_.scenario.Find(Fault::Kind::kKill, number,
                             world_.timeline.now()) != nullptr) {
      Kill(server);
    } else if (server == nullptr) {
      server = &runs_.emplace_back(world_, number);
      Tick(*server);
    }
  }
}

void Cluster::Kill(SimulatedServer*& server) {
  if (server == nullptr) return;
  SimulatedServer& dead = *std::exchange(server, nullptr);
  dead.store.Kill();
  for (const auto& tell : std::exchange(dead.on_kill, {})) tell();
  dead.uptime.Stop();
}

void Cluster::Stop() {
  stopped_ = true;
  for (SimulatedServer*& server : running_) Kill(server);
}

SimulatedServer* Cluster::Pick(Dice& dice) {
  std::vector<SimulatedServer*> listening;
  std::vector<SimulatedServer*> trusted;
  for (SimulatedServer* server : running_) {
    if (server == nullptr || !server->listening) continue;
    listening.push_back(server);
    if (world_.scenario.SilentFor(server->number, world_.timeline.now()) <
        absl::Seconds(5))
      trusted.push_back(server);
  }
  if (listening.empty()) return nullptr;
  return dice.Pick(trusted.empty() ? listening : trusted);
}

Detached Cluster::Tick(SimulatedServer& server) {
  [](SimulatedServer& starting) -> Detached {
    (co_await starting.uptime.NextHeartbeat()).IgnoreError();
    starting.listening = true;
  }(server);
  // Servers do not tick in step.
  co_await world_.timeline.Sleep(server.number * absl::Milliseconds(70));
  for (absl::Duration run;; run += kSweepInterval) {
    co_await server.store.Thaw();
    if (server.store.killed()) co_return;
    if (run % kHeartbeatInterval == absl::ZeroDuration()) {
      if (server.store.shared()) server.clock.Follow(ReadClock(world_));
      server.uptime.Tick();
    }
    if (server.listening) server.deadlines.Sweep();
    co_await world_.timeline.Sleep(kSweepInterval);
  }
}

}  // namespace tictactoe::test
