#include "service/live/removal/revocations.h"

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "base/status_macros.h"
#include "service/live/log/record.h"
#include "service/referee/match.h"
#include "service/referee/referee.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

absl::Status CheckHolder(const GameState& state, const std::string& player_id) {
  if (player_id.empty()) return absl::OkStatus();
  return WithVersion(OwnSeat(state, player_id, /*from_bot=*/false).status(),
                     state.version);
}

// Returns the write to make, or nothing if this request is already stored.
absl::StatusOr<std::optional<Revoking>> Judge(const GameLog& log,
                                              const Revocation& wanted) {
  const auto stored = log.revocations();
  const auto earlier =
      std::ranges::find(stored, wanted.request_id, &Revocation::request_id);
  if (!wanted.request_id.empty() && earlier != stored.end()) {
    if (earlier->player_id == wanted.player_id &&
        earlier->round_id == wanted.round_id)
      return std::nullopt;
    return RevocationIdReused();
  }
  RETURN_IF_ERROR(CheckHolder(log.state(), wanted.player_id));
  if (std::ssize(stored) >= kMaxRevocations) {
    return Refuse(reason::kLimitReached, "tokens have been revoked here ",
                  kMaxRevocations, " times");
  }
  const GameSetup& setup = *log.state().setup;
  return Revoking{FamilyOf(setup.game_id),
                  {setup.game_id, {setup.uid}},
                  log.revocation_bytes(),
                  EncodeRecord(wanted, std::ssize(stored) + 1)};
}

}  // namespace

Task<absl::StatusOr<LockedGame>> ReadLatest(GameKeeper& keeper,
                                            const Target& target,
                                            const Caller& caller) {
  return target.scope == Scope::kMatch ? keeper.ReadMatch(target.id, caller)
                                       : keeper.Read(target.id, caller);
}

Task<absl::StatusOr<Grant>> GrantFor(GameKeeper& keeper, const Target& target,
                                     const std::string& player_id,
                                     const Caller& caller) {
  Grant grant = {.scope = target.scope,
                 .id = target.id,
                 .player_id = player_id,
                 .serial = player_id.empty() ? RandomId() : 0};
  CO_ASSIGN_OR_RETURN(grant.revocations, co_await keeper.access().Refresh());
  if (target.wide()) co_return grant;
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await ReadLatest(keeper, target, caller));
  const GameState& state = game.state();
  CO_RETURN_IF_ERROR(CheckHolder(state, player_id));
  grant.uid = target.scope == Scope::kMatch ? state.setup->round->match_uid
                                            : state.setup->uid;
  grant.departures = std::ssize(state.have_left);
  co_return grant;
}

Task<absl::StatusOr<bool>> RevokeTokens(GameKeeper& keeper,
                                        const Target& target,
                                        std::string player_id,
                                        std::string request_id,
                                        const Caller& caller) {
  if (target.wide()) {
    CO_ASSIGN_OR_RETURN(
        const bool repeated,
        co_await keeper.access().Revoke(target.id, player_id, request_id));
    if (repeated) CO_RETURN_IF_ERROR(co_await keeper.Confirm());
    co_return repeated;
  }
  Revocation wanted = {std::move(player_id),
                       IsRoundId(target.id) ? target.id : "",
                       std::move(request_id)};
  CO_ASSIGN_OR_RETURN(wanted.number, co_await keeper.access().TakeNumber());
  while (true) {
    std::optional<Revoking> revoking;
    {
      CO_ASSIGN_OR_RETURN(const LockedGame game,
                          co_await ReadLatest(keeper, target, caller));
      CO_ASSIGN_OR_RETURN(revoking, Judge(game.log(), wanted));
    }
    if (!revoking) {
      CO_RETURN_IF_ERROR(co_await keeper.Confirm());
      co_return true;
    }
    CO_ASSIGN_OR_RETURN(const bool stored,
                        co_await keeper.Revoke(*std::move(revoking)));
    if (stored) co_return false;
  }
}

}  // namespace tictactoe
