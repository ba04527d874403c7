#include "client/cpp/known_games.h"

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

bool KnownGames::Replaces(const v1::Game& game) const {
  return open_uid_by_id_.contains(game.game_id()) &&
         !by_uid_.contains(game.uid());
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
  if (known.open) {
    open_uid_by_id_[game.game_id()] = game.uid();
  } else {
    open_uid_by_id_.erase(game.game_id());
    closed_.push_back(game.uid());
  }
  if (closed_.size() > kClosedKept) {
    const auto oldest = by_uid_.find(closed_.front());
    if (oldest != by_uid_.end() && !oldest->second.open) by_uid_.erase(oldest);
    closed_.pop_front();
  }
  return true;
}

void KnownGames::Forget(const std::string& uid) {
  const auto known = by_uid_.extract(uid);
  const auto open = open_uid_by_id_.find(known ? known.mapped().game_id : "");
  if (open != open_uid_by_id_.end() && open->second == uid)
    open_uid_by_id_.erase(open);
}

void KnownGames::Close(const std::string& game_id) {
  if (const auto open = open_uid_by_id_.extract(game_id))
    by_uid_.erase(open.mapped());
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
