#ifndef BASE_RANDOM_H_
#define BASE_RANDOM_H_

#include <cstdint>
#include <string>

namespace tictactoe {

// Up to 256 bytes from the system's secure random source.
std::string RandomBytes(size_t count);

// A number from the same, to tell one of something from all others.
int64_t RandomId();

}  // namespace tictactoe

#endif  // BASE_RANDOM_H_
