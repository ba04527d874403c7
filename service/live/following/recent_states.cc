#include "service/live/following/recent_states.h"

namespace tictactoe {
namespace {

// How many states are kept. The largest takes a quarter of a megabyte.
constexpr size_t kCapacity = 256;

// Replaying this many events takes about a tenth of a millisecond.
constexpr int64_t kShortReplay = 500;

}  // namespace

Task<std::shared_ptr<const GameState>> RecentStates::At(LockedGame game,
                                                        int64_t version) {
  const Uid uid = game.state().setup->uid;
  History history;
  {
    const LockedGame held = std::move(game);
    if (auto known = Find({uid, version})) co_return known;
    if (version == held.state().version) co_return Keep(held.state());
    if (const auto before = Find({uid, version - 1})) {
      GameState state = *before;
      // This fails only if the store has lost commits since `before` was kept.
      if (Apply(held.log().EventAt(version), state))
        co_return Keep(std::move(state));
    }
    history = held.log().HistoryTo(version);
  }
  co_await StepAsideFor(version);
  if (auto known = Find({uid, version})) co_return known;
  co_return Keep(history.Replay());
}

Task<> RecentStates::StepAsideFor(int64_t events) {
  if (events > kShortReplay) co_await replayer_.Enter();
}

std::shared_ptr<const GameState> RecentStates::Find(const Key& key) {
  MutexLock lock(mu_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  states_.splice(states_.end(), states_, found->second);
  return *found->second;
}

std::shared_ptr<const GameState> RecentStates::Keep(GameState state) {
  const auto key_of = [](const GameState& kept) {
    return Key(kept.setup->uid, kept.version);
  };
  auto shared = std::make_shared<const GameState>(std::move(state));
  MutexLock lock(mu_);
  const auto [entry, is_new] = by_key_.try_emplace(key_of(*shared));
  if (is_new) entry->second = states_.insert(states_.end(), shared);
  if (states_.size() > kCapacity) {
    by_key_.erase(key_of(*states_.front()));
    states_.pop_front();
  }
  return shared;
}

}  // namespace tictactoe
