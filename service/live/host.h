#ifndef SERVICE_LIVE_HOST_H_
#define SERVICE_LIVE_HOST_H_

#include <utility>

#include "service/live/followers.h"
#include "service/live/games.h"
#include "service/live/searches.h"
#include "service/live/sweeper.h"

namespace tictactoe {

// Everything that runs games on one store, wired together. Every call into it
// must have ended before it is destroyed.
struct Host {
  Host(Store& store, Games::Clock clock, const Limits& host_limits)
      : limits(host_limits),
        games(store, std::move(clock), limits),
        searches(games, limits),
        sweeper(games, limits),
        followers(games) {
    games.AddListener(followers);
    games.AddListener(searches);
    games.AddListener(sweeper);
  }

  ~Host() {
    Stop();
    sweeper.Stop();
    searches.Join();
  }

  // Ends the calls that could wait without limit: watches and searches.
  void Stop() {
    followers.Stop();
    searches.Stop();
  }

  const Limits limits;
  Games games;
  Searches searches;
  Sweeper sweeper;
  Followers followers;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_HOST_H_
