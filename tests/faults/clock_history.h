#ifndef TESTS_FAULTS_CLOCK_HISTORY_H_
#define TESTS_FAULTS_CLOCK_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

// What the players of a game on a clock saw while the service came and went,
// and a checker for each promise. A checker returns what was broken, or
// nothing.
namespace tictactoe::test {

// The promises hold to within this.
inline constexpr absl::Duration kClockSlack = absl::Seconds(1);

// When no server could take a write.
struct Downtime {
  absl::Time start;
  absl::Time end;
};

// A game's last turn, which was lost on time.
struct LostTurn {
  absl::Time began;
  absl::Duration allowed;
  std::optional<absl::Time> move_sent;  // Unset if the player never tried.
  absl::Time lost;
};

// Nobody whose move was on its way in time, or who had time left, loses on
// time.
std::string NobodyLosesToTheService(const LostTurn& turn,
                                    const std::vector<Downtime>& downtimes);

// Whoever does not move loses, once they have had their time.
std::string ARealTimeoutFiresOnTime(const LostTurn& turn,
                                    const std::vector<Downtime>& downtimes,
                                    absl::Duration slack);

}  // namespace tictactoe::test

#endif  // TESTS_FAULTS_CLOCK_HISTORY_H_
