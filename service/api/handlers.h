#ifndef SERVICE_API_HANDLERS_H_
#define SERVICE_API_HANDLERS_H_

#include <optional>
#include <string_view>

#include "base/status_macros.h"
#include "service/api/auth/gate.h"
#include "service/live/live_service.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// One call, whatever carries it.
struct Call {
  std::optional<std::string_view> authorization;
  Caller caller;
};

// Where a watch's messages go.
class WatchStream {
 public:
  // The watch has been accepted.
  virtual void Open() = 0;
  // Ends when there is room for the next message; false if the reader has gone.
  virtual Task<bool> Send(const v1::WatchGameResponse& message) = 0;

 protected:
  ~WatchStream() = default;
};

// The RPCs, from request to response, without gRPC. Thread-safe.
class Handlers {
 public:
  Handlers(LiveService& live, Gate& gate) : live_(live), gate_(gate) {}

  // The only way in, so no RPC can skip the gate.
  template <typename Request, typename Response>
  Task<absl::Status> Serve(Call& call, const Request& request,
                           Response& response) {
    CO_ASSIGN_OR_RETURN(const Gate::Pass pass,
                        gate_.Admit(call.authorization, request));
    if (pass.seat) call.caller.binding = {pass.seat->uid, pass.seat->for_match};
    co_return co_await Handle({pass, call.caller}, request, response);
  }

 private:
  struct Context {
    const Gate::Pass& pass;
    Caller& caller;
  };
  using Answer = Task<absl::Status>;

  Answer Handle(Context, const v1::CreateGameRequest&, v1::CreateGameResponse&);
  Answer Handle(Context, const v1::MoveRequest&, v1::MoveResponse&);
  Answer Handle(Context, const v1::GetStateRequest&, v1::GetStateResponse&);
  Answer Handle(Context, const v1::UndoRequest&, v1::UndoResponse&);
  Answer Handle(Context, const v1::WatchGameRequest&, WatchStream&);
  Answer Handle(Context, const v1::JoinGameRequest&, v1::JoinGameResponse&);
  Answer Handle(Context, const v1::ResignRequest&, v1::ResignResponse&);
  Answer Handle(Context, const v1::OfferDrawRequest&, v1::OfferDrawResponse&);
  Answer Handle(Context, const v1::AnswerOfferRequest&,
                v1::AnswerOfferResponse&);
  Answer Handle(Context, const v1::ListGamesRequest&, v1::ListGamesResponse&);
  Answer Handle(Context, const v1::DeleteGameRequest&, v1::DeleteGameResponse&);
  Answer Handle(Context, const v1::CreateMatchRequest&,
                v1::CreateMatchResponse&);
  Answer Handle(Context, const v1::GetMatchRequest&, v1::GetMatchResponse&);
  Answer Handle(Context, const v1::DeleteMatchRequest&,
                v1::DeleteMatchResponse&);
  Answer Handle(Context, const v1::GetSeatTokenRequest&,
                v1::GetSeatTokenResponse&);
  Answer Handle(Context, const v1::AnalyzeRequest&, v1::AnalyzeResponse&);
  Answer Handle(Context, const v1::BatchMoveRequest&, v1::BatchMoveResponse&);

  LiveService& live_;
  Gate& gate_;
};

}  // namespace tictactoe

#endif  // SERVICE_API_HANDLERS_H_
