#include "service/live/following/changes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {

std::string GameTopic(std::string_view game_id) {
  return absl::StrCat("game ", game_id);
}

std::string GamesTopic(const FollowedGames::Filter& filter) {
  return absl::StrCat("games ", filter.player_id, "\t", filter.label);
}

std::string ResultsTopic(std::string_view label) {
  return absl::StrCat("results ", label);
}

std::string EventsTopic(std::string_view label) {
  return absl::StrCat("events ", label);
}

Changes::Changes(Notices& notices, GameRegistry& registry, const Access& access)
    : notices_(notices),
      registry_(registry),
      access_(access),
      followed_games_(
          [this](const auto& filter) { Wake(GamesTopic(filter)); }) {
  notices.Listen([this](const Notice& notice) { Hear(notice); });
}

void Changes::Hear(const Notice& notice) {
  using enum Notice::Kind;
  if (notice.kind == kInterrupted) return WakeAll();
  if (notice.kind == kGap) {
    registry_.HearOfAll();
    followed_games_.Hear(notice);
    return WakeAll();
  }
  const bool appended =
      notice.kind == kAppended || notice.kind == kAppendedHere;
  if (registry_.HearOf(notice.game_id,
                       appended ? notice.log_end.version : kUnknownVersion))
    Wake(GameTopic(notice.game_id));
  if (notice.kind == kAppended || notice.kind == kDeleted) {
    followed_games_.Hear(notice);
    Wake(EventsTopic(""));
    if (!notice.label.empty()) Wake(EventsTopic(notice.label));
  }
  if (notice.kind == kRevoked)
    followed_games_.Recheck(
        [&](std::string_view id) { return id == notice.game_id; });
  if (notice.listing != nullptr && IsFinal(notice.listing->phase)) {
    Wake(ResultsTopic(""));
    Wake(ResultsTopic(notice.listing->label));
  }
}

void Changes::HearOf(std::span<const Outage> outages) {
  const bool all = std::ranges::any_of(outages, &Outage::of_every_game);
  absl::flat_hash_set<std::string_view> game_ids;
  for (const Outage& outage : outages) {
    game_ids.insert(outage.game_id);
    Wake(GameTopic(outage.game_id));
  }
  followed_games_.Recheck(
      [&](std::string_view id) { return all || game_ids.contains(id); });
  if (all) WakeAll();
}

void Changes::Wake(const std::string& topic) {
  MutexLock lock(mu_);
  if (const auto callers = waiting_.extract(topic)) {
    for (Caller* caller : callers.mapped()) caller->wake.Notify();
  }
}

void Changes::WakeAll() {
  MutexLock lock(mu_);
  for (const auto& [topic, callers] : std::exchange(waiting_, {})) {
    for (Caller* caller : callers) caller->wake.Notify();
  }
}

void Changes::Stop() {
  stopping_ = true;
  WakeAll();
}

Changes::Waiter::Waiter(Changes& changes, std::string topic, Caller& caller)
    : changes_(changes),
      topic_(std::move(topic)),
      caller_(caller),
      interest_(changes.notices_) {
  Enlist();
}

Changes::Waiter::~Waiter() {
  MutexLock lock(changes_.mu_);
  const auto callers = changes_.waiting_.find(topic_);
  if (callers == changes_.waiting_.end()) return;
  callers->second.erase(&caller_);
  if (callers->second.empty()) changes_.waiting_.erase(callers);
}

void Changes::Waiter::Enlist() {
  MutexLock lock(changes_.mu_);
  changes_.waiting_[topic_].insert(&caller_);
}

Task<absl::Status> Changes::Waiter::Woken(absl::Duration patience) {
  if (caller_.grant)
    patience = std::min(patience, changes_.access_.TimeLeft(*caller_.grant));
  std::optional<Alarms::Alarm> alarm;
  if (patience != absl::InfiniteDuration())
    alarm.emplace(changes_.alarms_, caller_.wake, patience);
  if (MayGoOn().ok()) co_await caller_.wake;
  co_await changes_.thread_.Enter();
  Enlist();
  co_return MayGoOn();
}

Task<absl::Status> Changes::Waiter::StepAside() {
  co_await changes_.thread_.Enter();
  co_return MayGoOn();
}

absl::Status Changes::Waiter::MayGoOn() const {
  if (caller_.gone) return CallerGone();
  if (caller_.key_withdrawn != nullptr && *caller_.key_withdrawn)
    return Refuse(reason::kBadCredentials, "the API key has been withdrawn");
  if (caller_.grant)
    RETURN_IF_ERROR(changes_.access_.CheckLasts(*caller_.grant));
  if (changes_.stopping_) return ShuttingDown();
  if (changes_.notices_.flowing()) return absl::OkStatus();
  return Refuse(reason::kStoreUnavailable,
                "this server cannot follow the store's changes; try again");
}

}  // namespace tictactoe
