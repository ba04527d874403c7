#include "service/grpc/server.h"

#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <chrono>
#include <climits>

#include "absl/strings/str_cat.h"
#include "service/grpc/service.h"

namespace tictactoe {
namespace {

constexpr int kMaxRequestBytes = 1 << 20;
constexpr size_t kMaxBufferBytes = size_t{1} << 30;

// gRPC would start with unusable files, and then fail every handshake.
absl::Status CheckTlsFiles(const TlsFiles& tls) {
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(
      SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  // Never ask a terminal for a key's pass phrase.
  SSL_CTX_set_default_passwd_cb(context.get(),
                                [](char*, int, int, void*) { return 0; });
  const auto bad = [](const std::string& path, std::string_view what) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, ": cannot be read as ", what));
  };
  if (SSL_CTX_use_certificate_chain_file(context.get(), tls.cert.c_str()) !=
      1) {
    return bad(tls.cert, "a PEM certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), tls.key.c_str(),
                                  SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return bad(tls.key, "the unencrypted PEM key of " + tls.cert);
  }
  if (!tls.client_ca.empty() &&
      SSL_CTX_load_verify_file(context.get(), tls.client_ca.c_str()) != 1) {
    return bad(tls.client_ca, "PEM certificates");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(
    const TlsFiles& tls) {
  if (tls.cert.empty()) return grpc::InsecureServerCredentials();
  RETURN_IF_ERROR(CheckTlsFiles(tls));
  const auto files =
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          tls.key, tls.cert, tls.client_ca, /*refresh_interval_sec=*/1);
  ASSIGN_OR_RETURN(
      auto options,
      grpc::experimental::TlsServerCredentialsOptions::Create(files));
  if (!tls.client_ca.empty()) {
    options.set_root_certificate_provider(files);
    options.set_cert_request_type(
        GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace

GrpcServer::GrpcServer() = default;

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(
    const ListenAddress& address, const TlsFiles& tls, const Limits& limits,
    Handlers& handlers, CallObserver observer) {
  ASSIGN_OR_RETURN(const auto credentials, Credentials(tls));
  std::unique_ptr<GrpcServer> server(new GrpcServer);
  server->service_ = NewGrpcService(handlers, std::move(observer));
  const std::string target = absl::StrCat(address.host, ":", address.port);

  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  builder.AddListeningPort(target, credentials, &server->port_);
  builder.RegisterService(server->service_.get());
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(kMaxBufferBytes));
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // Calls can come faster than gRPC can even refuse them. Some way past our own
  // caps, it makes the connection's further calls wait at the client.
  const int64_t streams =
      int64_t{limits.max_watchers} + limits.max_calls + 1024;
  builder.AddChannelArgument(
      GRPC_ARG_MAX_CONCURRENT_STREAMS,
      static_cast<int>(std::min<int64_t>(streams, INT_MAX)));
  // By default a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // By default a quiet watch whose client pings more often than every five
  // minutes is cut off. Our own pings find clients that have vanished.
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 120'000);
  server->server_ = builder.BuildAndStart();
  if (server->server_ == nullptr)
    return absl::UnavailableError("cannot listen on " + target);
  server->server_->GetHealthCheckService()->SetServingStatus(
      "tictactoe.v1.GameService", true);
  return server;
}

GrpcServer::~GrpcServer() {
  if (server_ == nullptr) return;
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

void GrpcServer::SetServing(bool serving) {
  server_->GetHealthCheckService()->SetServingStatus(serving);
}

}  // namespace tictactoe
