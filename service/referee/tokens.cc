#include "service/referee/tokens.h"

#include <algorithm>

#include "service/referee/refusal.h"

namespace tictactoe {

bool IsFor(const Grant& grant, const GameState& state) {
  const GameSetup& setup = *state.setup;
  if (!grant.wide()) {
    return grant.uid == (grant.scope == Scope::kMatch && setup.round
                             ? setup.round->match_uid
                             : setup.uid);
  }
  if (grant.scope == Scope::kLabel && grant.id != setup.settings.label)
    return false;
  if (grant.spectator()) return true;
  const std::optional<Seat> seat = state.SeatOf(grant.player_id);
  return seat ? !state.is_bot(*seat)
              : std::ranges::count(state.have_left, grant.player_id) > 0;
}

absl::Status NotFor(const Grant& grant) {
  if (grant.wide())
    return Refuse(reason::kWrongSeat, "the token's scope has no such game");
  return Refuse(reason::kBadCredentials,
                "what the seat token was for has been deleted");
}

absl::Status TokenRevoked() {
  return Refuse(reason::kBadCredentials, "the token has been revoked");
}

absl::Status RevocationIdReused() {
  return Refuse(reason::kRequestIdReused,
                "this request_id was used to revoke other tokens");
}

absl::Status CheckNotExpired(const Grant& grant, absl::Time now) {
  if (!grant.expiry || now < *grant.expiry) return absl::OkStatus();
  return Refuse(reason::kBadCredentials, "the token has expired");
}

absl::Status CheckNotRevoked(const Grant& grant, std::string_view game_id,
                             std::span<const Revocation> revocations) {
  for (const Revocation& one : revocations) {
    if (one.number <= grant.revocations || one.player_id != grant.player_id)
      continue;
    // What release 1 revoked in one round were only that round's own tokens.
    if (one.round_id.empty() ||
        one.round_id == (one.number > kMaxRevocations ? game_id : grant.id))
      return TokenRevoked();
  }
  return absl::OkStatus();
}

absl::Status CheckNotDeparted(const Grant& grant, const GameState& state) {
  if (grant.wide()) {
    return grant.spectator() || state.SeatOf(grant.player_id) ? absl::OkStatus()
                                                              : NotFor(grant);
  }
  for (int64_t i = grant.departures; i < std::ssize(state.have_left); ++i) {
    if (state.have_left[i] == grant.player_id) {
      return Refuse(reason::kBadCredentials,
                    "the token's player has left the game");
    }
  }
  return absl::OkStatus();
}

std::vector<std::string> Departed(const GameState& latest) {
  std::vector<std::string> departed = latest.have_left;
  std::erase_if(departed, [&](const std::string& player_id) {
    return latest.SeatOf(player_id).has_value();
  });
  return departed;
}

}  // namespace tictactoe
