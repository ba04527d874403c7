#include "service/live/searches.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// Each holds a copy of its game. Further turns wait in the store, as due games.
constexpr size_t kMaxQueuedTurns = 4096;

uint64_t SeedOf(const Origin& origin, const BotSettings& bot) {
  if (!bot.seed) return std::bit_cast<std::array<uint64_t, 2>>(origin.uid)[0];
  // So that the rounds of a match differ.
  const uint64_t round = origin.round ? origin.round->number : 0;
  return static_cast<uint64_t>(*bot.seed) + (round << 32);
}

}  // namespace

Searches::Searches(Games& games, const Limits& limits)
    : games_(games),
      think_time_(limits.bot_think_time),
      max_analysis_time_(limits.max_analysis_time),
      analyses_(limits.max_searches),
      analysts_("analysis", limits.search_threads),
      best_bots_("best-bots", limits.search_threads) {}

Task<absl::StatusOr<bot::Analysis>> Searches::Analyze(engine::Game game,
                                                      bool each_move,
                                                      absl::Duration time_limit,
                                                      const Caller& caller) {
  const Quota::Slot slot = analyses_.TryTake();
  if (slot == nullptr) {
    co_return LimitReached(analyses_.limit(), "analyses are under way",
                           "max_searches");
  }
  co_await analysts_.threads.Enter();
  bot::Analysis analysis;
  if (!caller.gone && !stopping_) {
    analysis = analysts_.BotOfThisThread().Analyze(
        game, each_move,
        Within(std::min(time_limit, max_analysis_time_), caller));
  }
  co_await results_.Enter();
  if (caller.gone) co_return CallerGone();
  if (stopping_) co_return ShuttingDown();
  co_return analysis;
}

int Searches::bot_turns() const {
  MutexLock lock(mu_);
  return static_cast<int>(owed_.size());
}

void Searches::OnState(const GameState& state, bool on_duty) {
  if (std::ranges::none_of(state.settings().players, [](const Player& player) {
        return player.bot.has_value();
      })) {
    return;
  }
  const std::string& game_id = state.origin->game_id;
  MutexLock lock(mu_);
  if (const auto owed = owed_.find(game_id); owed != owed_.end()) {
    const GameState& searched = owed->second->state;
    if (searched.origin->uid == state.origin->uid &&
        searched.version >= state.version) {
      return;
    }
    Abandon(game_id);
  }
  // Games of bots alone never give their places up, so they get only half.
  const size_t places =
      kMaxQueuedTurns / (state.OtherPeople(kNoSeat).any() ? 1 : 2);
  if (!on_duty || !state.BotToMove() || stopping_ || owed_.size() >= places)
    return;
  turns_.Spawn(Play(owed_[game_id] = std::make_shared<Turn>(state)));
}

void Searches::OnDeleted(std::string_view game_id) {
  MutexLock lock(mu_);
  Abandon(game_id);
}

void Searches::Abandon(std::string_view game_id) {
  if (const auto owed = owed_.extract(game_id))
    owed.mapped()->caller.gone = true;
}

Task<> Searches::Play(std::shared_ptr<Turn> turn) {
  const GameState& state = turn->state;
  const Player& player = state.settings().players[state.SeatToMove()];
  const auto wanted = [&] { return !turn->caller.gone && !stopping_; };
  turn->caller.binding = {state.origin->uid};

  Pool& pool =
      player.bot->level == bot::Level::kBest ? best_bots_ : quick_bots_;
  co_await pool.threads.Enter();
  engine::Cell cell;
  if (wanted()) {
    cell = pool.BotOfThisThread().ChooseMove(state.game, player.bot->level,
                                             SeedOf(*state.origin, *player.bot),
                                             Within(think_time_, turn->caller));
  }
  // A thread that anything can preempt must never hold a game's lock.
  co_await results_.Enter();
  if (wanted()) {
    const Command move = {.player_id = player.id,
                          .action = action::Move{cell.row, cell.col},
                          .expected_version = state.version,
                          .from_bot = true};
    // If it fails the game stays due, and a sweep asks again.
    (co_await games_.Write(state.origin->game_id, move, turn->caller))
        .IgnoreError();
  }
  MutexLock lock(mu_);
  if (!turn->caller.gone) Abandon(state.origin->game_id);
}

bot::Progress Searches::Within(absl::Duration time,
                               const Caller& caller) const {
  return [this, time, &caller, start = absl::Now()](int64_t /*nodes*/) {
    if (caller.gone || stopping_) return 1.0;
    return absl::FDivDuration(absl::Now() - start, time);
  };
}

}  // namespace tictactoe
