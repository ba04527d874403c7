#include "service/live/analyses.h"

#include <algorithm>

#include "service/referee/refusal.h"

namespace tictactoe {

Task<absl::StatusOr<bot::Analysis>> Analyses::Analyze(engine::Game game,
                                                      bool each_move,
                                                      absl::Duration time_limit,
                                                      const Caller& caller) {
  const Quota::Slot slot = places_.TryTake();
  if (slot == nullptr) {
    co_return LimitReached(places_.limit(), "analyses are under way",
                           "max_searches");
  }
  const auto wanted = [&] { return !caller.gone && !stopping_; };
  bot::Analysis analysis;
  co_await pool_.Run([&](bot::Bot& bot) {
    if (!wanted()) return;
    analysis = bot.Analyze(game, each_move,
                           Within(std::min(time_limit, max_time_), wanted));
  });
  if (caller.gone) co_return CallerGone();
  if (stopping_) co_return ShuttingDown();
  co_return analysis;
}

}  // namespace tictactoe
