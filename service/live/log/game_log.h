#ifndef SERVICE_LIVE_LOG_GAME_LOG_H_
#define SERVICE_LIVE_LOG_GAME_LOG_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "service/referee/event.h"
#include "service/referee/game_state.h"
#include "service/referee/tokens.h"
#include "service/store/store.h"

namespace tictactoe {

// Some events of a game. It can be used without the game's lock, and on any
// thread, however the log goes on.
struct History {
  // Only if it begins with the first.
  GameState Replay() const;
  // Calls `visit` with each event and its version, until it returns false.
  void ForEach(absl::FunctionRef<bool(const Event&, int64_t)> visit) const;

  std::string_view records;
  std::shared_ptr<const void> owner;
  int64_t first_version = 1;
};

// Is given an event and the game just after it.
using EventVisitor = absl::FunctionRef<void(const Event&, const GameState&)>;

// Replays a game up to version `last`. DATA_LOSS if it meets damage.
absl::Status VisitEvents(const StoredGame& stored, int64_t last,
                         EventVisitor visit);

// A game is its events. This holds them, as the records that are stored, with
// the state that they lead to. Not thread-safe.
class GameLog {
 public:
  // `created` holds an event::Created with valid settings.
  explicit GameLog(const Event& created);
  GameLog(GameLog&&) noexcept = default;
  GameLog& operator=(GameLog&&) noexcept = default;

  // DATA_LOSS if the records are not a game. They start at version 1.
  static absl::StatusOr<GameLog> Replay(const StoredGame& stored);

  // Adds the records that follow this log's last. ABORTED if the store has lost
  // some that this log has. After an error, and after a false from Append, the
  // log is of no further use.
  absl::Status CatchUp(const StoredGame& stored);
  [[nodiscard]] bool Append(const Event& event);

  const GameState& state() const { return state_; }
  // About how much memory it takes beyond its own size.
  size_t bytes() const;

  LogEnd log_end() const { return {state_.setup->uid, state_.version}; }

  // Revocations are stored beside the events, and add no version.
  std::span<const Revocation> revocations() const { return revocations_; }
  int64_t revocation_bytes() const { return revocation_bytes_; }

  // Versions run from 1 to state().version.
  Event EventAt(int64_t version) const;
  // A store that loses commits gives a version to a second event. This tells
  // the two apart. It is empty for version 0.
  std::string TailAt(int64_t version) const;
  // What the move of that version brought its maker.
  MoveResult ResultAt(int64_t version) const {
    return entries_[version - 1].result;
  }
  History HistoryTo(int64_t version) const {
    return HistoryBetween(0, version);
  }
  History HistoryBetween(int64_t after, int64_t last) const;

  // The version that the player's request made, or 0. The backend's own
  // requests have an empty player id.
  int64_t FindRequest(std::string_view player_id,
                      std::string_view request_id) const;

  // The store's write for `version`, which may be an earlier one. If a bot is
  // to move, `server` becomes responsible for its turn.
  Write WriteFor(int64_t version, ServerId server) const;

 private:
  struct Entry {
    size_t end;  // Of its record.
    uint32_t request_hash;
    MoveResult result;  // If the event is a move.
    bool changes_listing;
  };

  GameLog(const Event& created, std::string_view record);
  bool Append(const Event& event, std::string_view record);
  void Remember(const Event& event, std::string_view record,
                bool changes_listing);
  void ReserveRecords(size_t bytes);
  std::string_view RecordAt(int64_t version) const;

  GameState state_;
  std::vector<Revocation> revocations_;
  int64_t revocation_bytes_ = 0;
  std::vector<Entry> entries_;
  // Only in a long log, where it spares a new request the search of `entries_`.
  std::unique_ptr<absl::flat_hash_set<uint32_t>> request_hashes_;
  // A History may share it, so it is replaced when it is full and never moves.
  std::shared_ptr<std::vector<char>> records_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LOG_GAME_LOG_H_
