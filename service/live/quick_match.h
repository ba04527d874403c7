#ifndef SERVICE_LIVE_QUICK_MATCH_H_
#define SERVICE_LIVE_QUICK_MATCH_H_

#include <string_view>

#include "service/live/keeper.h"

namespace tictactoe {

struct Seated {
  LockedGame game;
  bool repeated;
};

// Seats the first player of `setup`, whose other seats are open, in the game
// that waits with such settings, or else creates that one. The store lets one
// game wait for each, and one have each request; whoever loses a race looks
// again.
Task<absl::StatusOr<Seated>> JoinOrCreate(GameKeeper& keeper, GameSetup setup,
                                          std::string_view request_id,
                                          const Caller& caller);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_QUICK_MATCH_H_
