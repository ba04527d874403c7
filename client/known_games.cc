#include "client/known_games.h"

#include <algorithm>

namespace tictactoe::client {
namespace {

// Another server may be a little behind, and tell of them again.
constexpr size_t kClosedKept = 10'000;

}  // namespace

void KnownGames::StartOver() {
  ++round_;
  size_at_start_ = by_uid_.size();
}

bool KnownGames::IsNews(const v1::Game& game) {
  Known& known = by_uid_[game.uid()];
  known.round = round_;
  if (game.version() <= known.version) return false;
  known.game_id = game.game_id();
  known.version = game.version();
  known.open =
      !game.result_is_final() &&
      (player_id_.empty() || std::ranges::count(game.players(), player_id_,
                                                &v1::Player::player_id) > 0);
  if (!known.open) closed_.push_back(game.uid());
  if (closed_.size() > kClosedKept) {
    const auto oldest = by_uid_.find(closed_.front());
    if (oldest != by_uid_.end() && !oldest->second.open) by_uid_.erase(oldest);
    closed_.pop_front();
  }
  return true;
}

std::vector<std::pair<std::string, std::string>> KnownGames::Missing() const {
  std::vector<std::pair<std::string, std::string>> missing;
  for (const auto& [uid, known] : by_uid_) {
    if (known.open && known.round != round_)
      missing.emplace_back(known.game_id, uid);
  }
  return missing;
}

}  // namespace tictactoe::client
