#include "service/grpc/address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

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

// A bound socket, or -1 with errno set.
int Bind(const addrinfo& address) {
  const int fd =
      socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const int on = 1;
  if (fd < 0) return fd;
  setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  if (bind(fd, address.ai_addr, address.ai_addrlen) == 0) return fd;
  const int error = errno;
  close(fd);
  errno = error;
  return -1;
}

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

absl::StatusOr<Addresses> Resolve(const ListenAddress& where, int family) {
  const std::string name(
      absl::StripSuffix(absl::StripPrefix(where.host, "["), "]"));
  const addrinfo hints = {.ai_family = family, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int error = getaddrinfo(name.c_str(), absl::StrCat(where.port).c_str(),
                                &hints, &first);
  if (error != 0) return absl::NotFoundError(gai_strerror(error));
  return Addresses(first, freeaddrinfo);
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
  const absl::StatusOr<Addresses> addresses = Resolve(result, AF_UNSPEC);
  if (!addresses.ok()) return cannot(addresses.status().message());
  int error = EADDRNOTAVAIL;
  for (const addrinfo* address = addresses->get(); address != nullptr;
       address = address->ai_next) {
    result.loopback = result.loopback && IsLoopback(*address);
    const int fd = Bind(*address);
    const int bound = fd < 0 ? errno : close(fd);
    // One address is enough, as a machine may lack IPv6; but none may be taken.
    if (error != EADDRINUSE && (error != 0 || bound == EADDRINUSE))
      error = bound;
  }
  if (error != 0) return cannot(std::generic_category().message(error));
  return result;
}

absl::StatusOr<ListenAddress::Socket> ListenAddress::Listen() const {
  absl::StatusOr<Addresses> addresses = Resolve(*this, AF_INET);
  if (!addresses.ok()) addresses = Resolve(*this, AF_INET6);
  if (!addresses.ok()) return addresses.status();
  const int fd = Bind(**addresses);
  // Both families have their port in the same place.
  sockaddr_in6 bound = {};
  socklen_t size = sizeof(bound);
  if (fd >= 0 && listen(fd, SOMAXCONN) == 0 &&
      getsockname(fd, reinterpret_cast<sockaddr*>(&bound), &size) == 0) {
    return Socket{fd, ntohs(bound.sin6_port)};
  }
  absl::Status error = absl::ErrnoToStatus(
      errno, absl::StrCat("cannot listen on ", host, ":", port));
  if (fd >= 0) close(fd);
  return error;
}

}  // namespace tictactoe
