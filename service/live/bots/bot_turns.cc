#include "service/live/bots/bot_turns.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/status_macros.h"
#include "service/async/clock.h"
#include "service/async/cpu.h"

namespace tictactoe {
namespace {

constexpr int kPage = 256;

// BEST thinks less when people queue for it, so that nobody waits for longer
// than this many times --bot_think_time.
constexpr double kLongestWait = 1.5;

// For a second after a person's write, games of bots alone are paced. At full
// speed they would keep the store's one writer busy.
constexpr absl::Duration kPace = absl::Milliseconds(10);
constexpr absl::Duration kPacedFor = absl::Seconds(1);

uint64_t SeedOf(const GameSetup& setup, const BotSettings& bot) {
  if (!bot.seed) return std::bit_cast<std::array<uint64_t, 2>>(setup.uid)[0];
  // Mix in the round's number, so that a match's rounds differ.
  const uint64_t round = setup.round ? setup.round->number : 0;
  return static_cast<uint64_t>(*bot.seed) + (round << 32);
}

}  // namespace

BotTurns::BotTurns(GameKeeper& keeper, Store& store, Uptime& uptime,
                   const Limits& limits)
    : keeper_(keeper),
      store_(store),
      uptime_(uptime),
      think_time_(limits.bot_think_time),
      search_threads_(limits.search_threads) {
  threads_.emplace_back([this] { Work(quick_, "quick-bots"); });
  for (int i = 0; i < search_threads_; ++i)
    threads_.emplace_back([this] { Work(best_, "best-bots"); });
}

void BotTurns::Stop() {
  MutexLock lock(mu_);
  stopping_ = true;
  best_.work.notify_all();
  quick_.work.notify_all();
}

void BotTurns::Join() {
  Stop();
  threads_.clear();
  moves_.Join();
}

int BotTurns::size() const {
  MutexLock lock(mu_);
  return static_cast<int>(owed_.size());
}

bool BotTurns::owes_people() const {
  MutexLock lock(mu_);
  return std::ranges::any_of(
      owed_, [](const auto& owed) { return owed.second->against_people; });
}

int BotTurns::thinking() const {
  MutexLock lock(mu_);
  return best_.busy;
}

void BotTurns::Adopt() {
  // The store may have lost a bot's move, and so have given its turn back to
  // us.
  if (const int64_t gaps = store_.notices().gaps();
      std::exchange(gaps_, gaps) != gaps)
    uptime_.ChangeBotHost();
  std::vector<std::string> game_ids;
  {
    MutexLock lock(mu_);
    game_ids.swap(unattended_);
  }
  do {
    std::vector<Task<absl::StatusOr<absl::Time>>> visits;
    visits.reserve(game_ids.size());
    for (const std::string& id : game_ids)
      visits.push_back(keeper_.CheckClock(id));
    const auto results = Wait(WhenAll(std::move(visits)));
    for (size_t i = 0; i < game_ids.size(); ++i) {
      if (results[i].ok() || absl::IsNotFound(results[i].status())) continue;
      MutexLock lock(mu_);
      unattended_.push_back(std::move(game_ids[i]));
    }
    // After an outage, the other servers have yet to show themselves.
    if (stopping_ || uptime_.InGap()) return;
    auto adopted =
        Wait(store_.AdoptBotTurns(uptime_.bot_host(), uptime_.Now(), kPage));
    // The store may have given us turns without our learning which. Under a new
    // id, they are adopted again.
    if (!adopted.ok()) return uptime_.ChangeBotHost();
    game_ids = *std::move(adopted);
  } while (!game_ids.empty());
}

void BotTurns::OnState(const GameState& state, bool on_duty) {
  const bool has_people = !state.People().empty();
  if (has_people && on_duty) people_played_ = absl::ToUnixMicros(SteadyNow());
  if (std::ranges::none_of(state.seats(),
                           [&](Seat seat) { return state.is_bot(seat); }))
    return;
  const std::string& game_id = state.setup->game_id;
  MutexLock lock(mu_);
  if (const auto owed = owed_.find(game_id); owed != owed_.end()) {
    const LogEnd after = owed->second->after;
    if (after.uid == state.setup->uid && after.version >= state.version) return;
    Abandon(game_id);
  }
  if (!on_duty || !state.BotToMove()) return;
  Pool& pool = state.bot(*state.SeatToMove())->level == bot::Level::kBest
                   ? best_
                   : quick_;
  pool.queue.Push(
      owed_[game_id] = std::make_shared<Turn>(
          game_id, LogEnd{state.setup->uid, state.version}, has_people));
  pool.work.notify_one();
}

void BotTurns::OnDeleted(std::string_view game_id) {
  MutexLock lock(mu_);
  // By now the turn may be that of a new game with the same id.
  if (owed_.contains(game_id)) unattended_.emplace_back(game_id);
  Abandon(game_id);
}

void BotTurns::Abandon(std::string_view game_id) {
  if (const auto owed = owed_.extract(game_id))
    owed.mapped()->caller.gone = true;
}

void BotTurns::Failed(const Turn& turn) {
  MutexLock lock(mu_);
  if (turn.caller.gone) return;
  unattended_.push_back(turn.game_id);
  Abandon(turn.game_id);
}

void BotTurns::Work(Pool& pool, const char* name) {
  BecomeBackgroundThread(name);
  std::optional<bot::Bot> bot;  // Its table is large, so only on first use.
  while (std::shared_ptr<Turn> turn = Take(pool)) {
    const absl::StatusOr<GameState> state = Wait(Fetch(*turn));
    std::optional<engine::Cell> cell;
    if (!state.ok()) {
      Failed(*turn);
    } else if (!turn->caller.gone) {
      cell = Think(bot ? *bot : bot.emplace(), *state, *turn, pool);
    }
    if (cell)
      moves_.Spawn(Play(turn, state->player_id(*state->SeatToMove()), *cell));
    MutexLock lock(mu_);
    --pool.busy;
    if (!cell && !turn->caller.gone) pool.queue.PutBack(std::move(turn));
  }
}

// Null when stopping.
std::shared_ptr<Turn> BotTurns::Take(Pool& pool) {
  MutexLock lock(mu_);
  while (!stopping_) {
    const absl::Time now = SteadyNow();
    if (pool.queue.empty()) {
      pool.work.wait(mu_);
    } else if (!pool.queue.has_people() && now < pool.next_alone) {
      pool.work.wait_for(mu_, pool.next_alone - now);
    } else if (std::shared_ptr<Turn> turn = pool.queue.Pop();
               !turn->caller.gone) {
      if (!turn->against_people &&
          now < absl::FromUnixMicros(people_played_) + kPacedFor)
        pool.next_alone = now + kPace;
      ++pool.busy;
      return turn;
    }
  }
  return nullptr;
}

Task<absl::StatusOr<GameState>> BotTurns::Fetch(const Turn& turn) {
  co_await mover_.Enter();
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await keeper_.Read(turn.game_id, turn.caller,
                                            GameKeeper::Freshness::kCached));
  if (game.log().log_end() == turn.after) co_return game.state();
  co_return absl::AbortedError("the game has moved on");
}

