#ifndef SERVICE_LIVE_BOTS_BOT_TURNS_H_
#define SERVICE_LIVE_BOTS_BOT_TURNS_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/bot/bot.h"
#include "service/async/thread_pool.h"
#include "service/live/bots/turn_queue.h"
#include "service/live/keeper.h"

namespace tictactoe {

// Plays the bots' seats. A turn belongs to the server that stored it for as
// long as that is alive, so a backlog costs the store nothing. A bot's move
// takes the ordinary path, with the version that it was worked out from.
// Thread-safe.
class BotTurns final : public GameListener {
 public:
  BotTurns(GameKeeper& keeper, Store& store, Uptime& uptime,
           const Limits& limits);
  ~BotTurns() override { Join(); }

  // Takes over the turns of servers that have died, and takes up again those
  // that failed here. Blocks.
  void Adopt();

  // Cancels the running searches and all later ones.
  void Stop();
  // Stops, and waits until no turn is under way.
  void Join();

  // The turns that are owed, and those of them that BEST is thinking about.
  int size() const;
  int thinking() const;
  // Whether a bot has yet to move in a game that has people in it.
  bool owes_people() const;

  void OnState(const GameState& state, bool on_duty) override;
  void OnDeleted(std::string_view game_id) override;

 private:
  struct Pool {
    TurnQueue queue;
    CondVar work;
    int busy = 0;
    absl::Time next_alone;  // For a turn of bots alone.
  };

  void Work(Pool& pool, const char* name);
  std::shared_ptr<Turn> Take(Pool& pool);
  Task<absl::StatusOr<GameState>> Fetch(const Turn& turn);
  std::optional<engine::Cell> Think(bot::Bot& bot, const GameState& state,
                                    const Turn& turn, const Pool& pool);
  Task<> Play(std::shared_ptr<Turn> turn, std::string player_id,
              engine::Cell cell);
  void Failed(const Turn& turn);
  void Abandon(std::string_view game_id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  GameKeeper& keeper_;
  Store& store_;
  Uptime& uptime_;
  int64_t gaps_ = store_.notices().gaps();  // As Adopt last saw them.
  const absl::Duration think_time_;
  const int search_threads_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int64_t> people_played_ = 0;  // In microseconds.
  mutable Mutex mu_;
  absl::flat_hash_map<std::string, std::shared_ptr<Turn>> owed_
      ABSL_GUARDED_BY(mu_);
  std::vector<std::string> unattended_ ABSL_GUARDED_BY(mu_);
  // Two pools, so that no quick turn waits behind BEST. Guarded by mu_.
  Pool best_;
  Pool quick_;
  // Search threads have low priority and could stall while they hold a game's
  // lock, so this thread makes the moves.
  ThreadPool mover_{"bot-moves", 1};
  TaskGroup moves_;
  std::vector<std::jthread> threads_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_BOTS_BOT_TURNS_H_
