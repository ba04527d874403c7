#ifndef SERVICE_LIVE_TIME_OUTAGES_H_
#define SERVICE_LIVE_TIME_OUTAGES_H_

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "service/referee/game_state.h"
#include "service/store/heartbeat.h"

namespace tictactoe {

// The most that --reconnect_grace may be.
inline constexpr absl::Duration kLongestGrace = absl::Hours(1);

// How long players may need to come back after a failure of that length. A gRPC
// stub pauses longer after each failed attempt, but for less than it has waited
// so far. A browser needs about three seconds.
inline absl::Duration GraceAfter(absl::Duration failure, absl::Duration most) {
  return std::min(failure + absl::Seconds(3), most);
}

// How long the callers of a silent server may need to reach another. A caller
// is expected to give up on it within ten seconds.
inline constexpr absl::Duration kFailover = absl::Seconds(15);

// Silences that follow each other closely are one outage. It stops a turn's
// clock for at most this long, so that a server which keeps failing cannot stop
// it for ever.
inline constexpr absl::Duration kLongestSilence = absl::Seconds(45);

// A set of outages, as a plain value.
class Outages {
 public:
  // Of two with the same game and start, the later end and longer grace count.
  // Returns whether that has changed the set.
  bool Add(const Outage& outage);
  // Does nothing if the outage has become longer since.
  void Remove(const Outage& outage);

  // Appends to `found` the outages with that Outage::game_id which last until
  // `from` or later if their grace is counted.
  void Find(std::string_view game_id, absl::Time from,
            std::vector<Outage>& found) const;

  std::vector<Outage> All() const;
  size_t size() const { return outages_.size(); }

 private:
  using Key = std::pair<std::string, absl::Time>;  // The game and the start.
  struct Extent {
    absl::Time end;
    absl::Duration grace;

    friend bool operator==(const Extent&, const Extent&) = default;
  };

  absl::btree_map<Key, Extent> outages_;
};

// What outages do to the clock of one game, as seen at one moment.
struct Allowance {
  // Of the time from the game's last event to that moment, how much is charged
  // to nobody.
  absl::Duration given_back;
  // The game's deadline, moved by all the time that the clock stands still.
  absl::Time deadline;
  // What was left of the turn when the clock last started or stopped.
  std::optional<absl::Duration> turn_left;
  // When the clock runs again. It is the moment itself if the clock is running.
  absl::Time resumes;
};

// The game is not paused, and `at` is not before its last event. The outages
// may overlap.
Allowance AllowanceFor(const GameState& state, absl::Time at,
                       std::vector<Outage> outages);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_TIME_OUTAGES_H_
