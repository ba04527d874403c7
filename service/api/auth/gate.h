#ifndef SERVICE_API_AUTH_GATE_H_
#define SERVICE_API_AUTH_GATE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "service/api/auth/api_keys.h"
#include "service/api/auth/need.h"
#include "service/api/auth/seat_token.h"
#include "service/async/mutex.h"
#include "service/async/quota.h"
#include "service/live/limits.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// The one check that every call passes: who is calling, may they, and is there
// room. Thread-safe.
class Gate {
 public:
  // An admitted call. It holds its places under the caps until it is destroyed.
  struct Pass {
    std::string backend;  // The API key's name, if there was one.
    // Becomes true if that key is taken out of use. Only for a call that waits.
    std::shared_ptr<const std::atomic<bool>> key_withdrawn;
    bool read_only = false;
    std::optional<Grant> seat;
    size_t token_hash = 0;
    // Becomes true once the same holder has many calls under way.
    std::shared_ptr<const std::atomic<bool>> seat_slot;
    Quota::Slot spectator_slot;
    Quota::Slot slot;
  };

  Gate(std::string_view secret, std::function<absl::Time()> clock,
       const Limits& limits);

  // From now on, callers need one of these keys or a seat token.
  void SetKeys(ApiKeys keys);

  // `authorization` is the header, if the call has one. After a refusal `pass`
  // still says who called, if that is known.
  template <typename Request>
  absl::Status Admit(std::optional<std::string_view> authorization,
                     const Request& request, Pass& pass) {
    return Admit(authorization, NeedOf(request), CapFor(request), pass);
  }

  // The call's token has turned out to be revoked. From now on its calls are
  // counted apart, so that they cannot crowd out the player's new token.
  void SetApart(const Pass& pass);

  std::string TokenFor(const Grant& grant) const {
    return SignSeatToken(grant, secret_);
  }

  std::string_view secret() const { return secret_; }

  int calls() const { return calls_.used(); }
  int watchers() const { return watchers_.used(); }
  int waiting_moves() const { return waiting_moves_.used(); }

 private:
  struct Cap : Quota {
    Cap(int limit, std::string_view of, std::string_view set_by)
        : Quota(limit),
          for_spectators((limit + 1) / 2),
          what(of),
          flag(set_by) {}
    Quota for_spectators;  // The rest is kept for players and backends.
    std::string_view what;
    std::string_view flag;
  };

  struct SeatCalls {
    int count = 0;
    std::atomic<bool> overlapped = false;
  };

  // Calls that wait have caps of their own, so that they crowd out no work.
  template <typename Request>
  Cap& CapFor(const Request& request) {
    if constexpr (requires { request.has_wait(); }) {
      if (request.has_wait()) return watchers_;
    }
    return calls_;
  }
  Cap& CapFor(const v1::WatchGameRequest& /*request*/) { return watchers_; }
  Cap& CapFor(const v1::WatchGamesRequest& /*request*/) { return watchers_; }
  Cap& CapFor(const v1::MoveRequest& request) {
    return request.wait_for_bots() ? waiting_moves_ : calls_;
  }

  absl::Status Admit(std::optional<std::string_view> authorization,
                     const Need& need, Cap& cap, Pass& pass);
  absl::Status Identify(std::optional<std::string_view> authorization,
                        bool waits, Pass& pass);
  // False if the token's holder already has as many calls as they may.
  bool TakeSeatSlot(const Grant& seat, bool watches, Pass& pass);

  const std::string secret_;
  const std::function<absl::Time()> clock_;
  const int max_calls_per_seat_;
  const int
      floods_above_;  // With more calls, a player may be an overload's cause.
  Cap calls_;
  Cap watchers_;
  Cap waiting_moves_;
  Mutex mu_;
  std::shared_ptr<const ApiKeys> keys_ ABSL_GUARDED_BY(mu_);
  absl::node_hash_map<std::string, SeatCalls> calls_by_seat_
      ABSL_GUARDED_BY(mu_);
  absl::flat_hash_set<size_t> set_apart_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_GATE_H_
