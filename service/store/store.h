#ifndef SERVICE_STORE_STORE_H_
#define SERVICE_STORE_STORE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/log/log.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/async/clock.h"
#include "service/async/task.h"
#include "service/referee/listing.h"
#include "service/referee/uid.h"
#include "service/store/feed.h"
#include "service/store/heartbeat.h"
#include "service/store/notices.h"
#include "service/store/write.h"

namespace tictactoe {

struct StoredGame {
  SortKey key;  // Its create_time and id.
  LogEnd log_end;
  int64_t first_version = 1;
  std::string records;      // From first_version to the last, end to end.
  std::string revocations;  // All of them, likewise.
};

struct StoredPage {
  std::vector<StoredGame> games;
  bool more = false;  // The list goes on after them.
};

struct StoredResult {
  StoredGame game;
  FeedPlace place;
};

// Unset if the query starts from a place that this store has never had.
using StoredResults = std::optional<std::vector<StoredResult>>;

// A condition for a change: that game has this uid and, unless that is 0, this
// version.
struct Guard {
  std::string game_id;
  LogEnd log_end;

  bool HoldsFor(LogEnd found) const {
    return found.version > 0 && found.uid == log_end.uid &&
           (log_end.version == 0 || log_end.version == found.version);
  }
};

struct GameAt {
  std::string game_id;
  LogEnd log_end;
};

struct Deletion {
  std::vector<IdRange> ranges;
  // A range is kept if any of its games was touched at or after this time.
  absl::Time cutoff = absl::InfiniteFuture();
  std::optional<Guard> guard;  // On a game of the only range.
  absl::Time time;
  // For each range, names that kDeletedGame claims if the range is deleted.
  std::vector<std::vector<std::string>> leaves =
      decltype(leaves)(ranges.size());
};

// The holder of the claims that deletions leave, until they are forgotten.
inline constexpr std::string_view kDeletedGame = "(deleted)";

// One more record for the revocations of a game, or of all the rounds of a
// match. The list is kept with the first game of the range, which is the
// others' Write::head.
struct Revoking {
  IdRange range;
  Guard guard;
  int64_t known_bytes = 0;  // That the list must have so far.
  std::string record;
};

// A store keeps one count of all its revocations. A token carries the count at
// its making, and only a revocation with a higher number can end it.
struct NumberedRevocation {
  std::string subject;  // Opaque to the store.
  int64_t number = 0;
  bool repeated = false;
};

// Told the size and the duration of each group commit.
using CommitObserver = std::function<void(int writes, absl::Duration took)>;

// Where the games' logs are kept. Thread-safe; no call blocks its thread. Any
// may fail as UNAVAILABLE, or as DATA_LOSS where the stored bytes are damaged.
class Store {
 public:
  virtual ~Store() = default;

  // OK once the write is durable. ABORTED, storing nothing, unless the log ends
  // just before it under the same uid and the writer knows every revocation and
  // its claims are free; RESOURCE_EXHAUSTED, storing nothing, at a cap on
  // games; FAILED_PRECONDITION, storing nothing, while a stranger holds the
  // game locked. After any other error it may or may not have been stored.
  virtual Task<absl::Status> Append(const Write& write) = 0;

  // OK once all that has been read so far is as durable as an append. A
  // database can show a commit that is on no standby.
  virtual Task<absl::Status> Confirm() { co_return absl::OkStatus(); }

  // NOT_FOUND if there is no such game. The records before the last one that a
  // holder of `known` has may be left out.
  virtual Task<absl::StatusOr<StoredGame>> Load(std::string_view game_id,
                                                LogEnd known) = 0;

  // For each claim, the id of the game that holds it, or nothing.
  virtual Task<absl::StatusOr<std::vector<std::string>>> Holders(
      std::span<const std::string> claims) = 0;

  // Whole games, in order of key or its reverse.
  virtual Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) = 0;

  // The games that gave a result, in the order of the feed.
  virtual Task<absl::StatusOr<StoredResults>> ListResults(
      const FeedQuery& query) = 0;

