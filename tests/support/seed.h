#ifndef TESTS_SUPPORT_SEED_H_
#define TESTS_SUPPORT_SEED_H_

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

namespace tictactoe::test {

// A number from the environment, as in `bazel test --test_env=SEED=7`.
inline int Setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoi(value);
}

// Repeatable random numbers. The seed is printed, and SEED changes it.
class Dice {
 public:
  explicit Dice(int stream = 0)
      : engine_(Setting("SEED", 1) * int64_t{1000} + stream) {
    if (stream == 0) std::cout << "SEED=" << Setting("SEED", 1) << '\n';
  }

  // Both ends included.
  int Between(int low, int high) {
    return low + static_cast<int>(engine_() % (high - low + 1));
  }
  bool OneIn(int chances) { return Between(1, chances) == 1; }

  template <typename Range>
  auto Pick(const Range& range) {
    return range[Between(0, static_cast<int>(std::size(range)) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tictactoe::test

#endif  // TESTS_SUPPORT_SEED_H_
