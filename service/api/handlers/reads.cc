// The calls that look at a match or a position.

#include <utility>

#include "service/api/handlers.h"
#include "service/api/parse_settings.h"
#include "service/referee/refusal.h"

namespace tictactoe {

namespace {

constexpr absl::Duration kDefaultAnalysisTime = absl::Seconds(1);

Task<absl::StatusOr<engine::Game>> PositionOf(
    GameKeeper& keeper, const Caller& caller,
    const v1::AnalyzeRequest& request) {
  if (request.game_id().empty()) {
    absl::StatusOr<engine::Game> game = ParsePosition(request);
    if (!game.ok() || !game->over()) co_return game;
    co_return Refuse(reason::kGameOver, "those moves end the game");
  }
  CO_RETURN_IF_ERROR(CheckGameId(request.game_id()));
  if (request.has_rules() || !request.moves().empty()) {
    co_return InvalidField("game_id", "cannot be combined with rules or moves");
  }
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await keeper.Read(request.game_id(), caller));
  const GameState& state = game.state();
  if (state.settings().rules.players == 2 && !state.over())
    co_return state.game;
  co_return WithVersion(
      state.settings().rules.players != 2
          ? InvalidField("game_id", "must name a game of two players")
          : Refuse(reason::kGameOver, "there is no move left to find"),
      state.version);
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::GetMatchRequest& request,
                                  v1::GetMatchResponse& response) {
  CO_RETURN_IF_ERROR(CheckNewId("match_id", request.match_id()));
  CO_ASSIGN_OR_RETURN(
      const LockedGame last,
      co_await live_.keeper.ReadMatch(request.match_id(), context.caller));
  RenderMatch(last.state(), *response.mutable_match());
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::AnalyzeRequest& request,
                                  v1::AnalyzeResponse& response) {
  CO_ASSIGN_OR_RETURN(absl::Duration limit,
                      ParseDuration("time_limit", request.time_limit()));
  if (limit == absl::ZeroDuration()) limit = kDefaultAnalysisTime;
  CO_ASSIGN_OR_RETURN(
      engine::Game game,
      co_await PositionOf(live_.keeper, context.caller, request));
  CO_ASSIGN_OR_RETURN(
      const bot::Analysis analysis,
      co_await live_.analyses.Analyze(std::move(game), request.each_move(),
                                      limit, context.caller));
  Render(analysis, response);
  co_return absl::OkStatus();
}

}  // namespace tictactoe
