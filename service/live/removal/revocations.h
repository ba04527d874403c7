#ifndef SERVICE_LIVE_REMOVAL_REVOCATIONS_H_
#define SERVICE_LIVE_REMOVAL_REVOCATIONS_H_

#include <string>

#include "service/live/keeper.h"

namespace tictactoe {

struct GameOrMatch {
  bool is_match = false;
  std::string id;
};

// The game, or the match's last round.
Task<absl::StatusOr<LockedGame>> ReadLatest(GameKeeper& keeper,
                                            const GameOrMatch& target,
                                            const Caller& caller);

// For a token that is made now. An empty `player_id` is a spectator's.
absl::StatusOr<Grant> GrantFor(const GameOrMatch& target, const GameLog& log,
                               const std::string& player_id);

// Returns whether it was a retry.
Task<absl::StatusOr<bool>> RevokeTokens(GameKeeper& keeper,
                                        const GameOrMatch& target,
                                        std::string player_id,
                                        std::string request_id,
                                        const Caller& caller);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_REMOVAL_REVOCATIONS_H_
