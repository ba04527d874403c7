#ifndef SERVICE_LIVE_LIVE_SERVICE_H_
#define SERVICE_LIVE_LIVE_SERVICE_H_

#include <atomic>
#include <list>
#include <optional>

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

  bool has_manual_time() const { return clock_.manual(); }
  // For a manual clock. It stops at each deadline on the way and records it.
  // Before each step it waits for the bots that people are waiting for, so that
  // the outcome does not depend on how fast they are.
  Task<absl::Status> AdvanceTime(absl::Duration time);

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
  absl::Status StepThrough(absl::Duration time);

  Store& store_;
  Clock& clock_;
  const Limits limits_;
  std::atomic<bool> stopping_ = false;
  std::list<Ticker> chores_;
  std::optional<ThreadPool> time_thread_;  // For AdvanceTime.
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LIVE_SERVICE_H_
