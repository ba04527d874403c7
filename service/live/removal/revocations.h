#ifndef SERVICE_LIVE_REMOVAL_REVOCATIONS_H_
#define SERVICE_LIVE_REMOVAL_REVOCATIONS_H_

#include <string>

#include "service/live/keeper.h"

namespace tictactoe {

// What a token or a revocation is for.
struct Target {
  bool wide() const { return scope >= Scope::kLabel; }

  Scope scope = Scope::kGame;
  std::string id;  // The id of the game or match, or the label.
};

// The game, or the match's last round.
Task<absl::StatusOr<LockedGame>> ReadLatest(GameKeeper& keeper,
                                            const Target& target,
                                            const Caller& caller);

// For a token that is made now. An empty `player_id` is a spectator's.
Task<absl::StatusOr<Grant>> GrantFor(GameKeeper& keeper, const Target& target,
                                     const std::string& player_id,
                                     const Caller& caller);

// Returns whether it was a retry.
Task<absl::StatusOr<bool>> RevokeTokens(GameKeeper& keeper,
                                        const Target& target,
                                        std::string player_id,
                                        std::string request_id,
                                        const Caller& caller);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_REMOVAL_REVOCATIONS_H_
