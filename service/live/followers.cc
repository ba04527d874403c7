#include "service/live/followers.h"

#include <utility>
#include <vector>

#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr absl::Duration kPollInterval = absl::Milliseconds(25);

}  // namespace

Followers::Subscription::Subscription(Followers& followers,
                                      std::string_view game_id, Caller& caller)
    : followers_(followers), game_id_(game_id), caller_(caller) {
  if (++followers_.subscriptions_ == 1 && followers_.poller_) {
    followers_.poller_->TickWithin(kPollInterval);
  }
  MutexLock lock(followers_.mu_);
  followers_.audiences_[game_id_].callers.insert(&caller_);
}

Followers::Subscription::~Subscription() {
  MutexLock lock(followers_.mu_);
  const auto audience = followers_.audiences_.find(game_id_);
  audience->second.callers.erase(&caller_);
  if (audience->second.callers.empty()) followers_.audiences_.erase(audience);
  --followers_.subscriptions_;
}

Task<absl::Status> Followers::Subscription::Changed() {
  if (!followers_.stopping_ && !caller_.gone) co_await caller_.wake;
  co_return co_await StepAside();
}

Task<absl::Status> Followers::Subscription::StepAside() {
  co_await followers_.thread_.Enter();
  if (caller_.gone) co_return CallerGone();
  if (followers_.stopping_) co_return ShuttingDown();
  co_return absl::OkStatus();
}

Followers::Followers(Games& games) : games_(games) {
  if (!games.store().shared()) return;
  poller_.emplace("poller", absl::InfiniteDuration(), [this] {
    Wait(Poll());
    return subscriptions_ > 0 ? kPollInterval : absl::InfiniteDuration();
  });
}

void Followers::Stop() {
  stopping_ = true;
  MutexLock lock(mu_);
  for (const auto& [game_id, audience] : audiences_) {
    for (Caller* caller : audience.callers) caller->wake.Notify();
  }
}

void Followers::OnState(const GameState& state, bool /*on_duty*/) {
  Wake(state.origin->game_id, {state.origin->uid, state.version});
}

void Followers::OnDeleted(std::string_view game_id) { Wake(game_id, Head()); }

void Followers::Wake(std::string_view game_id, Head head) {
  if (subscriptions_ == 0) return;
  MutexLock lock(mu_);
  const auto audience = audiences_.find(game_id);
  if (audience == audiences_.end()) return;
  // Loading a game again is no news. Its deletion always is.
  if (std::exchange(audience->second.told, head) == head && head != Head())
    return;
  for (Caller* caller : audience->second.callers) caller->wake.Notify();
}

Task<> Followers::Poll() {
  std::vector<std::string> game_ids;
  std::vector<Head> told;
  {
    MutexLock lock(mu_);
    for (const auto& [game_id, audience] : audiences_) {
      game_ids.push_back(game_id);
      told.push_back(audience.told);
    }
  }
  if (game_ids.empty()) co_return;
  const auto heads = co_await games_.store().Heads(game_ids);
  if (!heads.ok()) co_return;
  std::vector<Task<>> refreshes;
  for (size_t i = 0; i < game_ids.size(); ++i) {
    if ((*heads)[i] == told[i] && told[i] != Head()) continue;
    refreshes.push_back(Refresh(std::move(game_ids[i])));
  }
  co_await WhenAll(std::move(refreshes));
}

Task<> Followers::Refresh(std::string game_id) {
  const Caller server;
  const absl::StatusOr<LockedGame> game = co_await games_.Read(game_id, server);
  if (game.ok()) OnState(game->state(), /*on_duty=*/false);
  if (absl::IsNotFound(game.status())) OnDeleted(game_id);
}

}  // namespace tictactoe
