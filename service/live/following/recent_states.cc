#include "service/live/following/recent_states.h"

#include "absl/log/check.h"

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
  const Key key = {uid, version, game.log().TailAt(version)};
  History history;
  {
    const LockedGame held = std::move(game);
    if (auto known = Find(key)) co_return known;
    if (version == held.state().version) co_return Keep(key, held.state());
    if (const auto before =
            Find({uid, version - 1, held.log().TailAt(version - 1)})) {
      GameState state = *before;
      CHECK(Apply(held.log().EventAt(version), state));
      co_return Keep(key, std::move(state));
    }
    history = held.log().HistoryTo(version);
  }
  co_await StepAsideFor(version);
  if (auto known = Find(key)) co_return known;
  co_return Keep(key, history.Replay());
}

Task<> RecentStates::StepAsideFor(int64_t events) {
  if (events > kShortReplay) co_await replayer_.Enter();
}

std::shared_ptr<const GameState> RecentStates::Find(const Key& key) {
  MutexLock lock(mu_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  states_.splice(states_.end(), states_, found->second);
  return found->second->second;
}

std::shared_ptr<const GameState> RecentStates::Keep(const Key& key,
                                                    GameState state) {
  auto shared = std::make_shared<const GameState>(std::move(state));
  MutexLock lock(mu_);
  const auto [entry, is_new] = by_key_.try_emplace(key);
  if (is_new) entry->second = states_.emplace(states_.end(), key, shared);
  if (states_.size() > kCapacity) {
    by_key_.erase(states_.front().first);
    states_.pop_front();
  }
  return shared;
}

}  // namespace tictactoe
