#ifndef ENGINE_BOT_MIX_H_
#define ENGINE_BOT_MIX_H_

#include <cstdint>

namespace tictactoe::bot {

// Scatters the bits of `value`: the output step of SplitMix64.
constexpr uint64_t Mix(uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_MIX_H_
