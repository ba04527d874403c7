#ifndef SERVICE_GRPC_TLS_H_
#define SERVICE_GRPC_TLS_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "service/grpc/file_watcher.h"

namespace grpc {
class ServerCredentials;
namespace experimental {
class InMemoryCertificateProvider;
}
}  // namespace grpc

namespace tictactoe {

// PEM files. Without a certificate there is no TLS; with a
// client CA, callers need a certificate from it.
struct TlsFiles {
  std::string cert;
  std::string key;
  std::string client_ca;
};

// Gives gRPC the contents of those files, and reads them again once a second.
// While they are unusable, the last good ones stay in use. gRPC's own file
// watcher would fail every handshake instead.
class Certificates {
 public:
  // The error names the file that is unusable.
  static absl::StatusOr<std::unique_ptr<Certificates>> Open(TlsFiles files);

  std::shared_ptr<grpc::ServerCredentials> Credentials() const;

 private:
  explicit Certificates(TlsFiles files);

  absl::Status Use(const FileWatcher::Contents& contents);

  const TlsFiles files_;
  const std::shared_ptr<grpc::experimental::InMemoryCertificateProvider>
      provider_;
  std::optional<FileWatcher> watcher_;
};

}  // namespace tictactoe

#endif  // SERVICE_GRPC_TLS_H_
