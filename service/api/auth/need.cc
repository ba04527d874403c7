#include "service/api/auth/need.h"

#include <array>

#include "service/referee/match.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

bool MayCover(const Grant& grant, const Need& need) {
  if (grant.scope == Scope::kGame) return need.game_id == grant.id;
  return grant.wide() || need.match_id == grant.id ||
         MatchOf(need.game_id) == grant.id;
}

bool MayList(const Grant& grant, const Need& need) {
  if (!grant.wide()) return false;
  if (grant.spectator()) return need.label == grant.id;
  return (need.player_id == grant.player_id ||
          need.next_player_id == grant.player_id) &&
         (grant.scope == Scope::kAllGames || need.label.empty() ||
          need.label == grant.id);
}

bool Allows(const Grant& grant, const Need& need) {
  using enum Need::Kind;
  if (need.kind == kList) return MayList(grant, need);
  if (need.kind == kLook) return MayCover(grant, need);
  return need.kind == kPlay && !grant.spectator() && MayCover(grant, need) &&
         (need.player_id.empty() || need.player_id == grant.player_id);
}

}  // namespace

absl::Status FitToNeed(Grant& grant, const Need& need) {
  if (!Allows(grant, need)) {
    constexpr std::array kScopes = {
        "game ", "match ", "the games with the label ", "all their games"};
    return Refuse(reason::kWrongSeat,
                  "the seat token does not allow this call; it is for ",
                  grant.spectator() ? "a spectator" : grant.player_id, " in ",
                  kScopes[static_cast<size_t>(grant.scope)], grant.id);
  }
  if (!need.label.empty()) {
    grant.scope = Scope::kLabel;
    grant.id = need.label;
  }
  return absl::OkStatus();
}

}  // namespace tictactoe
