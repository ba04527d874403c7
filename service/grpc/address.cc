#include "service/grpc/address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace tictactoe {
namespace {

bool IsLoopback(const addrinfo& address) {
  if (address.ai_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(
        &reinterpret_cast<sockaddr_in6*>(address.ai_addr)->sin6_addr);
  }
  const in_addr ip = reinterpret_cast<sockaddr_in*>(address.ai_addr)->sin_addr;
  return ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET;
}

// Returns errno, or 0.
int TryToBind(const addrinfo& address) {
  const int fd = socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0) return errno;
  const absl::Cleanup close_socket = [fd] { close(fd); };
  const int on = 1;
  setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  return bind(fd, address.ai_addr, address.ai_addrlen) == 0 ? 0 : errno;
}

}  // namespace

absl::StatusOr<ListenAddress> ListenAddress::Check(std::string_view text) {
  const auto cannot = [&](std::string_view why) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot listen on ", text, ": ", why));
  };
  const size_t colon = text.rfind(':');
  ListenAddress result = {std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &result.port) ||
      result.port < 0 || result.port > 65535) {
    return cannot("expected HOST:PORT, with a port from 0 to 65535");
  }
  const std::string name(
      absl::StripSuffix(absl::StripPrefix(result.host, "["), "]"));
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* addresses = nullptr;
  if (const int error =
          getaddrinfo(name.c_str(), absl::StrCat(result.port).c_str(), &hints,
                      &addresses)) {
    return cannot(gai_strerror(error));
  }
  const absl::Cleanup free_addresses = [addresses] { freeaddrinfo(addresses); };
  int error = EADDRNOTAVAIL;
  for (const addrinfo* address = addresses; address != nullptr;
       address = address->ai_next) {
    result.loopback = result.loopback && IsLoopback(*address);
    const int bound = TryToBind(*address);
    // One address is enough, as a machine may lack IPv6; but none may be taken.
    if (error != EADDRINUSE && (error != 0 || bound == EADDRINUSE))
      error = bound;
  }
  if (error != 0) return cannot(std::generic_category().message(error));
  return result;
}

}  // namespace tictactoe
