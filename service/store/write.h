#ifndef SERVICE_STORE_WRITE_H_
#define SERVICE_STORE_WRITE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "service/referee/listing.h"
#include "service/referee/uid.h"
#include "service/store/heartbeat.h"

namespace tictactoe {

inline constexpr size_t kTailBytes = 5;

// One more record for a game's log, and what the indexes say afterwards.
// Times are whole microseconds.
struct Write {
  bool gives_result() const {
    return listing && IsFinal(listing->phase) && !imported && !copied;
  }

  std::string game_id;
  Uid uid = {};
  int64_t version = 0;  // 1 creates the game.
  std::string record;   // Opaque to the store.
  // If not empty, a store that can lose commits takes the write only if the
  // log's last record ends with these kTailBytes, which hold its checksum.
  std::string follows;
  absl::Time create_time;
  std::optional<absl::Time> touched;  // Unset, the game is never Untouched().
  std::optional<absl::Time> due;      // The game's deadline.
  std::optional<Listing> listing;     // Set at creation and when it changes.
  std::optional<ServerId>
      bot_host;                  // Who owes a bot's move, if one is to move.
  int64_t revocation_bytes = 0;  // That the writer knows of.
  // If not empty, the game whose revocations this one shares.
  std::string head;
  absl::Time time;  // Of the event.
  std::string label;
  bool imported = false;  // The game stays out of the feed of results.
  bool copied = false;    // From another store, whose feeds are copied too.

  // Names, without line feeds, that one game at most may hold. It keeps them
  // until it gives one up or is deleted.
  std::vector<std::string> claims;
  std::string gives_up;
  // Names that must be free too, if the write creates a game or has claims.
  std::vector<std::string> needs_free;

  // These are stored in the same transaction, and cannot fail if this one fits:
  // a match's next round, or further events of the same game.
  std::vector<Write> sequels;
};

// Where a game's log ends. Version 0 stands for no game.
struct LogEnd {
  Uid uid = {};
  int64_t version = 0;

  friend bool operator==(const LogEnd&, const LogEnd&) = default;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_WRITE_H_
