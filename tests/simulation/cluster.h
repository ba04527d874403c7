#ifndef TESTS_SIMULATION_CLUSTER_H_
#define TESTS_SIMULATION_CLUSTER_H_

#include <list>
#include <vector>

#include "service/live/time/deadlines.h"
#include "tests/simulation/connection.h"

namespace tictactoe::test {

// One run of one server: the real keeper, deadlines and uptime.
struct SimulatedServer {
  SimulatedServer(World& world, int which);

  const int number;
  Clock clock;
  Connection store;
  const Limits limits;
  Uptime uptime;
  Access access{store, clock};
  GameKeeper keeper;
  Deadlines deadlines;
  bool listening = false;
  // For the calls under way, whose callers hear of a kill at once.
  std::list<std::function<void()>> on_kill;
};

// Starts, kills and freezes servers as the scenario says, and gives them their
// ticks.
class Cluster {
 public:
  explicit Cluster(World& world);

  // One that takes calls, though it may be frozen. Null if there is none. Like
  // a balancer, it needs five seconds to notice that a server is silent.
  SimulatedServer* Pick(Dice& dice);

  // Kills all servers for good.
  void Stop();

 private:
  void StartAndKill();
  void Kill(SimulatedServer*& server);
  Detached Tick(SimulatedServer& server);

  World& world_;
  std::list<SimulatedServer> runs_;
  std::vector<SimulatedServer*> running_;  // Null for one that is dead.
  bool stopped_ = false;
};

}  // namespace tictactoe::test

#endif  // TESTS_SIMULATION_CLUSTER_H_
