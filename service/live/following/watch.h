#ifndef SERVICE_LIVE_FOLLOWING_WATCH_H_
#define SERVICE_LIVE_FOLLOWING_WATCH_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "service/live/following/changes.h"
#include "service/live/following/recent_states.h"
#include "service/live/keeper.h"

namespace tictactoe {

// The last event of a game that a caller has seen.
struct Seen {
  static Seen In(const GameLog& log, int64_t version) {
    return {log.log_end().uid, version, log.TailAt(version)};
  }

  Uid uid = {};
  int64_t version = 0;
  std::string tail;
};

// A cursor into one game's log. It holds no state and no backlog, so a reader
// that stops costs no more memory and delays nobody.
class Watch {
 public:
  // The fields of the same names in WatchGameRequest.
  struct Request {
    std::optional<int64_t> after_version;
    std::optional<absl::Time> after_time;
    std::optional<Uid> uid;
    bool report_deadlines = false;
  };
  struct Update {
    std::optional<Event> event;              // Unset for the game as it stands.
    std::shared_ptr<const GameState> state;  // Null for a heartbeat.
    std::optional<Allowance> clock;   // For the latest version, if it is due.
    std::vector<std::string> hidden;  // As Caller::HiddenIn.
  };

  Watch(GameKeeper& keeper, Changes& changes, RecentStates& states,
        Uptime& uptime, std::string_view game_id, Caller& caller)
      : keeper_(keeper),
        states_(states),
        uptime_(uptime),
        game_id_(game_id),
        caller_(caller),
        waiter_(changes, GameTopic(game_id), caller) {}

  // Places the cursor. Without `after_version`, the first update is the game as
  // it stands.
  Task<absl::Status> Start(Request request);

  // Waits for the next update, or gives a heartbeat after `heartbeat`. Unset
  // once the result is final. Fails when the caller's token stops being valid.
  Task<absl::StatusOr<std::optional<Update>>> Next(
      absl::Duration heartbeat = absl::InfiniteDuration());

 private:
  // Unset if the cursor is at the log's end.
  Task<absl::StatusOr<std::optional<Update>>> Fetch();

  GameKeeper& keeper_;
  RecentStates& states_;
  Uptime& uptime_;
  const std::string game_id_;
  Caller& caller_;
  Changes::Waiter waiter_;
  Seen seen_;
  bool at_the_end_ = false;  // Of a game whose result is final.
  bool owes_current_ = false;
  bool report_deadlines_ = false;
  std::optional<absl::Time> shown_deadline_;
};

// The game once it is `ready`, or as it is after `wait`. Without a `uid` it
// waits for whichever game has the id now.
Task<absl::StatusOr<LockedGame>> AwaitGame(
    GameKeeper& keeper, Changes& changes, std::string_view game_id,
    std::optional<Uid> uid, std::function<bool(const GameState&)> ready,
    absl::Duration wait, Caller& caller);

// The game with that uid, once a person is to move in it or it is over.
inline Task<absl::StatusOr<LockedGame>> AwaitPerson(GameKeeper& keeper,
                                                    Changes& changes,
                                                    std::string_view game_id,
                                                    Uid uid, Caller& caller) {
  return AwaitGame(keeper, changes, game_id, uid,
                   std::not_fn(&GameState::BotToMove), absl::InfiniteDuration(),
                   caller);
}

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_WATCH_H_
