#include "service/grpc/service.h"

#include <string>

#include "absl/log/check.h"
#include "absl/strings/strip.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "service/async/clock.h"
#include "service/grpc/arena_allocator.h"
#include "service/referee/refusal.h"
#include "tictactoe/v1/game_service.grpc.pb.h"
#include "tictactoe/v1/test_service.grpc.pb.h"

namespace tictactoe {
namespace {

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  google::rpc::ErrorInfo info;
  info.set_domain("tictactoe");
  info.set_reason(ReasonOf(status));
  for (const auto& [name, value] : FactsOf(status))
    (*info.mutable_metadata())[name] = value;
  google::rpc::Status details;
  details.set_code(static_cast<int>(status.code()));
  details.set_message(status.message());
  CHECK(details.add_details()->PackFrom(info));
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

template <typename Request>
const google::protobuf::MethodDescriptor& MethodOf() {
  static const auto* const kMethod =
      Request::descriptor()->file()->service(0)->FindMethodByName(
          absl::StripSuffix(Request::descriptor()->name(), "Request"));
  return *kMethod;
}

template <typename Request, typename Response>
void AddIds(const Request& request, const Response& response, EndedCall& call) {
  if constexpr (requires { request.game_id(); })
    call.game_id = request.game_id();
  if constexpr (requires { request.match_id(); })
    call.match_id = request.match_id();
  if constexpr (requires { request.player_id(); })
    call.player_id = request.player_id();
  if constexpr (requires { request.request_id(); })
    call.request_id = request.request_id();
  // If the server chose the ids, only the reply has them.
  if constexpr (requires { response.game(); }) {
    if (call.game_id.empty()) call.game_id = response.game().game_id();
  }
  if constexpr (requires { response.match(); }) {
    if (call.match_id.empty()) call.match_id = response.match().match_id();
  }
}

// What both kinds of reactor share. It frees itself when gRPC is done with it.
template <typename Base>
class Reactor : public Base, private Call {
 public:
  explicit Reactor(const grpc::CallbackServerContext& context) {
    for (const auto& [name, value] : context.client_metadata()) {
      if (name == "authorization" && !authorization)
        authorization = {value.data(), value.size()};
      if (name == "traceparent") traceparent_ = {value.data(), value.size()};
    }
    if (context.IsCancelled()) caller.gone = true;
  }

  template <typename Request, typename Response>
  Detached Run(Handlers& handlers, const CallObserver& observer,
               const Request& request, Response& response) {
    const absl::Time start = SteadyNow();
    const absl::Status status =
        co_await handlers.Serve(static_cast<Call&>(*this), request, response);
    EndedCall call = {MethodOf<Request>(), status, SteadyNow() - start,
                      caller.key_name, traceparent_};
    if (caller.grant) call.holder = caller.grant->player_id;
    AddIds(request, response, call);
    observer(call);
    this->Finish(ToGrpc(status));
  }

  void OnCancel() override { caller.Leave(); }
  void OnDone() override { delete this; }

 private:
  std::string_view traceparent_;
};

// On raw bytes, so that a reader who stops holds a response once and not twice.
template <typename Request, typename Response>
class StreamReactor final
    : public Reactor<grpc::ServerWriteReactor<grpc::ByteBuffer>>,
      public Stream<Response> {
 public:
  using Reactor::Reactor;

  void Start(Handlers& handlers, const CallObserver& observer,
             grpc::ByteBuffer request) {
    const grpc::Status parsed =
        grpc::SerializationTraits<Request>::Deserialize(&request, &request_);
    if (!parsed.ok()) return Finish(parsed);
    Run(handlers, observer, request_, *this);
  }

  void Open() override { StartSendInitialMetadata(); }

  Task<bool> Send(std::unique_ptr<Response> message) override {
    const grpc::Slice serialized(message->SerializeAsString());
    message.reset();
    bytes_ = grpc::ByteBuffer(&serialized, 1);
    StartWrite(&bytes_);
    co_await write_done_;
    bytes_.Clear();
    co_return written_;
  }

  void OnWriteDone(bool ok) override {
    written_ = ok;
    write_done_.Notify();
  }

 private:
  Request request_;
  grpc::ByteBuffer bytes_;
  Signal write_done_;
  bool written_ = false;
};

// The generated service, inside a wrapper for each RPC. Streams get raw bytes.
#define UNARY(Name) v1::GameService::WithCallbackMethod_##Name <
#define STREAM(Name) v1::GameService::WithRawCallbackMethod_##Name <
using ServiceBase =
#include "tictactoe/v1/rpcs.inc"
    v1::GameService::Service
#undef UNARY
#undef STREAM
#define UNARY(Name) >
#define STREAM(Name) >
#include "tictactoe/v1/rpcs.inc"
    ;
#undef UNARY
#undef STREAM

class GrpcService final : public ServiceBase {
 public:
  GrpcService(Handlers& handlers, CallObserver observer)
      : handlers_(handlers), observer_(std::move(observer)) {
    SetMessageAllocatorFor_Move(&move_arenas_);
    SetMessageAllocatorFor_BatchMove(&batch_arenas_);
  }

#define UNARY(Name)                                                       \
  grpc::ServerUnaryReactor* Name(grpc::CallbackServerContext* context,    \
                                 const v1::Name##Request* request,        \
                                 v1::Name##Response* response) override { \
    auto* reactor = new Reactor<grpc::ServerUnaryReactor>(*context);      \
    reactor->Run(handlers_, observer_, *request, *response);              \
    return reactor;                                                       \
  }
#define STREAM(Name)                                                         \
  grpc::ServerWriteReactor<grpc::ByteBuffer>* Name(                          \
      grpc::CallbackServerContext* context, const grpc::ByteBuffer* request) \
      override {                                                             \
    auto* reactor =                                                          \
        new StreamReactor<v1::Name##Request, v1::Name##Response>(*context);  \
    reactor->Start(handlers_, observer_, *request);                          \
    return reactor;                                                          \
  }
#include "tictactoe/v1/rpcs.inc"
#undef UNARY
#undef STREAM

 private:
  Handlers& handlers_;
  const CallObserver observer_;
  MoveArenas move_arenas_;
  BatchArenas batch_arenas_;
};

class TestService final : public v1::TestService::CallbackService {
 public:
  explicit TestService(Handlers& handlers) : handlers_(handlers) {}

  grpc::ServerUnaryReactor* AdvanceTime(
      grpc::CallbackServerContext* context,
      const v1::AdvanceTimeRequest* request,
      v1::AdvanceTimeResponse* response) override {
    auto* reactor = new Reactor<grpc::ServerUnaryReactor>(*context);
    reactor->Run(handlers_, nobody_, *request, *response);
    return reactor;
  }

 private:
  Handlers& handlers_;
  const CallObserver nobody_ = [](const EndedCall&) {};
};

}  // namespace

std::unique_ptr<grpc::Service> NewTestService(Handlers& handlers) {
  return std::make_unique<TestService>(handlers);
}

std::unique_ptr<grpc::Service> NewGrpcService(Handlers& handlers,
                                              CallObserver observer) {
  return std::make_unique<GrpcService>(handlers, std::move(observer));
}

}  // namespace tictactoe
