#include "service/grpc/server.h"

#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>

#include "absl/strings/str_cat.h"
#include "service/grpc/service.h"

namespace tictactoe {
namespace {

constexpr char kServiceName[] = "tictactoe.v1.GameService";
constexpr int kMaxRequestBytes = 1 << 20;

// As many calls as the gate lets in, and some for it to refuse.
int64_t MostCalls(const Limits& limits) {
  return int64_t{limits.max_watchers} + limits.max_waiting_moves +
         limits.max_calls + 1024;
}

// A stub queues the calls for which its connection has no stream, and behind
// watches it would wait for ever. So by default one connection has room for
// all.
int StreamsPerConnection(const Limits& limits) {
  if (limits.max_streams_per_connection > 0)
    return limits.max_streams_per_connection;
  return static_cast<int>(std::min<int64_t>(MostCalls(limits), INT_MAX));
}

// gRPC counts about 17 kB for a call, and sheds calls when it has used this up.
// With more, a flood would leave a longer backlog.
int64_t MemoryForCalls(const Limits& limits) {
  return std::max<int64_t>(MostCalls(limits) * (22 << 10), 512 << 20);
}

// Each connection takes a file descriptor. The store needs some to reconnect,
// and the metrics need a few too.
int MostConnections() {
  constexpr int64_t kKeptBack = 96;
  return static_cast<int>(
      std::clamp<int64_t>(sysconf(_SC_OPEN_MAX) - kKeptBack, 8, INT_MAX - 1));
}

}  // namespace

GrpcServer::GrpcServer() = default;

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(
    const ListenAddress& address, const TlsFiles& tls, const Limits& limits,
    Handlers& handlers, CallObserver observer) {
  std::unique_ptr<GrpcServer> server(new GrpcServer);
  if (!tls.cert.empty()) {
    ASSIGN_OR_RETURN(server->certificates_, Certificates::Open(tls));
  }
  server->service_ = NewGrpcService(handlers, std::move(observer));
  const std::string target = absl::StrCat(address.host, ":", address.port);

  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  builder.AddListeningPort(target,
                           server->certificates_ != nullptr
                               ? server->certificates_->Credentials()
                               : grpc::InsecureServerCredentials(),
                           &server->port_);
  builder.RegisterService(server->service_.get());
  if (handlers.has_manual_time()) {
    server->test_service_ = NewTestService(handlers);
    builder.RegisterService(server->test_service_.get());
  }
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(MemoryForCalls(limits)));
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             StreamsPerConnection(limits));
  builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
                             MostConnections());
  // By default a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // By default a quiet watch whose client pings more often than every five
  // minutes is cut off. Our own pings find clients that have vanished.
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 120'000);
  // No grace period is set, so calls and watches under way go on to their end.
  if (limits.max_connection_age > absl::ZeroDuration()) {
    builder.AddChannelArgument(
        GRPC_ARG_MAX_CONNECTION_AGE_MS,
        static_cast<int>(absl::ToInt64Milliseconds(limits.max_connection_age)));
  }
  server->server_ = builder.BuildAndStart();
  if (server->server_ == nullptr)
    return absl::UnavailableError("cannot listen on " + target);
  for (const char* name : {kServiceName, "liveness"})
    server->server_->GetHealthCheckService()->SetServingStatus(name, true);
  return server;
}

GrpcServer::~GrpcServer() {
  if (server_ == nullptr) return;
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

void GrpcServer::SetServing(bool serving) {
  if (serving_.exchange(serving) == serving) return;
  for (const char* name : {"", kServiceName})
    server_->GetHealthCheckService()->SetServingStatus(name, serving);
}

}  // namespace tictactoe
