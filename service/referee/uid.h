#ifndef SERVICE_REFEREE_UID_H_
#define SERVICE_REFEREE_UID_H_

#include <array>
#include <string_view>

namespace tictactoe {

// Random, and never used twice: tells a game from a later one with its id.
using Uid = std::array<char, 16>;

inline std::string_view BytesOf(const Uid& uid) {
  return {uid.data(), uid.size()};
}
// Pads or cuts to size.
inline Uid UidOf(std::string_view bytes) {
  Uid uid = {};
  bytes.copy(uid.data(), uid.size());
  return uid;
}

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_UID_H_
