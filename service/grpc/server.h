#ifndef SERVICE_GRPC_SERVER_H_
#define SERVICE_GRPC_SERVER_H_

#include <atomic>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/grpc/address.h"
#include "service/grpc/ended_call.h"
#include "service/grpc/tls.h"
#include "service/live/limits.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace tictactoe {

class Handlers;

// The listening server: GameService, health and reflection.
class GrpcServer {
 public:
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(
      const ListenAddress& address, const TlsFiles& tls, const Limits& limits,
      Handlers& handlers, CallObserver observer);

  // Gives the calls under way a second, cancels the rest and waits for them.
  ~GrpcServer();

  int port() const { return port_; }
  // What the health service says, except that `liveness` is always SERVING.
  void SetServing(bool serving);
  bool serving() const { return serving_; }

 private:
  GrpcServer();

  int port_ = 0;
  std::atomic<bool> serving_ = true;
  std::unique_ptr<Certificates> certificates_;  // Null without TLS.
  std::unique_ptr<grpc::Service> service_;
  std::unique_ptr<grpc::Service> test_service_;  // Only with manual time.
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace tictactoe

#endif  // SERVICE_GRPC_SERVER_H_
