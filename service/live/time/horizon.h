#ifndef SERVICE_LIVE_TIME_HORIZON_H_
#define SERVICE_LIVE_TIME_HORIZON_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "service/store/heartbeat.h"

namespace tictactoe {

// How far the servers' reports reach. A timeout must wait for them, since the
// move that came in time may be on another server.
class Horizon {
 public:
  // The same for every game.
  explicit Horizon(absl::Time time) : settled_(time) {}
  // From the reports of the servers that have not gone.
  explicit Horizon(std::span<const ServerReport> servers);

  // Every write to the game that arrived before this, at any server, is either
  // stored, or refused as against the rules, or known as an outage.
  absl::Time Of(std::string_view game_id) const;

 private:
  absl::Time settled_;
  absl::flat_hash_map<std::string, absl::Time> held_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_TIME_HORIZON_H_
