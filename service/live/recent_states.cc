#include "service/live/recent_states.h"

namespace tictactoe {
namespace {

// The largest is a quarter of a megabyte.
constexpr size_t kCapacity = 256;

}  // namespace

std::shared_ptr<const GameState> RecentStates::At(const GameLog& log,
                                                  int64_t version) {
  const Uid& uid = log.state().setup->uid;
  if (auto known = Find({uid, version})) return known;
  std::shared_ptr<GameState> state;
  if (version == log.state().version) {
    state = std::make_shared<GameState>(log.state());
  } else if (const auto before = Find({uid, version - 1})) {
    state = std::make_shared<GameState>(*before);
    // Only a store that has lost commits can change the past.
    if (!Apply(log.EventAt(version), *state)) state = nullptr;
  }
  if (state == nullptr)
    state = std::make_shared<GameState>(log.StateAt(version));
  Keep(state);
  return state;
}

std::shared_ptr<const GameState> RecentStates::Find(const Key& key) {
  MutexLock lock(mu_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  states_.splice(states_.end(), states_, found->second);
  return *found->second;
}

void RecentStates::Keep(std::shared_ptr<const GameState> state) {
  const auto key_of = [](const GameState& kept) {
    return Key(kept.setup->uid, kept.version);
  };
  MutexLock lock(mu_);
  const Key key = key_of(*state);
  by_key_[key] = states_.insert(states_.end(), std::move(state));
  if (states_.size() <= kCapacity) return;
  by_key_.erase(key_of(*states_.front()));
  states_.pop_front();
}

}  // namespace tictactoe
