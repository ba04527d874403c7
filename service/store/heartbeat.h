#ifndef SERVICE_STORE_HEARTBEAT_H_
#define SERVICE_STORE_HEARTBEAT_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace tictactoe {

// Random, for one run of one server.
using ServerId = int64_t;

// A time in which players could not move. It is charged to nobody's clock.
struct Outage {
  // In place of a game's id, for the two kinds that concern every game.
  static constexpr char kServiceDown[] = "";
  static constexpr char kSilentServer[] = "*";

  bool of_every_game() const {
    return game_id == kServiceDown || game_id == kSilentServer;
  }

  std::string game_id;
  absl::Time start;
  absl::Time end;
  // How long after the end a player may need in order to try again.
  absl::Duration grace;

  friend bool operator==(const Outage&, const Outage&) = default;
};

// A write that a server has received and not yet answered.
struct HeldWrite {
  std::string game_id;
  absl::Time arrival;

  friend bool operator==(const HeldWrite&, const HeldWrite&) = default;
};

// What a server says about itself in a heartbeat.
struct ServerReport {
  // When the oldest write that it holds arrived, or else `time`.
  absl::Time oldest() const {
    return held.empty() ? settled : held.front().arrival;
  }

  absl::Time time;
  // The last moment at which it was up. Every outage of the whole service
  // before that moment is stored.
  absl::Time up_until;
  // It has answered every write that arrived before this, apart from `held`.
  absl::Time settled;
  std::vector<HeldWrite> held;  // The oldest first.
  bool stopped = false;         // Cleanly, having answered every call.
  // Set by the store if it was quiet, so that the next report may be long in
  // coming.
  bool quiet = false;

  friend bool operator==(const ServerReport&, const ServerReport&) = default;
};

// What a store that is not shared keeps of its one server's reports. If the
// server dies, the outage began when the oldest write that it held arrived.
inline ServerReport ReportAfter(const ServerReport& kept,
                                const ServerReport& report) {
  return {std::max(kept.time, report.time),
          std::max(kept.up_until, std::min(report.up_until, report.oldest()))};
}

struct Heartbeat {
  ServerId server = 0;
  ServerId bot_host = 0;  // What the server puts in Write::bot_host.
  ServerReport report;
  // These are to be stored, apart from those of games that have no due time.
  // Of two with the same game and start, the later end and longer grace count.
  std::vector<Outage> outages;
  // The server knows the outages that were stored before this. If it is unset,
  // the store first forgets those of games that no longer have a due time.
  std::optional<absl::Time> knows_until;
  bool routine = false;  // A quiet store does not store it.
};

// A store is quiet while no bot is to move and no game is due within this time.
inline constexpr absl::Duration kNear = absl::Hours(1);

struct HeartbeatAnswer {
  // No game has a due time or a bot to move. The store has then forgotten every
  // outage, since no game can claim one. Unless it is shared, it has stored
  // nothing.
  bool idle = false;
  bool quiet = false;  // An idle store is quiet too.
  // The time of a recent write, at least if `knows_until` was unset.
  absl::Time last_write;
  // The latest report of each server. A store that is not shared gives what it
  // had kept before this heartbeat, or none if it is idle.
  std::vector<ServerReport> servers;
  // At least those that the server does not know, and those that it has sent.
  std::vector<Outage> outages;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_HEARTBEAT_H_
