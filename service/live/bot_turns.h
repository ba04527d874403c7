#ifndef SERVICE_LIVE_BOT_TURNS_H_
#define SERVICE_LIVE_BOT_TURNS_H_

#include <atomic>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "service/live/keeper.h"
#include "service/live/search_pool.h"

namespace tictactoe {

// Plays the bots' seats. A bot's move takes the ordinary path, with the version
// that it was worked out from. Thread-safe.
class BotTurns final : public GameListener {
 public:
  BotTurns(GameKeeper& keeper, const Limits& limits);

  // Breaks off every search, now and from now on.
  void Stop() { stopping_ = true; }
  // After Stop, waits until no bot's turn is under way.
  void Join() { turns_.Join(); }

  // The turns that are owed, and those of them that BEST is thinking about.
  int size() const;
  int thinking() const { return best_bots_.running(); }

  void OnState(const GameState& state, bool on_duty) override;
  void OnDeleted(std::string_view game_id) override;

 private:
  struct Turn {
    explicit Turn(GameState position) : state(std::move(position)) {}
    const GameState state;
    Caller caller;  // Gone once the game has moved on.
  };

  Task<> Play(std::shared_ptr<Turn> turn);
  void Abandon(std::string_view game_id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  GameKeeper& keeper_;
  const absl::Duration think_time_;
  std::atomic<bool> stopping_ = false;
  mutable Mutex mu_;
  absl::flat_hash_map<std::string, std::shared_ptr<Turn>> owed_
      ABSL_GUARDED_BY(mu_);
  // Apart, so that no search waits behind one of a far longer kind.
  SearchPool best_bots_;
  SearchPool quick_bots_{"quick-bots", 1};
  TaskGroup turns_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_BOT_TURNS_H_
