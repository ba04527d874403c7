#ifndef SERVICE_SERVER_HTTP_SERVER_H_
#define SERVICE_SERVER_HTTP_SERVER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "service/grpc/address.h"

namespace httplib {
class Server;
}

namespace tictactoe {

// Answers GET requests for a few small pages of text.
class HttpServer {
 public:
  struct Page {
    int status;
    std::string text;
  };
  // By path. Several threads may call these at once.
  using Pages = std::map<std::string, std::function<Page()>>;

  // Listens on one of the host's addresses, IPv4 if there is one.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(
      const ListenAddress& address, const Pages& pages);
  ~HttpServer();

  int port() const { return port_; }

 private:
  HttpServer(std::unique_ptr<httplib::Server> server, int port);

  const std::unique_ptr<httplib::Server> server_;
  const int port_;
  std::jthread thread_;
};

}  // namespace tictactoe

#endif  // SERVICE_SERVER_HTTP_SERVER_H_
