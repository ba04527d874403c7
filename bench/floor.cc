// The floor: a gRPC server that takes Move and gives a constant reply, on the
// callback API or on a completion queue.

#include <grpcpp/grpcpp.h>

#include <iostream>

#include "absl/base/no_destructor.h"
#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/log/check.h"
#include "google/protobuf/text_format.h"
#include "service/grpc/arena_allocator.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

ABSL_FLAG(std::string, listen, "127.0.0.1:0", "HOST:PORT");
ABSL_FLAG(bool, completion_queue, false, "Instead of the callback API");

namespace tictactoe {
namespace {

const v1::MoveResponse& Reply() {
  static const absl::NoDestructor<v1::MoveResponse> kReply([] {
    v1::MoveResponse reply;

    CHECK(google::protobuf::TextFormat::ParseFromString(
        R"(result: MOVE_RESULT_SUCCESS game {
        game_id: "r1s2-1234" uid: "0123456789abcdef0123456789abcdef"
        rules { rows: 3 cols: 3 win_length: 3 gravity: false }
        players: [{ player_id: "X" mark: "X" }, { player_id: "O" mark: "O" }]
        status: GAME_STATUS_IN_PROGRESS next_player_id: "O" board: ["XOX", "XO.", "..."]
        move_count: 5 last_move { player_id: "X" row: 1 col: 0 } version: 6
        undo_policy: UNDO_POLICY_LAST_MOVER create_time { seconds: 1800000000 nanos: 500000000 }
        update_time { seconds: 1800000001 nanos: 500000000 } })",
        &reply));
    return reply;
  }());
  return *kReply;
}

class CallbackFloor final : public v1::GameService::CallbackService {
 public:
  CallbackFloor() { SetMessageAllocatorFor_Move(&arenas_); }

  grpc::ServerUnaryReactor* Move(grpc::CallbackServerContext* context,
                                 const v1::MoveRequest* /*request*/,
                                 v1::MoveResponse* response) override {
    *response = Reply();
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

 private:
  MoveArenas arenas_;
};

struct QueuedCall {
  QueuedCall(v1::GameService::AsyncService& service,
             grpc::ServerCompletionQueue* queue) {
    service.RequestMove(&context, &request, &writer, queue, queue, this);
  }
  grpc::ServerContext context;
  v1::MoveRequest request;
  grpc::ServerAsyncResponseWriter<v1::MoveResponse> writer{&context};
  bool answered = false;
};

void Drain(v1::GameService::AsyncService& service,
           grpc::ServerCompletionQueue* queue) {
  for (int waiting = 0; waiting < 256; ++waiting)
    new QueuedCall(service, queue);
  void* tag = nullptr;
  for (bool ok = false; queue->Next(&tag, &ok);) {
    auto* call = static_cast<QueuedCall*>(tag);
    if (!ok || std::exchange(call->answered, true)) {
      delete call;
    } else {
      new QueuedCall(service, queue);
      call->writer.Finish(Reply(), grpc::Status::OK, call);
    }
  }
}

void Serve() {
  const std::string address = absl::GetFlag(FLAGS_listen);
  CallbackFloor callback;
  v1::GameService::AsyncService queued;
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  std::unique_ptr<grpc::ServerCompletionQueue> queue;
  if (absl::GetFlag(FLAGS_completion_queue)) {
    builder.RegisterService(&queued);
    queue = builder.AddCompletionQueue();
  } else {
    builder.RegisterService(&callback);
  }
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  std::cout << "listening on " << address.substr(0, address.rfind(':') + 1)
            << port << '\n'
            << std::flush;
  if (queue != nullptr) Drain(queued, queue.get());
  server->Wait();
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  tictactoe::Serve();
}
