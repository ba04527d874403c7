#include "service/referee/tokens.h"

#include "service/referee/refusal.h"

namespace tictactoe {

bool IsFor(const Grant& grant, const GameSetup& setup) {
  return grant.uid ==
         (grant.for_match && setup.round ? setup.round->match_uid : setup.uid);
}

absl::Status TokensGameDeleted() {
  return Refuse(reason::kBadCredentials,
                "what the seat token was for has been deleted");
}

absl::Status CheckNotExpired(const Grant& grant, absl::Time now) {
  if (!grant.expiry || now < *grant.expiry) return absl::OkStatus();
  return Refuse(reason::kBadCredentials, "the token has expired");
}

absl::Status CheckNotRevoked(const Grant& grant,
                             std::span<const Revocation> revocations) {
  for (int64_t i = grant.revocations; i < std::ssize(revocations); ++i) {
    const Revocation& later = revocations[i];
    if (later.player_id == grant.player_id &&
        (later.round_id.empty() || later.round_id == grant.id)) {
      return Refuse(reason::kBadCredentials, "the token has been revoked");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNotDeparted(const Grant& grant, const GameState& state) {
  for (int64_t i = grant.departures; i < std::ssize(state.have_left); ++i) {
    if (state.have_left[i] == grant.player_id) {
      return Refuse(reason::kBadCredentials,
                    "the token's player has left the game");
    }
  }
  return absl::OkStatus();
}

}  // namespace tictactoe
