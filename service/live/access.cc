#include "service/live/access.h"

#include "absl/cleanup/cleanup.h"
#include "base/digest.h"
#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr absl::Duration kFreshFor = absl::Seconds(1);
constexpr int kPage = 10'000;

// It outlives the player's games, so it must not show who they are.
std::string SubjectOf(std::string_view label, std::string_view player_id) {
  return Fingerprint(absl::StrCat(label, "\t", player_id));
}

}  // namespace

Task<absl::StatusOr<int64_t>> Access::Refresh() {
  CO_RETURN_IF_ERROR(co_await RefreshUnlessReadSince(SteadyNow()));
  co_return count_.load();
}

Task<absl::Status> Access::RefreshUnlessReadSince(absl::Time time) {
  co_await AsyncLock::Acquire(turn_);
  const absl::Cleanup release = [this] { turn_.Release(); };
  if (absl::FromUnixMicros(read_at_) > time) co_return absl::OkStatus();
  const absl::Time start = SteadyNow();
  for (bool more = true; more;) {
    const auto page = co_await store_.RevocationsAfter(count_, kPage);
    if (!page.ok()) co_return StoreFailure(page.status());
    const int64_t before = last_wide_;
    for (const NumberedRevocation& revocation : *page) {
      if (!revocation.subject.empty()) {
        MutexLock lock(mu_);
        last_wide_ = by_subject_[revocation.subject] = revocation.number;
      }
      count_ = revocation.number;
    }
    if (last_wide_ != before) listener_();
    more = page->size() == kPage;
  }
  read_at_ = absl::ToUnixMicros(start);
  co_return absl::OkStatus();
}

Task<absl::Status> Access::Admit(const Grant& grant) {
  if (grant.revocations == INT64_MAX) co_return absl::OkStatus();
  const absl::Time oldest =
      store_.shared() ? SteadyNow() - kFreshFor : absl::UnixEpoch();
  if (absl::FromUnixMicros(read_at_) <= oldest)
    CO_RETURN_IF_ERROR(co_await RefreshUnlessReadSince(oldest));
  co_return Check(grant, grant.label());
}

absl::Status Access::Check(const Grant& grant, const GameLog& log) const {
  const GameState& state = log.state();
  if (!IsFor(grant, state)) return NotFor(grant);
  RETURN_IF_ERROR(Check(grant, state.settings().label));
  return CheckNotRevoked(grant, state.setup->game_id, log.revocations());
}

absl::Status Access::Check(const Grant& grant, std::string_view label) const {
  if (grant.revocations >= last_wide_) return absl::OkStatus();
  const std::string subject = SubjectOf(label, grant.player_id);
  {
    MutexLock lock(mu_);
    const auto found = by_subject_.find(subject);
    if (found != by_subject_.end() && found->second > grant.revocations)
      return TokenRevoked();
  }
  return label.empty() ? absl::OkStatus() : Check(grant, "");
}

absl::Status Access::CheckLasts(const Grant& grant) const {
  RETURN_IF_ERROR(CheckNotExpired(grant, clock_.Now()));
  return Check(grant, grant.label());
}

absl::Duration Access::TimeLeft(const Grant& grant) const {
  return grant.expiry.value_or(absl::InfiniteFuture()) - clock_.Now();
}

Task<absl::StatusOr<int64_t>> Access::TakeNumber() {
  const std::string none;
  const auto stored =
      co_await store_.NumberRevocation(none, none, clock_.Now());
  if (!stored.ok()) co_return StoreFailure(stored.status());
  co_return stored->number;
}

Task<absl::StatusOr<bool>> Access::Revoke(std::string_view label,
                                          std::string_view player_id,
                                          std::string_view request_id) {
  const std::string subject = SubjectOf(label, player_id);
  const std::string name =
      request_id.empty() ? subject
                         : Fingerprint(absl::StrCat(label, "\n", request_id));
  const auto stored =
      co_await store_.NumberRevocation(name, subject, clock_.Now());
  // Even a write that failed may have been stored.
  if (!(co_await Refresh()).ok()) read_at_ = 0;
  if (!stored.ok()) co_return StoreFailure(stored.status());
  if (stored->subject != subject) co_return RevocationIdReused();
  co_return stored->repeated;
}

}  // namespace tictactoe
