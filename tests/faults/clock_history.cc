#include "tests/faults/clock_history.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tictactoe::test {
namespace {

// The time that the player has had by `end`.
absl::Duration Had(const LostTurn& turn, absl::Time end,
                   const std::vector<Downtime>& downtimes) {
  absl::Duration had = end - turn.began;
  for (const Downtime& down : downtimes) {
    had -= std::max(std::min(down.end, end) - std::max(down.start, turn.began),
                    absl::ZeroDuration());
  }
  return had;
}

}  // namespace

std::string NobodyLosesToTheService(const LostTurn& turn,
                                    const std::vector<Downtime>& downtimes) {
  const bool moved = turn.move_sent && *turn.move_sent < turn.lost;
  const absl::Duration left =
      turn.allowed - Had(turn, moved ? *turn.move_sent : turn.lost, downtimes);
  if (left <= kClockSlack) return "";
  return absl::StrCat(moved ? "moved" : "lost", " with ", left, " left");
}

std::string ARealTimeoutFiresOnTime(const LostTurn& turn,
                                    const std::vector<Downtime>& downtimes,
                                    absl::Duration slack) {
  const absl::Duration late = Had(turn, turn.lost, downtimes) - turn.allowed;
  return late <= slack ? "" : absl::StrCat("lost ", late, " late");
}

}  // namespace tictactoe::test
