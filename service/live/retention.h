#ifndef SERVICE_LIVE_RETENTION_H_
#define SERVICE_LIVE_RETENTION_H_

#include <atomic>

#include "service/live/keeper.h"

namespace tictactoe {

// Deletes the games that have been untouched since `cutoff`, until none is left
// or `stopping` is set. Blocks.
void Expire(GameKeeper& keeper, Store& store, absl::Time cutoff,
            const std::atomic<bool>& stopping);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_RETENTION_H_
