// The calls that give out seat tokens and revoke them.

#include <string>

#include "service/api/handlers.h"
#include "service/live/removal/revocations.h"
#include "service/referee/refusal.h"

namespace tictactoe {

namespace {

template <typename Request>
absl::StatusOr<GameOrMatch> ParseGameOrMatch(const Request& request) {
  const bool is_match = !request.match_id().empty();
  if (is_match != request.game_id().empty()) {
    return InvalidField("game_id", "or match_id is required, but not both");
  }
  const std::string& id = is_match ? request.match_id() : request.game_id();
  RETURN_IF_ERROR(is_match ? CheckNewId("match_id", id) : CheckGameId(id));
  return GameOrMatch{is_match, id};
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
  CO_ASSIGN_OR_RETURN(const GameOrMatch target, ParseGameOrMatch(request));
  CO_RETURN_IF_ERROR(
      CheckHolder(request.player_id(), "spectator", request.spectator()));
  CO_ASSIGN_OR_RETURN(const absl::Duration ttl,
                      ParseDuration("ttl", request.ttl()));
  if (request.has_ttl() && ttl == absl::ZeroDuration())
    co_return InvalidField("ttl", "must be above zero");
  CO_ASSIGN_OR_RETURN(
      const LockedGame game,
      co_await ReadLatest(live_.keeper, target, context.caller));
  CO_ASSIGN_OR_RETURN(Grant grant,
                      GrantFor(target, game.log(), request.player_id()));
  if (ttl > absl::ZeroDuration()) grant.expiry = live_.uptime.Now() + ttl;
  response.set_seat_token(gate_.TokenFor(grant));
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::RevokeTokensRequest& request,
                                  v1::RevokeTokensResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameOrMatch target, ParseGameOrMatch(request));
  CO_RETURN_IF_ERROR(
      CheckHolder(request.player_id(), "spectators", request.spectators()));
  CO_RETURN_IF_ERROR(CheckText("request_id", request.request_id()));
  CO_ASSIGN_OR_RETURN(
      const bool repeated,
      co_await RevokeTokens(live_.keeper, target, request.player_id(),
                            request.request_id(), context.caller));
  CO_ASSIGN_OR_RETURN(
      const LockedGame game,
      co_await ReadLatest(live_.keeper, target, context.caller));
  RenderCurrent(game.state(), *response.mutable_game());
  response.set_repeated(repeated);
  co_return absl::OkStatus();
}

}  // namespace tictactoe
