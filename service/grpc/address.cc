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

// Why the address cannot be bound, as an errno, or 0 if it can.
int TryBind(const addrinfo& address) {
  const int fd = socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0) return errno;
  const int on = 1;
  setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  const int error =
      bind(fd, address.ai_addr, address.ai_addrlen) == 0 ? 0 : errno;
  close(fd);
  return error;
}

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

absl::StatusOr<Addresses> Resolve(const ListenAddress& where) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int error =
      getaddrinfo(where.BareHost().c_str(), absl::StrCat(where.port).c_str(),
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
  const absl::StatusOr<Addresses> addresses = Resolve(result);
  if (!addresses.ok()) return cannot(addresses.status().message());
  int error = EADDRNOTAVAIL;
  for (const addrinfo* address = addresses->get(); address != nullptr;
       address = address->ai_next) {
    result.loopback = result.loopback && IsLoopback(*address);
    result.has_ipv4 = result.has_ipv4 || address->ai_family == AF_INET;
    const int bound = TryBind(*address);
    // One address is enough, as a machine may lack IPv6; but none may be taken.
    if (error != EADDRINUSE && (error != 0 || bound == EADDRINUSE))
      error = bound;
  }
  if (error != 0) return cannot(std::generic_category().message(error));
  return result;
}

std::string ListenAddress::BareHost() const {
  return std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
}

}  // namespace tictactoe
