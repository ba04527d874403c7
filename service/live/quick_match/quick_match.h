#ifndef SERVICE_LIVE_QUICK_MATCH_QUICK_MATCH_H_
#define SERVICE_LIVE_QUICK_MATCH_QUICK_MATCH_H_

#include <list>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "service/live/keeper.h"

namespace tictactoe {

struct Seated {
  GameState game;
  bool repeated;
};

// Seats players with others who ask for the same settings, which make a pool.
// The store lets one game of a pool wait, and one game have each request.
//
// A pool's callers on this server take turns at the waiting game. As soon as
// those in line could fill a game by themselves, they get one in a single
// write. So a rush is not served one by one. Thread-safe.
class QuickMatch {
 public:
  explicit QuickMatch(GameKeeper& keeper) : keeper_(keeper) {}

  // Seats the first player of `setup`, whose other seats are open.
  Task<absl::StatusOr<Seated>> Seat(GameSetup setup,
                                    std::string_view request_id,
                                    const Caller& caller);

 private:
  struct Request;
  using Line = std::list<Request*>;

  // Resumes the request when it has the turn, is to seat a group, or has been
  // seated in one.
  void Enter(const std::string& pool, Request& request);
  void PassTurn(const std::string& pool);
  Task<> SeatGroup(Request& last);
  Task<absl::StatusOr<Seated>> SeatAlone(const std::string& pool,
                                         const Request& request);

  GameKeeper& keeper_;
  Mutex mu_;
  // A pool has an entry, even with nobody in line, while a caller has the turn.
  absl::flat_hash_map<std::string, Line> lines_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_QUICK_MATCH_QUICK_MATCH_H_
