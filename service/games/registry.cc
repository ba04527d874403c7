#include "service/games/registry.h"

#include <functional>

namespace tictactoe {

Task<LockedGame> GameRegistry::Lock(std::string_view game_id) {
  // Not Abseil's hash: the shard's map would get keys that agree in six bits.
  Shard& shard = shards_[std::hash<std::string_view>()(game_id) % kShards];
  Games::iterator game;
  {
    MutexLock lock(shard.mu);
    if (const auto found = shard.by_id.find(game_id);
        found != shard.by_id.end()) {
      game = found->second;
      if (game->users == 0)
        shard.in_use.splice(shard.in_use.end(), shard.idle, game);
    } else {
      game = shard.in_use.emplace(shard.in_use.end(), game_id);
      shard.by_id.emplace(game->id, game);
    }
    ++game->users;
  }
  const int64_t arrival = ++game->arrivals;
  co_await AsyncLock::Acquire(game->lock);
  co_return LockedGame(*this, shard, game, arrival);
}

void GameRegistry::Release(Shard& shard, Games::iterator game) const {
  game->lock.Release();
  Games unloaded;  // Freed after the shard's lock is released.
  MutexLock lock(shard.mu);
  if (--game->users > 0) return;
  game->used_lately = true;
  // An id that led to no game goes first, so that misses evict nothing.
  const bool miss = !game->log.has_value();
  shard.idle.splice(miss ? shard.idle.begin() : shard.idle.end(), shard.in_use,
                    game);
  if (miss || shard.idle.size() > shard_capacity_) {
    shard.by_id.erase(shard.idle.front().id);
    unloaded.splice(unloaded.end(), shard.idle, shard.idle.begin());
  }
}

void GameRegistry::UnloadIdle() {
  for (Shard& shard : shards_) {
    Games unloaded;
    MutexLock lock(shard.mu);
    while (!shard.idle.empty() && !shard.idle.front().used_lately) {
      shard.by_id.erase(shard.idle.front().id);
      unloaded.splice(unloaded.end(), shard.idle, shard.idle.begin());
    }
    for (LiveGame& game : shard.idle) game.used_lately = false;
  }
}

int GameRegistry::size() const {
  size_t size = 0;
  for (const Shard& shard : shards_) {
    MutexLock lock(shard.mu);
    size += shard.by_id.size();
  }
  return static_cast<int>(size);
}

}  // namespace tictactoe
