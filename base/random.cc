#include "base/random.h"

#include <sys/random.h>

#include <cstring>

#include "absl/log/check.h"

namespace tictactoe {

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  // Requests of up to 256 bytes are never cut short.
  PCHECK(getrandom(bytes.data(), count, 0) == static_cast<ssize_t>(count));
  return bytes;
}

int64_t RandomId() {
  int64_t id = 0;
  std::memcpy(&id, RandomBytes(sizeof(id)).data(), sizeof(id));
  return id;
}

}  // namespace tictactoe