  // The runs that hold the first `most` entries which are kept after `after`.
  virtual Task<absl::StatusOr<FeedPart>> ReadFeed(FeedPlace after,
                                                  int most) = 0;

  // For each of these, the game's records up to that version at least, without
  // revocations. A game that has been deleted comes with version 0.
  virtual Task<absl::StatusOr<std::vector<StoredGame>>> LoadAll(
      std::span<const GameAt> games) = 0;

  // A shared store's feeds show what was stored before its last NumberFeed.
  virtual Task<absl::Status> NumberFeed() { co_return absl::OkStatus(); }

  // Drops some of the feed's entries and of kDeletedGame's claims from before
  // `cutoff`, the oldest first. Returns whether there may be more.
  virtual Task<absl::StatusOr<bool>> Forget(absl::Time cutoff) = 0;

  // The games that have a due time, in that order.
  virtual Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                         int limit) = 0;

  // Stores what a server says about itself and the outages that it has found,
  // and returns what all servers have said. It is tried even while the store is
  // not healthy().
  virtual Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) = 0;

  // Makes `server` the host of bots' turns whose own is no longer alive, and
  // returns those games. Of servers that ask at once, one gets each.
  virtual Task<absl::StatusOr<std::vector<std::string>>> AdoptBotTurns(
      ServerId server, absl::Time now, int limit) = 0;

  // Games last touched before `cutoff`, the oldest first. One that has a due
  // time counts as touched just before the end of time, here and for Delete.
  virtual Task<absl::StatusOr<std::vector<std::string>>> Untouched(
      absl::Time cutoff, int limit) = 0;

  virtual Task<absl::StatusOr<int>> Count(const IdRange& range) = 0;

  // Deletes the games of each range and returns their ids. It spares a range in
  // which one is locked as for Append; if locks leave nothing to delete, it
  // fails as Append does.
  virtual Task<absl::StatusOr<std::vector<std::string>>> Delete(
      const Deletion& deletion) = 0;

  // Returns the ids of the games, or none if its conditions do not hold. Fails
  // as Append does.
  virtual Task<absl::StatusOr<std::vector<std::string>>> Revoke(
      const Revoking& revoking) = 0;

  // Stores a revocation under `name`, with a number that is above all earlier
  // ones and at least `now` in microseconds. So a store that has been restored
  // gives no number twice. If the name is the subject, it replaces an earlier
  // one of that name. Any other name that is taken gives what it holds.
  virtual Task<absl::StatusOr<NumberedRevocation>> NumberRevocation(
      const std::string& name, const std::string& subject, absl::Time now) = 0;

  // In the order of their numbers.
  virtual Task<absl::StatusOr<std::vector<NumberedRevocation>>>
  RevocationsAfter(int64_t number, int limit) = 0;

  // Random bytes that last as long as the games, for signing seat tokens.
  virtual std::string_view secret() const = 0;

  // False from a failure until the store works again.
  virtual bool healthy() const { return true; }

  // Whether other servers may write to it too.
  virtual bool shared() const { return false; }

  virtual Notices& notices() { return notices_; }

  // Logs that the store no longer has something that it had confirmed, as after
  // a restore or a failover to a standby that was behind.
  void ReportLoss(std::string_view what) {
    last_loss_ = absl::ToUnixSeconds(clock_.Now());
    LOG_EVERY_N_SEC(ERROR, 1)
        << "the database has gone back, and has lost " << what;
  }
  // When that was last noticed. The epoch if it never was.
  absl::Time last_loss() const {
    return absl::FromUnixSeconds(last_loss_.load());
  }

  // The clock that all the store's servers go by.
  Clock& clock() { return clock_; }

 private:
  Clock clock_;
  Notices notices_;
  std::atomic<int64_t> last_loss_ = 0;
};

// A time as it is stored.
inline std::optional<int64_t> Micros(std::optional<absl::Time> time) {
  if (!time) return std::nullopt;
  return absl::ToUnixMicros(*time);
}

inline constexpr size_t kSecretBytes = 32;

}  // namespace tictactoe

#endif  // SERVICE_STORE_STORE_H_
