#include "base/random.h"

#include <sys/random.h>

#include "absl/log/check.h"

namespace tictactoe {

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  // Requests of up to 256 bytes are never cut short.
  PCHECK(getrandom(bytes.data(), count, 0) == static_cast<ssize_t>(count));
  return bytes;
}

}  // namespace tictactoe
