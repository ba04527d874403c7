#include "service/live/bot_turns.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tictactoe {
namespace {

// Each holds a copy of its game. Further turns wait in the store, as due games.
constexpr size_t kMaxQueuedTurns = 4096;

uint64_t SeedOf(const GameSetup& setup, const BotSettings& bot) {
  if (!bot.seed) return std::bit_cast<std::array<uint64_t, 2>>(setup.uid)[0];
  // So that the rounds of a match differ.
  const uint64_t round = setup.round ? setup.round->number : 0;
  return static_cast<uint64_t>(*bot.seed) + (round << 32);
}

}  // namespace

BotTurns::BotTurns(GameKeeper& keeper, const Limits& limits)
    : keeper_(keeper),
      think_time_(limits.bot_think_time),
      best_bots_("best-bots", limits.search_threads) {}

int BotTurns::size() const {
  MutexLock lock(mu_);
  return static_cast<int>(owed_.size());
}

void BotTurns::OnState(const GameState& state, bool on_duty) {
  if (std::ranges::none_of(state.settings().players, [](const Player& player) {
        return player.bot.has_value();
      })) {
    return;
  }
  const std::string& game_id = state.setup->game_id;
  MutexLock lock(mu_);
  if (const auto owed = owed_.find(game_id); owed != owed_.end()) {
    const GameState& searched = owed->second->state;
    if (searched.setup->uid == state.setup->uid &&
        searched.version >= state.version) {
      return;
    }
    Abandon(game_id);
  }
  // Games of bots alone never give their places up, so they get only half.
  const size_t places = kMaxQueuedTurns / (state.People().empty() ? 2 : 1);
  if (!on_duty || !state.BotToMove() || stopping_ || owed_.size() >= places)
    return;
  turns_.Spawn(Play(owed_[game_id] = std::make_shared<Turn>(state)));
}

void BotTurns::OnDeleted(std::string_view game_id) {
  MutexLock lock(mu_);
  Abandon(game_id);
}

void BotTurns::Abandon(std::string_view game_id) {
  if (const auto owed = owed_.extract(game_id))
    owed.mapped()->caller.gone = true;
}

Task<> BotTurns::Play(std::shared_ptr<Turn> turn) {
  const GameState& state = turn->state;
  const Player& player = state.settings().players[state.SeatToMove()->index()];
  const auto wanted = [&] { return !turn->caller.gone && !stopping_; };
  turn->caller.binding = {state.setup->uid};

  SearchPool& pool =
      player.bot->level == bot::Level::kBest ? best_bots_ : quick_bots_;
  engine::Cell cell;
  co_await pool.Run([&](bot::Bot& bot) {
    if (!wanted()) return;
    cell = bot.ChooseMove(state.game, player.bot->level,
                          SeedOf(*state.setup, *player.bot),
                          Within(think_time_, wanted));
  });
  if (wanted()) {
    const Command move = {.player_id = player.id,
                          .action = action::Move{cell.row, cell.col},
                          .expected_version = state.version,
                          .from_bot = true};
    // If it fails the game stays due, and a sweep asks again.
    (co_await keeper_.Write(state.setup->game_id, move, turn->caller))
        .IgnoreError();
  }
  MutexLock lock(mu_);
  if (!turn->caller.gone) Abandon(state.setup->game_id);
}

}  // namespace tictactoe
