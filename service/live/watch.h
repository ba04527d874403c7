#ifndef SERVICE_LIVE_WATCH_H_
#define SERVICE_LIVE_WATCH_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "service/live/followers.h"
#include "service/live/games.h"

namespace tictactoe {

// A cursor into one game's log. It holds one state and no backlog, so a reader
// that stops costs no more memory and delays nobody.
class Watch {
 public:
  struct Update {
    std::optional<Event> event;  // Unset for the game as it stands.
    std::shared_ptr<const GameState> state;
  };

  Watch(Games& games, Followers& followers, std::string_view game_id,
        Caller& caller)
      : games_(games),
        game_id_(game_id),
        caller_(caller),
        subscription_(followers, game_id, caller) {}

  // Places the cursor. Without `after_version`, the first update is the game as
  // it stands.
  Task<absl::Status> Start(std::optional<int64_t> after_version);

  // Waits for the next update. There is none after the result is final.
  Task<absl::StatusOr<std::optional<Update>>> Next();

 private:
  // Unset if the cursor is at the log's end. The state is left out unless the
  // log has it at hand.
  Task<absl::StatusOr<std::optional<Update>>> Fetch();

  Games& games_;
  const std::string game_id_;
  Caller& caller_;
  Followers::Subscription subscription_;
  Uid uid_ = {};
  std::shared_ptr<const GameState> state_;  // At the cursor; null at version 0.
  bool owes_current_ = false;
};

// The game with that uid, once a person is to move in it or it is over.
Task<absl::StatusOr<LockedGame>> AwaitPerson(Games& games, Followers& followers,
                                             std::string_view game_id, Uid uid,
                                             Caller& caller);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_WATCH_H_
