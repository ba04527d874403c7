#include "service/grpc/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

int ChooseHttp2(SSL* /*ssl*/, const unsigned char** chosen, unsigned char* size,
                const unsigned char* offered, unsigned offered_size,
                void* /*argument*/) {
  static constexpr std::array<unsigned char, 3> kHttp2 = {2, 'h', '2'};
  const int found = SSL_select_next_proto(const_cast<unsigned char**>(chosen),
                                          size, kHttp2.data(), kHttp2.size(),
                                          offered, offered_size);
  return found == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK
                                         : SSL_TLSEXT_ERR_NOACK;
}

absl::Status Unreadable(const std::string& path, std::string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat(path, ": cannot be read as ", what));
}

}  // namespace

TlsSession::TlsSession(ssl_ctx_st* context) : ssl_(SSL_new(context), SSL_free) {
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(ssl_.get());
}

bool TlsSession::established() const {
  return SSL_is_init_finished(ssl_.get()) == 1;
}

absl::Status TlsSession::Decrypt(std::string_view bytes, std::string& plain) {
  BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(),
            static_cast<int>(bytes.size()));
  // SSL_get_error would take this thread's earlier errors for ours.
  ERR_clear_error();
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  int size = 0;
  while ((size = SSL_read(ssl_.get(), record.data(), record.size())) > 0) {
    plain.append(record.data(), size);
  }
  if (SSL_get_error(ssl_.get(), size) == SSL_ERROR_WANT_READ)
    return absl::OkStatus();
  return absl::UnavailableError("the TLS session has ended");
}

void TlsSession::Encrypt(std::string_view plain) { unsent_ += plain; }

std::string TlsSession::TakeOutput() {
  // Into memory, a write is whole unless the session has ended.
  if (established() && !unsent_.empty()) {
    const std::string plain = std::exchange(unsent_, {});
    SSL_write(ssl_.get(), plain.data(), static_cast<int>(plain.size()));
  }
  BIO* const out = SSL_get_wbio(ssl_.get());
  std::string bytes(BIO_ctrl_pending(out), '\0');
  BIO_read(out, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

absl::StatusOr<std::shared_ptr<TlsServer>> TlsServer::Open(TlsFiles files) {
  ASSIGN_OR_RETURN(Context context, Load(files));
  return std::shared_ptr<TlsServer>(
      new TlsServer(std::move(files), std::move(context)));
}

TlsSession TlsServer::NewSession() {
  MutexLock lock(mu_);
  if (absl::AbsDuration(absl::Now() - loaded_) > absl::Seconds(1)) {
    loaded_ = absl::Now();
    if (absl::StatusOr<Context> renewed = Load(files_); renewed.ok()) {
      context_ = *std::move(renewed);
    } else {
      LOG_EVERY_N_SEC(ERROR, 60)
          << "keeping the old certificates: " << renewed.status().message();
    }
  }
  return TlsSession(context_.get());
}

absl::StatusOr<TlsServer::Context> TlsServer::Load(const TlsFiles& files) {
  Context owner(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* const context = owner.get();
  // What HTTP/2 asks for. Without resumption, every caller's certificate is
  // checked against today's authority.
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_alpn_select_cb(context, ChooseHttp2, nullptr);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  // Never ask a terminal for a key's pass phrase.
  SSL_CTX_set_default_passwd_cb(context,
                                [](char*, int, int, void*) { return 0; });

  if (SSL_CTX_use_certificate_chain_file(context, files.cert.c_str()) != 1) {
    return Unreadable(files.cert, "a PEM certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(context, files.key.c_str(),
                                  SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    return Unreadable(files.key, "the unencrypted PEM key of " + files.cert);
  }
  if (files.client_ca.empty()) return owner;
  if (SSL_CTX_load_verify_file(context, files.client_ca.c_str()) != 1) {
    return Unreadable(files.client_ca, "PEM certificates");
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
                     nullptr);
  return owner;
}

}  // namespace tictactoe
