#ifndef SERVICE_LIVE_LIVE_SERVICE_H_
#define SERVICE_LIVE_LIVE_SERVICE_H_

#include <utility>

#include "service/live/analyses.h"
#include "service/live/bot_turns.h"
#include "service/live/keeper.h"
#include "service/live/subscriptions.h"
#include "service/live/sweeper.h"

namespace tictactoe {

// Everything that runs games on one store, wired together. Every call into it
// must have ended before it is destroyed.
struct LiveService {
  LiveService(Store& store, GameKeeper::Clock clock, const Limits& given_limits)
      : limits(given_limits),
        keeper(store, std::move(clock), limits),
        analyses(limits),
        bot_turns(keeper, limits),
        sweeper(keeper, store, limits),
        subscriptions(keeper, store) {
    keeper.AddListener(subscriptions);
    keeper.AddListener(bot_turns);
    keeper.AddListener(sweeper);
  }

  ~LiveService() {
    Stop();
    sweeper.Stop();
    bot_turns.Join();
  }

  // Ends the calls that could wait without limit: watches and searches.
  void Stop() {
    subscriptions.Stop();
    analyses.Stop();
    bot_turns.Stop();
  }

  const Limits limits;
  GameKeeper keeper;
  Analyses analyses;
  BotTurns bot_turns;
  Sweeper sweeper;
  Subscriptions subscriptions;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LIVE_SERVICE_H_
