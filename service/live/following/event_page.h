#ifndef SERVICE_LIVE_FOLLOWING_EVENT_PAGE_H_
#define SERVICE_LIVE_FOLLOWING_EVENT_PAGE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/live/log/game_log.h"
#include "service/store/store.h"

namespace tictactoe {

struct EventQuery {
  std::string label;               // Empty for any.
  std::optional<FeedPlace> after;  // Unset for the oldest entry that is kept.
  int limit = 0;
};

// One page of the feed of events. The feed holds only the ids and versions, so
// the page is first chosen by those, and then its games are loaded.
class EventPage {
 public:
  struct Entry {
    FeedPlace place;
    GameAt game;
    std::string label;
    bool deleted = false;
  };

  explicit EventPage(EventQuery query) : query_(std::move(query)) {}

  // Adds entries until the page is full, the feed ends, or many of other labels
  // have been passed. It can be called again for those that have come since.
  Task<absl::Status> Choose(Store& store);
  // Loads the games, and drops the entries of those that have been deleted.
  Task<absl::Status> Load(Store& store);

  // Calls `visit` with the index of each entry that is an event, game by game.
  // It cuts the page short before a damaged game, and fails if nothing is left.
  absl::Status Replay(
      absl::FunctionRef<void(size_t, const Event&, const GameState&)> visit);

  const std::vector<Entry>& entries() const { return entries_; }
  FeedPlace end() const { return query_.after.value_or(newest_); }
  bool caught_up() const { return caught_up_; }
  void MoreMayFollow() { caught_up_ = false; }

 private:
  bool full() const;
  absl::Status Take(const FeedRun& run);
  void Add(const Notice& notice, FeedPlace place);

  EventQuery query_;  // Its `after` moves on with the page.
  FeedPlace newest_;
  bool caught_up_ = false;
  std::vector<Entry> entries_;
  // The last version of each game that the page needs, and where it is listed.
  std::vector<GameAt> wanted_;
  absl::flat_hash_map<Uid, size_t> index_of_;
  int64_t events_to_replay_ = 0;
  std::vector<StoredGame> games_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_FOLLOWING_EVENT_PAGE_H_