// Unset if the search was broken off.
std::optional<engine::Cell> BotTurns::Think(bot::Bot& bot,
                                            const GameState& state,
                                            const Turn& turn,
                                            const Pool& pool) {
  const absl::Time start = SteadyNow();
  bool broken_off = false;
  const auto progress = [&](int64_t /*nodes*/) {
    GiveWay();
    MutexLock lock(mu_);
    const bool gives_way = !turn.against_people && pool.queue.has_people() &&
                           pool.busy == search_threads_;
    broken_off |= gives_way || turn.caller.gone || stopping_;
    if (broken_off) return 1.0;
    // Share the longest wait among the turns of the longest queue.
    const size_t queued = turn.against_people
                              ? std::max(turn.place, pool.queue.longest() + 1)
                              : 1;
    const absl::Duration share =
        think_time_ * kLongestWait * search_threads_ / queued;
    return absl::FDivDuration(SteadyNow() - start,
                              std::min(think_time_, share));
  };
  const BotSettings& settings = *state.bot(*state.SeatToMove());
  const engine::Cell cell = bot.ChooseMove(
      state.game, settings.level, SeedOf(*state.setup, settings), progress);
  if (broken_off) return std::nullopt;
  return cell;
}

Task<> BotTurns::Play(std::shared_ptr<Turn> turn, std::string player_id,
                      engine::Cell cell) {
  co_await mover_.Enter();
  turn->caller.grant = GrantForBots(turn->after.uid);
  const Command move = {.player_id = player_id,
                        .action = action::Move{cell.row, cell.col},
                        .expected_version = turn->after.version,
                        .from_bot = true};
  if (!(co_await keeper_.Write(turn->game_id, move, turn->caller)).ok())
    Failed(*turn);
}

}  // namespace tictactoe
