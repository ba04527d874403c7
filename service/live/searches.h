#ifndef SERVICE_LIVE_SEARCHES_H_
#define SERVICE_LIVE_SEARCHES_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/bot/bot.h"
#include "service/async/thread_pool.h"
#include "service/live/games.h"

namespace tictactoe {

// Runs bots' turns and analyses on bounded pools of idle-priority threads,
// which touch no game's lock. A bot's move then takes the ordinary path, with
// the version that it was worked out from. Thread-safe.
class Searches final : public GameListener {
 public:
  Searches(Games& games, const Limits& limits);

  // `game` is in progress, for two players. The time counts from when a thread
  // is free. Refused beyond the cap; bots' turns queue instead.
  Task<absl::StatusOr<bot::Analysis>> Analyze(engine::Game game, bool each_move,
                                              absl::Duration time_limit,
                                              const Caller& caller);

  // Breaks off every search, now and from now on.
  void Stop() { stopping_ = true; }
  // After Stop, waits until no bot's turn is under way.
  void Join() { turns_.Join(); }

  int analyses() const { return analyses_.used(); }
  int bot_turns() const;

  void OnState(const GameState& state, bool on_duty) override;
  void OnDeleted(std::string_view game_id) override;

 private:
  struct Turn {
    explicit Turn(GameState position) : state(std::move(position)) {}
    const GameState state;
    Caller caller;  // Gone once the game has moved on.
  };

  // Threads with a Bot each, made on first use.
  struct Pool {
    Pool(const char* name, int size)
        : bots(size), threads(name, size, ThreadPool::Priority::kIdle) {}
    bot::Bot& BotOfThisThread() {
      std::optional<bot::Bot>& bot = bots[ThreadPool::ThreadIndex()];
      return bot ? *bot : bot.emplace();
    }

    std::vector<std::optional<bot::Bot>> bots;
    ThreadPool threads;
  };

  Task<> Play(std::shared_ptr<Turn> turn);
  void Abandon(std::string_view game_id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  bot::Progress Within(absl::Duration time, const Caller& caller) const;

  Games& games_;
  const absl::Duration think_time_;
  const absl::Duration max_analysis_time_;
  std::atomic<bool> stopping_ = false;
  Quota analyses_;
  mutable Mutex mu_;
  absl::flat_hash_map<std::string, std::shared_ptr<Turn>> owed_
      ABSL_GUARDED_BY(mu_);
  ThreadPool results_{"search-results", 1};
  // Apart, so that no search waits behind one of a far longer kind.
  Pool analysts_;
  Pool best_bots_;
  Pool quick_bots_{"quick-bots", 1};
  TaskGroup turns_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_SEARCHES_H_
