#include "service/live/following/followed_games.h"

#include <algorithm>

#include "service/referee/refusal.h"

namespace tictactoe {

FollowedGames::Follower::Follower(FollowedGames& games, Filter filter)
    : games_(games) {
  MutexLock lock(games_.mu_);
  auto& [key, group] = *games_.groups_.try_emplace(std::move(filter)).first;
  group.filter = &key;
  ++group.followers;
  group_ = &group;
  place_ = games_.last_place_;
}

FollowedGames::Follower::~Follower() {
  MutexLock lock(games_.mu_);
  if (--group_->followers > 0) return;
  games_.Empty(*group_);
  games_.groups_.erase(games_.groups_.find(*group_->filter));
}

void FollowedGames::Follower::Expect(const std::string& game_id, Uid uid) {
  MutexLock lock(games_.mu_);
  games_.Enter({uid, group_}, game_id);
}

std::optional<FollowedGames::Change> FollowedGames::Follower::Found(
    Uid uid, std::optional<int64_t> version) {
  MutexLock lock(games_.mu_);
  const Key key = {uid, group_};
  const auto found = games_.entries_.find(key);
  if (found == games_.entries_.end()) return std::nullopt;
  Entry& entry = found->second;
  if (!version) {
    if (entry.stage == Stage::kExpected) games_.Erase(key);
    return std::nullopt;
  }
  if (*version > entry.version || entry.stage == Stage::kExpected) {
    entry.version = std::max(entry.version, *version);
    games_.Advance(key, entry, Stage::kOpen);
  }
  if (entry.stage == Stage::kClosed) return std::nullopt;
  if (entry.place > place_) given_.insert(entry.place);
  return Change{entry.game_id, {uid, entry.version}};
}

absl::StatusOr<std::optional<FollowedGames::Change>>
FollowedGames::Follower::Next() {
  MutexLock lock(games_.mu_);
  if (place_ < games_.last_gap_) {
    return Refuse(
        reason::kStoreUnavailable,
        "the store's changes were interrupted; open the stream again");
  }
  if (place_ < group_->forgotten) {
    return Refuse(reason::kLimitReached,
                  "this stream has fallen too far behind; open it again");
  }
  for (auto next = group_->by_place.upper_bound(place_);
       next != group_->by_place.end(); ++next) {
    const auto [place, uid] = *next;
    place_ = place;
    const Entry& entry = games_.entries_.at({uid, group_});
    if (entry.stage != Stage::kExpected && given_.erase(place) == 0)
      return Change{entry.game_id,
                    {uid, entry.version},
                    entry.stage == Stage::kClosed,
                    entry.label};
  }
  given_ = {};
  return std::nullopt;
}

void FollowedGames::Hear(const Notice& notice) {
  MutexLock lock(mu_);
  if (groups_.empty()) return;
  if (notice.kind == Notice::Kind::kGap) {
    last_gap_ = ++last_place_;
    for (auto& [filter, group] : groups_) Empty(group);
    return;
  }

  const Uid uid = notice.log_end.uid;
  if (notice.listing != nullptr) {
    notice.listing->ForEachFilter(
        [&](auto player_id, auto label) ABSL_NO_THREAD_SAFETY_ANALYSIS {
          for (const bool rechecks : {false, true}) {
            const auto group = groups_.find(
                {std::string(player_id), std::string(label), rechecks});
            if (group != groups_.end())
              Enter({uid, &group->second}, notice.game_id);
          }
        });
  }
  auto entry = entries_.lower_bound({uid, nullptr});
  while (entry != entries_.end() && entry->first.first == uid) {
    const Key key = entry->first;
    if (notice.kind != Notice::Kind::kDeleted) {
      Update(key, entry->second, notice);
    } else if (entry->second.stage != Stage::kClosed) {
      entry->second.version = INT64_MAX;
      entry->second.label = notice.label;
      Advance(key, entry->second, Stage::kClosed);
    }
    entry = entries_.upper_bound(key);
  }
  while (closed_.size() > most_closed_) {
    const auto [place, key] = *closed_.begin();
    key.second->forgotten = place;
    Erase(key);
  }
}

void FollowedGames::Recheck(absl::FunctionRef<bool(std::string_view)> meets) {
  MutexLock lock(mu_);
  for (auto& [key, entry] : entries_) {
    if (key.second->filter->rechecks && entry.stage == Stage::kOpen &&
        meets(entry.game_id))
      Advance(key, entry, Stage::kOpen);
  }
}

void FollowedGames::Enter(const Key& key, std::string_view game_id) {
  const auto [entry, is_new] = entries_.try_emplace(key);
  if (!is_new) return;
  entry->second.game_id = game_id;
  Advance(key, entry->second, Stage::kExpected);
}

void FollowedGames::Update(const Key& key, Entry& entry, const Notice& notice) {
  if (notice.log_end.version <= entry.version) return;
  Stage stage = entry.stage;
  bool matches = stage != Stage::kClosed;
  if (const Listing* listing = notice.listing) {
    const std::string& player_id = key.second->filter->player_id;
    matches = player_id.empty() ||
              std::ranges::count(listing->player_ids, player_id) > 0;
    stage = matches && !IsFinal(listing->phase) ? Stage::kOpen : Stage::kClosed;
  }
  // The game goes on without a player who has left it.
  if (!matches && entry.stage == Stage::kClosed) return;
  entry.version = notice.log_end.version;
  Advance(key, entry, stage);
}

// Moves the game to the end of its group's order.
void FollowedGames::Advance(const Key& key, Entry& entry, Stage stage) {
  Group& group = *key.second;
  group.by_place.erase(entry.place);
  closed_.erase(entry.place);
  entry.place = ++last_place_;
  entry.stage = stage;
  group.by_place[entry.place] = key.first;
  if (stage == Stage::kClosed) closed_[entry.place] = key;
  if (stage != Stage::kExpected) wake_(*group.filter);
}

void FollowedGames::Erase(Key key) {
  const int64_t place = entries_.extract(key).mapped().place;
  key.second->by_place.erase(place);
  closed_.erase(place);
}

void FollowedGames::Empty(Group& group) {
  while (!group.by_place.empty())
    Erase({group.by_place.begin()->second, &group});
}

}  // namespace tictactoe
