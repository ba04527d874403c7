#ifndef SERVICE_API_AUTH_GATE_H_
#define SERVICE_API_AUTH_GATE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "service/api/auth/api_keys.h"
#include "service/api/auth/seat_token.h"
#include "service/async/mutex.h"
#include "service/async/quota.h"
#include "service/live/limits.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// What a request would have a seat token cover.
struct SeatScope {
  std::string_view game_id;
  std::string_view match_id;
  std::optional<std::string_view> player_id;  // Unset for a read.
};

template <typename T, typename... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

// Seat tokens may make only the requests listed here.
template <typename Request>
std::optional<SeatScope> SeatScopeOf(const Request& request) {
  if constexpr (OneOf<Request, v1::MoveRequest, v1::UndoRequest,
                      v1::ResignRequest, v1::OfferDrawRequest,
                      v1::AnswerOfferRequest, v1::LeaveGameRequest>) {
    return SeatScope{.game_id = request.game_id(),
                     .player_id = request.player_id()};
  } else if constexpr (OneOf<Request, v1::GetStateRequest,
                             v1::WatchGameRequest>) {
    return SeatScope{.game_id = request.game_id()};
  } else if constexpr (OneOf<Request, v1::GetMatchRequest>) {
    return SeatScope{.match_id = request.match_id()};
  } else {
    return std::nullopt;
  }
}

// The one check that every call passes: who is calling, may they, and is there
// room. Thread-safe.
class Gate {
 public:
  // An admitted call. It holds its places under the caps until it is destroyed.
  struct Pass {
    std::string backend;  // The API key's name, if there was one.
    // Becomes true if that key is taken out of use. Set only for a watch.
    std::shared_ptr<const std::atomic<bool>> key_withdrawn;
    std::optional<Grant> seat;
    // Becomes true once another call of the same seat is under way beside this.
    std::shared_ptr<const std::atomic<bool>> seat_slot;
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
    return Admit(authorization, SeatScopeOf(request), CapFor(request), pass);
  }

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
        : Quota(limit), what(of), flag(set_by) {}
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
                     const std::optional<SeatScope>& scope, Cap& cap,
                     Pass& pass);
  absl::Status Identify(std::optional<std::string_view> authorization,
                        bool watches, Pass& pass);
  // False if the seat already has as many calls as it may.
  bool TakeSeatSlot(const Grant& seat, bool watches, Pass& pass);

  const std::string secret_;
  const std::function<absl::Time()> clock_;
  const int max_calls_per_seat_;
  Cap calls_;
  Cap watchers_;
  Cap waiting_moves_;
  Mutex mu_;
  std::shared_ptr<const ApiKeys> keys_ ABSL_GUARDED_BY(mu_);
  absl::node_hash_map<std::string, SeatCalls> calls_by_seat_
      ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_GATE_H_
