#ifndef SERVICE_GRPC_ADDRESS_H_
#define SERVICE_GRPC_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tictactoe {

// Where a server can listen.
struct ListenAddress {
  // Reads HOST:PORT and tries to bind it. gRPC would only log why it cannot,
  // and would settle for one of the host's addresses when another is taken.
  static absl::StatusOr<ListenAddress> Check(std::string_view text);

  // The host without brackets, as getaddrinfo takes it.
  std::string BareHost() const;

  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;
  bool loopback = true;  // Every address of the host is.
  bool has_ipv4 = false;
};

}  // namespace tictactoe

#endif  // SERVICE_GRPC_ADDRESS_H_
