#include "service/grpc/tls.h"

#include <grpcpp/security/server_credentials.h>
#include <openssl/ssl.h>

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

absl::Status Unreadable(const std::string& path, std::string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat(path, ": cannot be read as ", what));
}

// gRPC accepts any text, and finds what is wrong with it only at a handshake.
// So OpenSSL is asked first whether it could serve with these files.
absl::Status CheckUsable(const TlsFiles& files) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trial(
      SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  // Never ask a terminal for a key's pass phrase.
  SSL_CTX_set_default_passwd_cb(trial.get(),
                                [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(trial.get(), files.cert.c_str()) != 1)
    return Unreadable(files.cert, "a PEM certificate");
  if (SSL_CTX_use_PrivateKey_file(trial.get(), files.key.c_str(),
                                  SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(trial.get()) != 1) {
    return Unreadable(files.key, "the unencrypted PEM key of " + files.cert);
  }
  if (!files.client_ca.empty() &&
      SSL_CTX_load_verify_file(trial.get(), files.client_ca.c_str()) != 1) {
    return Unreadable(files.client_ca, "PEM certificates");
  }
  return absl::OkStatus();
}

// The places in PathsOf, and so in the files' contents.
constexpr size_t kCert = 0, kKey = 1, kClientCa = 2;

std::vector<std::string> PathsOf(const TlsFiles& files) {
  if (files.client_ca.empty()) return {files.cert, files.key};
  return {files.cert, files.key, files.client_ca};
}

}  // namespace

Certificates::Certificates(TlsFiles files)
    : files_(std::move(files)),
      provider_(
          std::make_shared<grpc::experimental::InMemoryCertificateProvider>()) {
}

absl::StatusOr<std::unique_ptr<Certificates>> Certificates::Open(
    TlsFiles files) {
  std::unique_ptr<Certificates> opened(new Certificates(std::move(files)));
  const std::vector<std::string> paths = PathsOf(opened->files_);
  ASSIGN_OR_RETURN(const FileWatcher::Contents contents,
                   FileWatcher::Read(paths));
  RETURN_IF_ERROR(opened->Use(contents));
  opened->watcher_.emplace(
      "certificates", paths, contents,
      [self = opened.get()](const FileWatcher::Change& change) {
        return self->Use(change.fresh);
      });
  return opened;
}

std::shared_ptr<grpc::ServerCredentials> Certificates::Credentials() const {
  auto options =
      grpc::experimental::TlsServerCredentialsOptions::Create(provider_)
          .value();
  options.set_min_tls_version(TLS1_2);
  if (!files_.client_ca.empty()) {
    options.set_root_certificate_provider(provider_);
    options.set_cert_request_type(
        GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

absl::Status Certificates::Use(const FileWatcher::Contents& contents) {
  RETURN_IF_ERROR(CheckUsable(files_));
  ASSIGN_OR_RETURN(const FileWatcher::Contents checked,
                   FileWatcher::Read(PathsOf(files_)));
  if (checked != contents)
    return absl::AbortedError("the TLS files changed while they were read");

  RETURN_IF_ERROR(provider_->UpdateIdentityKeyCertPair(
      std::vector<grpc::experimental::IdentityKeyOrSignerCertPair>{
          {contents[kKey], contents[kCert]}}));
  if (!files_.client_ca.empty())
    RETURN_IF_ERROR(provider_->UpdateRoot(contents[kClientCa]));
  return absl::OkStatus();
}

}  // namespace tictactoe
