// The calls that give out seat tokens and revoke them.

#include <algorithm>
#include <array>
#include <string>

#include "service/api/handlers.h"
#include "service/live/removal/revocations.h"
#include "service/referee/refusal.h"

namespace tictactoe {

namespace {

constexpr absl::Duration kLongestWideTtl = absl::Hours(30 * 24);

template <typename Request>
absl::StatusOr<Target> ParseTarget(const Request& request) {
  const std::array given = {!request.game_id().empty(),
                            !request.match_id().empty(),
                            !request.label().empty(), request.all_games()};
  if (std::ranges::count(given, true) != 1) {
    return InvalidField(
        "game_id",
        "or match_id or label or all_games is required, and only one of them");
  }
  if (request.all_games()) return Target{Scope::kAllGames};
  if (!request.label().empty()) {
    RETURN_IF_ERROR(CheckText("label", request.label()));
    return Target{Scope::kLabel, request.label()};
  }
  if (!request.match_id().empty()) {
    RETURN_IF_ERROR(CheckNewId("match_id", request.match_id()));
    return Target{Scope::kMatch, request.match_id()};
  }
  RETURN_IF_ERROR(CheckGameId(request.game_id()));
  return Target{Scope::kGame, request.game_id()};
}

// A request names either a player or, with `flag`, the spectators.
absl::Status CheckHolder(const std::string& player_id, std::string_view flag,
                         bool is_set) {
  if (!is_set) return CheckPlayerId("player_id", player_id);
  if (player_id.empty()) return absl::OkStatus();
  return InvalidField("player_id",
                      absl::StrCat("cannot be combined with ", flag));
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::GetSeatTokenRequest& request,
                                  v1::GetSeatTokenResponse& response) {
  CO_ASSIGN_OR_RETURN(const Target target, ParseTarget(request));
  CO_RETURN_IF_ERROR(
      CheckHolder(request.player_id(), "spectator", request.spectator()));
  CO_ASSIGN_OR_RETURN(const absl::Duration ttl,
                      ParseDuration("ttl", request.ttl()));
  if (request.has_ttl() && ttl == absl::ZeroDuration())
    co_return InvalidField("ttl", "must be above zero");
  if (target.wide() && (!request.has_ttl() || ttl > kLongestWideTtl)) {
    co_return InvalidField(
        "ttl",
        "is required for a label or all_games, and may be 30 days at most");
  }
  if (request.all_games() && request.spectator())
    co_return InvalidField("all_games", "cannot be combined with spectator");
  CO_ASSIGN_OR_RETURN(
      Grant grant, co_await GrantFor(live_.keeper, target, request.player_id(),
                                     context.caller));
  if (ttl > absl::ZeroDuration()) grant.expiry = live_.uptime.Now() + ttl;
  response.set_seat_token(gate_.TokenFor(grant));
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::RevokeTokensRequest& request,
                                  v1::RevokeTokensResponse& response) {
  CO_ASSIGN_OR_RETURN(const Target target, ParseTarget(request));
  CO_RETURN_IF_ERROR(
      CheckHolder(request.player_id(), "spectators", request.spectators()));
  CO_RETURN_IF_ERROR(CheckText("request_id", request.request_id()));
  CO_ASSIGN_OR_RETURN(
      const bool repeated,
      co_await RevokeTokens(live_.keeper, target, request.player_id(),
                            request.request_id(), context.caller));
  response.set_repeated(repeated);
  if (target.wide()) co_return absl::OkStatus();
  CO_ASSIGN_OR_RETURN(
      const LockedGame game,
      co_await ReadLatest(live_.keeper, target, context.caller));
  RenderCurrent(game.state(), *response.mutable_game());
  co_return absl::OkStatus();
}

}  // namespace tictactoe
