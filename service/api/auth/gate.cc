#include "service/api/auth/gate.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr size_t kMostSetApart = 100'000;

// Whose calls are counted together. A seat that was given no player's id is
// named by its mark's letter, and that is another person in each game.
std::string HolderOf(const Grant& grant) {
  if (grant.spectator()) return absl::StrCat("\t", grant.serial);
  if (grant.wide() || grant.player_id.size() > 1) return grant.player_id;
  return absl::StrCat(grant.player_id, "\t", BytesOf(grant.uid));
}

}  // namespace

Gate::Gate(std::string_view secret, std::function<absl::Time()> clock,
           const Limits& limits)
    : secret_(secret),
      clock_(std::move(clock)),
      max_calls_per_seat_(limits.max_calls_per_seat),
      floods_above_(
          std::max(1, std::min({max_calls_per_seat_ / 2, limits.max_calls / 16,
                                limits.max_queued_writes / 16}))),
      calls_(limits.max_calls, "calls are under way", "max_calls"),
      watchers_(limits.max_watchers, "watches are open", "max_watchers"),
      waiting_moves_(limits.max_waiting_moves, "moves are waiting for bots",
                     "max_waiting_moves") {}

void Gate::SetKeys(ApiKeys keys) {
  MutexLock lock(mu_);
  if (keys_ != nullptr) keys.Replace(*keys_);
  keys_ = std::make_shared<const ApiKeys>(std::move(keys));
}

absl::Status Gate::Admit(std::optional<std::string_view> authorization,
                         const Need& need, Cap& cap, Pass& pass) {
  const bool watches = &cap == &watchers_;
  RETURN_IF_ERROR(Identify(authorization, /*waits=*/&cap != &calls_, pass));
  if (pass.read_only && need.writes())
    return Refuse(reason::kReadOnly, "the API key of ", pass.backend,
                  " may only read");
  if (pass.seat) {
    RETURN_IF_ERROR(FitToNeed(*pass.seat, need));
    if (!TakeSeatSlot(*pass.seat, watches, pass)) {
      return LimitReached(max_calls_per_seat_,
                          watches ? "watches are open for this seat"
                                  : "calls are under way for this seat",
                          "max_calls_per_seat");
    }
  }
  if (pass.seat && pass.seat->spectator()) {
    pass.spectator_slot = cap.for_spectators.TryTake();
    if (pass.spectator_slot == nullptr) {
      return LimitReached(
          cap.for_spectators.limit(),
          absl::StrCat(cap.what, " for spectators, who get half of the limit"),
          cap.flag);
    }
  }
  pass.slot = cap.TryTake();
  if (pass.slot != nullptr) return absl::OkStatus();
  return LimitReached(cap.limit(), cap.what, cap.flag);
}

absl::Status Gate::Identify(std::optional<std::string_view> authorization,
                            bool waits, Pass& pass) {
  std::shared_ptr<const ApiKeys> keys;
  {
    MutexLock lock(mu_);
    keys = keys_;
  }
  if (!authorization && keys == nullptr) return absl::OkStatus();
  constexpr std::string_view kScheme = "Bearer ";
  if (!authorization || !absl::StartsWithIgnoreCase(*authorization, kScheme)) {
    return WithFact(
        Refuse(
            reason::kBadCredentials,
            "send an API key or a seat token as \"authorization: Bearer ...\""),
        "missing", "true");
  }
  const std::string_view bearer =
      absl::StripAsciiWhitespace(authorization->substr(kScheme.size()));
  if (const auto* key = keys != nullptr ? keys->Find(bearer) : nullptr) {
    pass.backend = key->name;
    pass.read_only = key->read_only;
    if (waits) pass.key_withdrawn = key->withdrawn;
    return absl::OkStatus();
  }
  pass.seat = ReadSeatToken(bearer, secret_);
  pass.token_hash = absl::HashOf(bearer);
  if (pass.seat) return CheckNotExpired(*pass.seat, clock_());
  return Refuse(reason::kBadCredentials,
                "not an API key or a seat token of this service");
}

void Gate::SetApart(const Pass& pass) {
  MutexLock lock(mu_);
  if (set_apart_.size() == kMostSetApart) set_apart_.clear();
  set_apart_.insert(pass.token_hash);
}

// Watches are counted separately, so that they leave room for writes.
bool Gate::TakeSeatSlot(const Grant& seat, bool watches, Pass& pass) {
  std::string key = HolderOf(seat);
  MutexLock lock(mu_);
  absl::StrAppend(&key, watches, set_apart_.contains(pass.token_hash));
  SeatCalls& calls = calls_by_seat_[key];
  if (++calls.count > floods_above_) calls.overlapped = true;
  pass.seat_slot.reset(&calls.overlapped, [this, key = std::move(key)](auto*) {
    MutexLock release_lock(mu_);
    if (--calls_by_seat_[key].count == 0) calls_by_seat_.erase(key);
  });
  return calls.count <= max_calls_per_seat_;
}

}  // namespace tictactoe
