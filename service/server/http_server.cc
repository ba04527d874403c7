#include "service/server/http_server.h"

// With the default, 5, a few idle connections would fill the kernel's queue.
#define CPPHTTPLIB_LISTEN_BACKLOG SOMAXCONN
#include <httplib.h>

#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tictactoe {
namespace {

// A connection has a thread to itself, or waits for one. Any beyond these are
// closed, so that they do not use up the server's file descriptors.
constexpr size_t kThreads = 8;
constexpr size_t kMaxWaiting = 32;
constexpr absl::Duration kPatience = absl::Seconds(2);

// The version is that of Prometheus' text format.
constexpr char kContentType[] = "text/plain; version=0.0.4; charset=utf-8";

void SetSocketOptions(int listener) {
  // The library's default would let a second server share the port.
  httplib::set_socket_opt(listener, SOL_SOCKET, SO_REUSEADDR, 1);
  // The kernel holds a connection back until it sends something, for up to this
  // many seconds. So idle ones take no thread from a health check.
  httplib::set_socket_opt(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, 600);
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const ListenAddress& address, const Pages& pages) {
  auto server = std::make_unique<httplib::Server>();
  server->new_task_queue = [] {
    return new httplib::ThreadPool(kThreads, kThreads, kMaxWaiting);
  };
  server->set_address_family(address.has_ipv4 ? AF_INET : AF_INET6)
      .set_socket_options(SetSocketOptions)
      .set_keep_alive_max_count(1)
      .set_keep_alive_timeout(absl::ToChronoSeconds(kPatience))
      .set_read_timeout(absl::ToChronoSeconds(kPatience))
      .set_payload_max_length(1024);
  for (const auto& [path, page] : pages) {
    server->Get(path, [page](const auto&, httplib::Response& response) {
      const auto [status, text] = page();
      response.status = status;
      response.set_content(text, kContentType);
    });
  }

  int port = address.port;
  if (port == 0) {
    port = server->bind_to_any_port(address.BareHost());
  } else if (!server->bind_to_port(address.BareHost(), port)) {
    port = -1;
  }
  if (port < 0) {
    return absl::ErrnoToStatus(
        errno,
        absl::StrCat("cannot listen on ", address.host, ":", address.port));
  }
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(server), port));
}

HttpServer::HttpServer(std::unique_ptr<httplib::Server> server, int port)
    : server_(std::move(server)),
      port_(port),
      thread_([this] { server_->listen_after_bind(); }) {
  server_->wait_until_ready();  // Until then, stop() would do nothing.
}

HttpServer::~HttpServer() { server_->stop(); }

}  // namespace tictactoe
