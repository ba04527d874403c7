#ifndef SERVICE_API_HANDLERS_H_
#define SERVICE_API_HANDLERS_H_

#include <memory>
#include <optional>
#include <string_view>

#include "base/status_macros.h"
#include "service/api/auth/gate.h"
#include "service/api/parse_command.h"
#include "service/api/render.h"
#include "service/live/live_service.h"
#include "tictactoe/v1/game_service.pb.h"
#include "tictactoe/v1/test_service.pb.h"

namespace tictactoe {

// One call, whatever carries it.
struct Call {
  std::optional<std::string_view> authorization;
  Caller caller;  // Says who called, even if the gate refuses them.
};

// Where a streaming call's responses go.
template <typename Response>
class Stream {
 public:
  // Sends the response headers, so that the caller knows that the stream is
  // open before it has a message. A unary call has no such step: once a stub
  // has the headers, it no longer retries the call.
  virtual void Open() = 0;

  // Ends when there is room for the next message; false if the reader has gone.
  virtual Task<bool> Send(std::unique_ptr<Response> message) = 0;

 protected:
  ~Stream() = default;
};

// For a game as it stands: shows its clock as outages have left it.
inline void RenderOutages(Uptime& uptime, const GameState& state,
                          v1::Game& game) {
  if (const std::optional<Allowance> clock = uptime.ClockOf(state))
    RenderDeadline(clock->deadline, clock->turn_left, game);
}

// The RPCs, from request to response, without gRPC. Thread-safe.
class Handlers {
 public:
  Handlers(LiveService& live, Gate& gate) : live_(live), gate_(gate) {}

  // Whether TestService is to be served.
  bool has_manual_time() const { return live_.has_manual_time(); }

  // The only way in, so no RPC can skip the gate.
  template <typename Request, typename Response>
  Task<absl::Status> Serve(Call& call, const Request& request,
                           Response& response) {
    Gate::Pass pass;
    const absl::Status admitted =
        gate_.Admit(call.authorization, request, pass);
    call.caller.key_name = pass.backend;
    call.caller.grant = pass.seat;
    call.caller.overlapped = pass.seat_slot.get();
    if (absl::IsResourceExhausted(admitted))
      co_await TurnedAway(request, call.caller);
    CO_RETURN_IF_ERROR(admitted);
    call.caller.key_withdrawn = pass.key_withdrawn.get();
    absl::Status status;
    if constexpr (IsCommand<Request> &&
                  !OneOf<Request, v1::MoveRequest, v1::LeaveGameRequest>) {
      status = co_await HandleCommand(call.caller, request, response);
    } else {
      status = co_await Handle({pass, call.caller}, request, response);
    }
    // A wide token that was revoked in one game is still good in the others.
    if (pass.seat && absl::IsUnauthenticated(status) &&
        !(pass.seat->wide() && live_.access.CheckLasts(*pass.seat).ok()))
      gate_.SetApart(pass);
    co_return status;
  }

 private:
  struct Context {
    const Gate::Pass& pass;
    Caller& caller;
  };
  using Answer = Task<absl::Status>;

  void RenderCurrent(const GameState& state, v1::Game& game) {
    Render(state, game);
    RenderOutages(live_.uptime, state, game);
  }

  template <typename Request, typename Response>
  Answer HandleCommand(const Caller& caller, const Request& request,
                       Response& response) {
    CO_ASSIGN_OR_RETURN(const Command command, ParseCommand(request));
    CO_ASSIGN_OR_RETURN(
        const GameKeeper::Written written,
        co_await live_.keeper.Write(request.game_id(), command, caller));
    RenderCurrent(written.game.state(), *response.mutable_game());
    response.set_repeated(written.repeated);
    co_return absl::OkStatus();
  }

  // For a call that the gate had no room for.
  template <typename Request>
  Task<> TurnedAway(const Request& request, const Caller& caller) {
    if constexpr (IsCommand<Request>) {
      if (ParseCommand(request).ok())
        co_await live_.keeper.TurnedAway(request.game_id(), caller);
    } else if constexpr (requires { request.moves(0).game_id(); }) {
      for (const v1::MoveRequest& move : request.moves())
        co_await TurnedAway(move, caller);
    }
    co_return;
  }

  // The other RPCs each have one of these in handlers/. A missing one fails to
  // link.
#define UNARY(Name) \
  Answer Handle(Context, const v1::Name##Request&, v1::Name##Response&);
#define STREAM(Name) \
  Answer Handle(Context, const v1::Name##Request&, Stream<v1::Name##Response>&);
#include "tictactoe/v1/rpcs.inc"
#undef UNARY
#undef STREAM
  Answer Handle(Context, const v1::AdvanceTimeRequest&,
                v1::AdvanceTimeResponse&);

  LiveService& live_;
  Gate& gate_;
};

}  // namespace tictactoe

#endif  // SERVICE_API_HANDLERS_H_
