#ifndef BASE_RANDOM_H_
#define BASE_RANDOM_H_

#include <string>

namespace tictactoe {

// Up to 256 bytes from the system's secure random source.
std::string RandomBytes(size_t count);

}  // namespace tictactoe

#endif  // BASE_RANDOM_H_
