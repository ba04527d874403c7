// Private to the library.

#ifndef CLIENT_CPP_KNOWN_GAMES_H_
#define CLIENT_CPP_KNOWN_GAMES_H_

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::client {

// What the caller of WatchGames has been given, over all its streams.
class KnownGames {
 public:
  // `player_id` is the stream's filter, or empty.
  explicit KnownGames(std::string player_id)
      : player_id_(std::move(player_id)) {}

  // From now on a game is Missing until it is shown again.
  void StartOver();

  // Whether it is time to look for deleted games that were not reported.
  bool HasDoubled() const {
    return by_uid_.size() > 2 * std::max<size_t>(size_at_start_, 20'000);
  }

  // Whether a game that is still open here had this game's id before it.
  bool Replaces(const v1::Game& game) const;

  // Notes the game. False if the caller has had this version, or a later one.
  bool IsNews(const v1::Game& game);

  // The ids and uids of the games that were open and that have not been shown
  // since StartOver.
  std::vector<std::pair<std::string, std::string>> Missing() const;
  void Forget(const std::string& uid);
  // The open game with that id was deleted.
  void Close(const std::string& game_id);

 private:
  struct Known {
    std::string game_id;
    int64_t version = 0;
    int64_t round = 0;
    bool open = true;
  };

  const std::string player_id_;
  int64_t round_ = 0;
  size_t size_at_start_ = 0;
  absl::flat_hash_map<std::string, Known> by_uid_;
  absl::flat_hash_map<std::string, std::string> open_uid_by_id_;
  std::deque<std::string> closed_;
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_KNOWN_GAMES_H_
