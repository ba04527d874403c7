#ifndef TESTS_SIMULATION_HISTORY_H_
#define TESTS_SIMULATION_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

#include "service/referee/game_state.h"
#include "tests/simulation/scenario.h"

namespace tictactoe::test {

// What happened to one game. Times are true ones, whatever the servers thought.
struct GameHistory {
  // An event that the store accepted.
  struct Step {
    Event event;
    GameState after;
    absl::Time arrived;  // The event's own time.
    absl::Time stored;
    absl::Time answered;  // When its server heard back; `arrived` if it failed.
  };
  // One call that reached a server.
  struct Attempt {
    int server = 0;
    absl::Time sent;
    absl::Time ended;
    bool failed = false;  // Through the service's fault.
  };
  // A read of the deadline.
  struct Sight {
    int64_t acted_version = 0;
    absl::Time time;
    absl::Duration left;
  };

  std::string game_id;
  std::vector<Step> steps;
  std::vector<Attempt> attempts;
  std::vector<Sight> sights;
  // For the game's creation and each move: when its player first wanted to send
  // it. From then on they kept trying.
  std::vector<absl::Time> wanted;
};

// Each checker returns what was broken, or nothing.

// A pause costs and gives no time, and added time arrives whole.
std::string CheckAdjustments(const GameHistory& game);

// A player's moves add up to what was taken from their total.
std::string CheckTimeUsed(const GameHistory& game);

// Nobody loses who moved in time or who had time left, and no move leaves a
// player with more time than they had.
std::string CheckFairness(const Scenario& scenario, const GameHistory& game);

// Whoever does not move loses within two seconds and twelve calls to the store
// of having had their time, and the game gets few events meanwhile.
std::string CheckTimeoutFires(const Scenario& scenario,
                              const GameHistory& game);

// Once the trouble is over, the deadline that a read shows is when they lose.
std::string CheckDeadlineIsTrue(const Scenario& scenario,
                                const GameHistory& game);

}  // namespace tictactoe::test

#endif  // TESTS_SIMULATION_HISTORY_H_
