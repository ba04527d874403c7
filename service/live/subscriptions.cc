#include "service/live/subscriptions.h"

#include <utility>
#include <vector>

#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr absl::Duration kPollInterval = absl::Milliseconds(1500);
constexpr size_t kPollPage = 1000;

}  // namespace

Subscriptions::Subscription::Subscription(Subscriptions& subscriptions,
                                          std::string_view game_id,
                                          Caller& caller)
    : subscriptions_(subscriptions), game_id_(game_id), caller_(caller) {
  ++subscriptions_.count_;
  MutexLock lock(subscriptions_.mu_);
  subscriptions_.audiences_[game_id_].callers.insert(&caller_);
}

Subscriptions::Subscription::~Subscription() {
  MutexLock lock(subscriptions_.mu_);
  const auto audience = subscriptions_.audiences_.find(game_id_);
  audience->second.callers.erase(&caller_);
  if (audience->second.callers.empty())
    subscriptions_.audiences_.erase(audience);
  --subscriptions_.count_;
}

Task<absl::Status> Subscriptions::Subscription::Changed() {
  if (!subscriptions_.stopping_ && !caller_.gone) co_await caller_.wake;
  co_return co_await StepAside();
}

Task<absl::Status> Subscriptions::Subscription::StepAside() {
  co_await subscriptions_.thread_.Enter();
  if (caller_.gone) co_return CallerGone();
  if (subscriptions_.stopping_) co_return ShuttingDown();
  co_return absl::OkStatus();
}

Subscriptions::Subscriptions(GameKeeper& keeper, Store& store)
    : keeper_(keeper), store_(store) {
  if (!store.shared()) return;
  store.Listen([this](std::string_view game_id) { Hear(game_id); });
  poller_.emplace("poller", kPollInterval, [this] {
    Poll();
    return kPollInterval;
  });
}

Subscriptions::~Subscriptions() { store_.Listen({}); }

void Subscriptions::Stop() {
  stopping_ = true;
  MutexLock lock(mu_);
  for (const auto& [game_id, audience] : audiences_) {
    for (Caller* caller : audience.callers) caller->wake.Notify();
  }
}

void Subscriptions::OnState(const GameState& state, bool /*on_duty*/) {
  Wake(state.setup->game_id, {state.setup->uid, state.version});
}

void Subscriptions::OnDeleted(std::string_view game_id) {
  Wake(game_id, LogEnd());
}

void Subscriptions::Wake(std::string_view game_id, LogEnd log_end) {
  if (count_ == 0) return;
  MutexLock lock(mu_);
  const auto audience = audiences_.find(game_id);
  if (audience == audiences_.end()) return;
  // Loading a game again is no news. Its deletion always is.
  if (std::exchange(audience->second.told, log_end) == log_end &&
      log_end != LogEnd())
    return;
  for (Caller* caller : audience->second.callers) caller->wake.Notify();
}

void Subscriptions::Hear(std::string_view game_id) {
  if (MutexLock lock(mu_); !audiences_.contains(game_id)) return;
  refreshes_.Spawn(Refresh(std::string(game_id)));
}

void Subscriptions::Poll() {
  std::vector<std::string> game_ids;
  std::vector<LogEnd> told;
  {
    MutexLock lock(mu_);
    for (const auto& [game_id, audience] : audiences_) {
      game_ids.push_back(game_id);
      told.push_back(audience.told);
    }
  }
  for (size_t first = 0; first < game_ids.size() && !stopping_;
       first += kPollPage) {
    const auto log_ends = Wait(store_.LogEnds(std::span(game_ids).subspan(
        first, std::min(kPollPage, game_ids.size() - first))));
    if (!log_ends.ok()) return;
    for (size_t i = first; const LogEnd& log_end : *log_ends) {
      if (log_end != told[i] || log_end == LogEnd()) Hear(game_ids[i]);
      ++i;
    }
  }
}

Task<> Subscriptions::Refresh(std::string game_id) {
  const Caller server;
  const absl::StatusOr<LockedGame> game =
      co_await keeper_.Read(game_id, server);
  if (game.ok()) OnState(game->state(), /*on_duty=*/false);
  if (absl::IsNotFound(game.status())) OnDeleted(game_id);
}

}  // namespace tictactoe
