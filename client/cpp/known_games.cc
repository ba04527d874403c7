#include "client/cpp/known_games.h"

#include <algorithm>

#include "base/proto_time.h"

namespace tictactoe::client {
namespace {

// After a break, a server that is a little behind may send games that have
// ended again.
constexpr size_t kClosedKept = 10'000;

}  // namespace

Known Known::Of(const v1::Game& game) {
  return {.uid = game.uid(),
          .version = game.version(),
          .update_time = TimeOf(game.update_time()),
          .deadline = TimeOf(game.deadline())};
}

bool KnownGames::IsNews(const v1::Game& game, bool opening) const {
  const bool is_open = open_.contains(game.game_id()) && !Replaces(game);
  if (!is_open && !closed_.contains(game.uid())) return true;
  const Known& old =
      is_open ? open_.at(game.game_id()) : closed_.at(game.uid());
  const Known now = Known::Of(game);
  if (now.version > old.version) return true;
  if (now.version == old.version && now.update_time == old.update_time)
    return request_.report_deadlines() && now.deadline != old.deadline;
  // An opening is never behind, so the database has lost what the caller was
  // given.
  return opening;
}

bool KnownGames::Replaces(const v1::Game& game) const {
  const auto found = open_.find(game.game_id());
  return found != open_.end() && found->second.uid != game.uid();
}

void KnownGames::Add(const v1::Game& game) {
  const std::string& player_id = request_.player_id();
  const bool left =
      !player_id.empty() && std::ranges::count(game.players(), player_id,
                                               &v1::Player::player_id) == 0;
  if (!game.result_is_final() && !left) {
    open_[game.game_id()] = Known::Of(game);
    return;
  }
  open_.erase(game.game_id());
  if (closed_.insert_or_assign(game.uid(), Known::Of(game)).second)
    closed_uids_.push_back(game.uid());
  if (closed_uids_.size() > kClosedKept) {
    closed_.erase(closed_uids_.front());
    closed_uids_.pop_front();
  }
}

}  // namespace tictactoe::client
