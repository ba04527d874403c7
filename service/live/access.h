#ifndef SERVICE_LIVE_ACCESS_H_
#define SERVICE_LIVE_ACCESS_H_

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "service/async/async_lock.h"
#include "service/live/log/game_log.h"

namespace tictactoe {

// Says what a token may still see. A revocation in one game is stored with that
// game. Those for a label or for all games are held here, as a copy of the
// store's that is never more than a second old when it is used. Thread-safe.
class Access {
 public:
  Access(Store& store, Clock& clock) : store_(store), clock_(clock) {}

  // Before any other call. `listener` is told when there are new revocations.
  void Listen(std::function<void()> listener) {
    listener_ = std::move(listener);
  }

  // Reads the revocations that are new, and returns the store's count.
  Task<absl::StatusOr<int64_t>> Refresh();

  // Fails if the token has been revoked in its whole scope. Call it before the
  // checks below, as it refreshes the copy if that is too old.
  Task<absl::Status> Admit(const Grant& grant);

  // Fails unless the game is in the token's scope and still open to it.
  absl::Status Check(const Grant& grant, const GameLog& log) const;
  // Fails if the token has been revoked for that label, or for all games.
  absl::Status Check(const Grant& grant, std::string_view label) const;
  // For a call that waits: fails once the token has ended in its whole scope.
  absl::Status CheckLasts(const Grant& grant) const;
  absl::Duration TimeLeft(const Grant& grant) const;

  // The number for a revocation in one game or match.
  Task<absl::StatusOr<int64_t>> TakeNumber();
  // An empty label stands for all games, and an empty player for the
  // spectators. Returns whether it was a retry.
  Task<absl::StatusOr<bool>> Revoke(std::string_view label,
                                    std::string_view player_id,
                                    std::string_view request_id);

 private:
  Task<absl::Status> RefreshUnlessReadSince(absl::Time time);

  Store& store_;
  Clock& clock_;
  std::function<void()> listener_ = [] {};
  AsyncLock turn_;                    // For refreshing.
  std::atomic<int64_t> read_at_ = 0;  // In microseconds of SteadyNow.
  std::atomic<int64_t> count_ = kMaxRevocations;
  std::atomic<int64_t> last_wide_ = 0;  // The highest number in `by_subject_`.
  mutable Mutex mu_;
  absl::flat_hash_map<std::string, int64_t> by_subject_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_ACCESS_H_
