#ifndef SERVICE_GRPC_TLS_H_
#define SERVICE_GRPC_TLS_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "service/async/mutex.h"

struct ssl_st;
struct ssl_ctx_st;

// OpenSSL on strings of bytes. It is not left to gRPC, because a StreamLimiter
// has to see a connection's frames.
namespace tictactoe {

// Paths of PEM files. Without a certificate there is no TLS; with a client CA,
// callers need a certificate from it.
struct TlsFiles {
  std::string cert;
  std::string key;
  std::string client_ca;
};

// The server's end of one connection. For one thread at a time.
class TlsSession {
 public:
  explicit TlsSession(ssl_ctx_st* context);

  bool established() const;

  // Takes bytes from the socket, and adds what they say to `plain`.
  absl::Status Decrypt(std::string_view bytes, std::string& plain);
  // Kept back until the handshake is over.
  void Encrypt(std::string_view plain);
  // What the socket is to send, after either of those.
  std::string TakeOutput();

 private:
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  std::string unsent_;
};

// Starts sessions, reading the files again if it last did over a second ago.
// While they are unusable the last good ones serve. Thread-safe.
class TlsServer {
 public:
  // The error names the file that is unusable.
  static absl::StatusOr<std::shared_ptr<TlsServer>> Open(TlsFiles files);

  TlsSession NewSession();

 private:
  using Context = std::shared_ptr<ssl_ctx_st>;

  static absl::StatusOr<Context> Load(const TlsFiles& files);
  TlsServer(TlsFiles files, Context context)
      : files_(std::move(files)), context_(std::move(context)) {}

  const TlsFiles files_;
  Mutex mu_;
  Context context_ ABSL_GUARDED_BY(mu_);
  absl::Time loaded_ ABSL_GUARDED_BY(mu_) = absl::Now();
};

}  // namespace tictactoe

#endif  // SERVICE_GRPC_TLS_H_
