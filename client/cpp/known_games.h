// Private to the library.

#ifndef CLIENT_CPP_KNOWN_GAMES_H_
#define CLIENT_CPP_KNOWN_GAMES_H_

#include <cstdint>
#include <deque>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::client {

// What a watch's caller was last given of a game.
struct Known {
  static Known Of(const v1::Game& game);
  bool operator==(const Known&) const = default;

  std::string uid;
  int64_t version = 0;
  absl::Time update_time;
  absl::Time deadline;
};

// What the caller of WatchGames has been given, over all its streams.
class KnownGames {
 public:
  // The request must outlive this.
  explicit KnownGames(const v1::WatchGamesRequest& request)
      : request_(request) {}

  // The games that the caller is still to hear more of, by id.
  const absl::flat_hash_map<std::string, Known>& open() const { return open_; }

  // `opening` is whether the stream has yet to catch up.
  bool IsNews(const v1::Game& game, bool opening) const;

  // Whether another game that is still open here had this game's id.
  bool Replaces(const v1::Game& game) const;

  void Add(const v1::Game& game);
  void Forget(const std::string& game_id) { open_.erase(game_id); }

 private:
  const v1::WatchGamesRequest& request_;
  absl::flat_hash_map<std::string, Known> open_;
  // The others, by uid and from the oldest.
  absl::flat_hash_map<std::string, Known> closed_;
  std::deque<std::string> closed_uids_;
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_KNOWN_GAMES_H_
