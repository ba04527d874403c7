// The calls that create and delete games and matches.

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "base/digest.h"
#include "base/random.h"
#include "service/api/handlers.h"
#include "service/api/parse_settings.h"
#include "service/live/removal/deletes.h"
#include "service/referee/match.h"
#include "service/referee/refusal.h"

namespace tictactoe {

namespace {

constexpr size_t kIdBytes = 12;

std::string RandomGameId() {
  return absl::BytesToHexString(RandomBytes(kIdBytes));
}

std::vector<int> RandomOrder(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(RandomId()));
  return order;
}

// An id that was left out derives from the request, so that a retry finds the
// same game on any server and in any release.
absl::StatusOr<std::string> NewId(std::string_view field,
                                  const std::string& given,
                                  std::string_view backend,
                                  std::string_view request_id) {
  if (!given.empty()) {
    RETURN_IF_ERROR(CheckNewId(field, given));
    return given;
  }
  if (request_id.empty()) return RandomGameId();
  return absl::BytesToHexString(
      Sha256(absl::StrCat(backend, "\n", request_id)).substr(0, kIdBytes));
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::CreateGameRequest& request,
                                  v1::CreateGameResponse& response) {
  GameSetup setup = {.uid = NewUid()};
  CO_ASSIGN_OR_RETURN(setup.game_id,
                      NewId("game_id", request.game_id(), context.pass.backend,
                            request.request_id()));
  CO_ASSIGN_OR_RETURN(setup.settings, ParseSettings(request));
  CO_ASSIGN_OR_RETURN(
      const GameKeeper::Written written,
      co_await live_.keeper.Create(std::move(setup), request.request_id(),
                                   context.caller));
  RenderCurrent(written.game.state(), *response.mutable_game());
  response.set_repeated(written.repeated);
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::JoinOrCreateGameRequest& request,
                                  v1::JoinOrCreateGameResponse& response) {
  GameSetup setup = {.game_id = RandomGameId(), .uid = NewUid()};
  CO_ASSIGN_OR_RETURN(setup.settings, ParseSettings(request));
  if (request.random_seats())
    setup.settings.seat_order = RandomOrder(setup.settings.rules.players);
  CO_ASSIGN_OR_RETURN(
      const Seated seated,
      co_await live_.quick_match.Seat(std::move(setup), request.request_id(),
                                      context.caller));
  RenderCurrent(seated.game, *response.mutable_game());
  response.set_repeated(seated.repeated);
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::CreateMatchRequest& request,
                                  v1::CreateMatchResponse& response) {
  CO_ASSIGN_OR_RETURN(const std::string match_id,
                      NewId("match_id", request.match_id(),
                            context.pass.backend, request.request_id()));
  CO_ASSIGN_OR_RETURN(Settings settings, ParseSettings(request));
  CO_ASSIGN_OR_RETURN(std::vector<Cells> openings,
                      ParseOpenings(request, settings.rules));
  {
    CO_ASSIGN_OR_RETURN(
        const GameKeeper::Written first,
        co_await live_.keeper.Create(
            FirstRound(match_id, request.rounds(), std::move(settings),
                       NewUid(), NewUid(), std::move(openings),
                       request.play_all_rounds()),
            request.request_id(), context.caller));
    response.set_repeated(first.repeated);
    if (!HasNextRound(first.game.state())) {
      RenderMatch(first.game.state(), *response.mutable_match());
      co_return absl::OkStatus();
    }
  }
  CO_ASSIGN_OR_RETURN(const LockedGame last, co_await live_.keeper.ReadMatch(
                                                 match_id, context.caller));
  RenderMatch(last.state(), *response.mutable_match());
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::DeleteGameRequest& request,
                                  v1::DeleteGameResponse& /*response*/) {
  CO_RETURN_IF_ERROR(CheckGameId(request.game_id()));
  if (IsRoundId(request.game_id())) {
    co_return WithFact(
        InvalidField("game_id",
                     "names a round, which only DeleteMatch deletes"),
        "match_id", MatchOf(request.game_id()));
  }
  CO_RETURN_IF_ERROR(
      CheckNotNegative("expected_version", request.expected_version()));
  co_return co_await DeleteGame(live_.keeper, request.game_id(),
                                ParseUid(request.uid()),
                                request.expected_version(), context.caller);
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::DeleteMatchRequest& request,
                                  v1::DeleteMatchResponse& /*response*/) {
  CO_RETURN_IF_ERROR(CheckNewId("match_id", request.match_id()));
  co_return co_await DeleteMatch(live_.keeper, request.match_id(),
                                 ParseUid(request.uid()), context.caller);
}

}  // namespace tictactoe
