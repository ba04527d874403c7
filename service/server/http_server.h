#ifndef SERVICE_SERVER_HTTP_SERVER_H_
#define SERVICE_SERVER_HTTP_SERVER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "absl/status/statusor.h"
#include "service/grpc/address.h"

namespace tictactoe {

// Answers GET requests for a few small pages, one request a connection. Its one
// thread waits on all connections at once, so idle ones delay no other.
class HttpServer {
 public:
  struct Page {
    std::string_view status;  // Such as "200 OK".
    std::string text;
  };
  using Pages = std::function<Page(std::string_view path)>;

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(
      const ListenAddress& address, Pages pages);
  ~HttpServer();

  int port() const { return port_; }

 private:
  HttpServer(int listener, int port, Pages pages);
  void Serve(const std::stop_token& stop) const;

  const int listener_;
  const int port_;
  const Pages pages_;
  std::jthread thread_;
};

}  // namespace tictactoe

#endif  // SERVICE_SERVER_HTTP_SERVER_H_
