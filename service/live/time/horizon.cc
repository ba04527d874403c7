#include "service/live/time/horizon.h"

#include <algorithm>

namespace tictactoe {
namespace {

// The rounds of a match count as one game, since the write that ends a round
// starts the clock of the next.
std::string_view WithoutRound(std::string_view game_id) {
  return game_id.substr(0, game_id.find(':'));
}

}  // namespace

Horizon::Horizon(std::span<const ServerReport> servers)
    : settled_(absl::InfiniteFuture()) {
  for (const ServerReport& server : servers) {
    settled_ = std::min(settled_, server.settled);
    for (const HeldWrite& write : server.held) {
      absl::Time& oldest =
          held_.try_emplace(WithoutRound(write.game_id), write.arrival)
              .first->second;
      oldest = std::min(oldest, write.arrival);
    }
  }
}

absl::Time Horizon::Of(std::string_view game_id) const {
  const auto held = held_.find(WithoutRound(game_id));
  return held == held_.end() ? settled_ : std::min(settled_, held->second);
}

}  // namespace tictactoe
