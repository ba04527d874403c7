#ifndef SERVICE_LIVE_REMOVAL_DELETES_H_
#define SERVICE_LIVE_REMOVAL_DELETES_H_

#include <atomic>

#include "service/live/keeper.h"

namespace tictactoe {

// GAME_NOT_FOUND if `uid` is set and not the game's. Without an
// `expected_version` the game is not replayed, so a damaged one goes too.
Task<absl::Status> DeleteGame(GameKeeper& keeper, std::string game_id,
                              std::optional<Uid> uid, int64_t expected_version,
                              const Caller& caller);

Task<absl::Status> DeleteMatch(GameKeeper& keeper, std::string match_id,
                               std::optional<Uid> uid, const Caller& caller);

// Deletes the games that have been untouched since `cutoff`, until none is left
// or `stopping` is set. Blocks.
void ExpireGames(GameKeeper& keeper, Store& store, absl::Time cutoff,
                 const std::atomic<bool>& stopping);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_REMOVAL_DELETES_H_
