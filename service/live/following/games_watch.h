#ifndef SERVICE_LIVE_FOLLOWING_GAMES_WATCH_H_
#define SERVICE_LIVE_FOLLOWING_GAMES_WATCH_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/live/following/changes.h"
#include "service/live/following/followed_games.h"
#include "service/live/following/page.h"
#include "service/live/following/recent_states.h"
#include "service/live/keeper.h"

namespace tictactoe {

// One stream of the games of a player or a label: first those that are not
// final, and then each as it changes.
class GamesWatch {
 public:
  // The fields of the same names in WatchGamesRequest.
  struct Request {
    std::string player_id;
    std::string label;
    bool report_deadlines = false;
    bool report_deletions = false;
  };
  // An update with no field set is a heartbeat.
  struct Update {
    std::shared_ptr<const GameState> state;
    bool caught_up = false;
    std::string deleted_game_id;
    std::vector<std::string> hidden;  // As Caller::HiddenIn.
  };

  GamesWatch(GameKeeper& keeper, PageReader& pages, Changes& changes,
             RecentStates& states, Uptime& uptime, const Request& request,
             Caller& caller);

  // Waits for the next update, or gives a heartbeat after `heartbeat`.
  Task<absl::StatusOr<Update>> Next(
      absl::Duration heartbeat = absl::InfiniteDuration());

 private:
  using Change = FollowedGames::Change;

  Task<absl::Status> ListMore();
  Task<absl::StatusOr<std::optional<Change>>> Open(Change listed);
  // Unset if the reader is not to hear of the change.
  Task<absl::StatusOr<std::optional<Update>>> UpdateFor(const Change& change);
  std::optional<Update> Deletion(const Change& change);
  // False if the reader has had that version with the same deadline.
  bool IsNews(const GameState& state);

  GameKeeper& keeper_;
  PageReader& pages_;
  RecentStates& states_;
  Uptime& uptime_;
  const bool report_deadlines_;
  const bool report_deletions_;
  const bool rechecks_;
  Caller& caller_;
  Changes::Waiter waiter_;
  FollowedGames::Follower follower_;

  ListQuery query_;
  std::vector<Change> listed_;  // What is left of a page, from the back.
  bool all_listed_ = false;
  bool caught_up_ = false;
  // The version and deadline last given of each open game, if they are needed.
  absl::flat_hash_map<Uid, std::pair<int64_t, absl::Time>> given_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_GAMES_WATCH_H_
