#ifndef SERVICE_LIVE_LIVE_SERVICE_H_
#define SERVICE_LIVE_LIVE_SERVICE_H_

#include <atomic>
#include <list>

#include "service/live/bots/analyses.h"
#include "service/live/bots/bot_turns.h"
#include "service/live/following/changes.h"
#include "service/live/following/feeds.h"
#include "service/live/following/recent_states.h"
#include "service/live/keeper.h"
#include "service/live/quick_match/quick_match.h"
#include "service/live/time/deadlines.h"

namespace tictactoe {

// Everything that runs games on one store, wired together. Every call into it
// must have ended before it is destroyed.
class LiveService {
 public:
  // Waits for the first heartbeat, so that every call knows of the outages.
  LiveService(Store& store, Clock& clock, const Limits& limits);
  ~LiveService();

  // Begins what time alone calls for: heartbeats, deadlines, adopting bots'
  // turns, numbering the feed, retention and unloading. Each has its own
  // thread, so that none waits behind another. Tests take these steps
  // themselves.
  void Start();
  // Applies both retentions. Blocks.
  void Expire();

  // Ends the calls that could wait without limit, such as watches.
  void Stop();

  Uptime uptime;
  Access access;
  GameKeeper keeper;
  QuickMatch quick_match{keeper};
  PageReader lists;
  PageReader openings;  // Of WatchGames.
  Analyses analyses;
  BotTurns bot_turns;
  Deadlines deadlines;
  Changes changes;
  RecentStates recent_states;
  Feeds feeds;

 private:
  Store& store_;
  const Limits limits_;
  std::atomic<bool> stopping_ = false;
  std::list<Ticker> chores_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LIVE_SERVICE_H_
