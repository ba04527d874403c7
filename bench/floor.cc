// The floor: a gRPC server that parses Move and does nothing, on the callback
// API or on a completion queue.

#include <grpcpp/grpcpp.h>

#include <iostream>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

ABSL_FLAG(std::string, listen, "127.0.0.1:0", "HOST:PORT");
ABSL_FLAG(bool, completion_queue, false, "Instead of the callback API");

namespace tictactoe {
namespace {

class CallbackFloor final : public v1::GameService::CallbackService {
  grpc::ServerUnaryReactor* Move(grpc::CallbackServerContext* context,
                                 const v1::MoveRequest* /*request*/,
                                 v1::MoveResponse* /*response*/) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }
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
      call->writer.Finish({}, grpc::Status::OK, call);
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
