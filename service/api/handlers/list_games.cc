#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/digest.h"
#include "service/api/auth/seal.h"
#include "service/api/handlers.h"
#include "service/api/parse.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// What a page token is bound to.
std::string FiltersOf(const v1::ListGamesRequest& request) {
  std::string filters = absl::StrCat(
      request.player_id(), "\n", request.label(), "\n", request.status(), "\n",
      request.has_result_is_final(), request.result_is_final());
  if (request.newest_first() || !request.next_player_id().empty()) {
    absl::StrAppend(&filters, "\n", request.newest_first(),
                    request.next_player_id());
  }
  return filters;
}

// It is sealed, because it may name a game that the page left out.
std::string PageToken(const v1::ListGamesRequest& request, const SortKey& after,
                      std::string_view secret) {
  return Seal(absl::StrCat(absl::ToUnixMicros(after.time), " ", after.game_id),
              "page " + FiltersOf(request), secret);
}

// Such a token is its key in the clear, a space, and nine bytes of a digest.
std::optional<std::string> OpenFromRelease1(
    const v1::ListGamesRequest& request) {
  std::string bytes;
  if (!absl::WebSafeBase64Unescape(request.page_token(), &bytes) ||
      bytes.size() < 10)
    return std::nullopt;
  std::string key = bytes.substr(0, bytes.size() - 10);
  const std::string digest = Sha256(key + "\n" + FiltersOf(request));
  if (bytes != key + " " + digest.substr(0, 9)) return std::nullopt;
  return key;
}

absl::StatusOr<SortKey> ParsePageToken(const v1::ListGamesRequest& request,
                                       std::string_view secret) {
  if (request.page_token().empty())
    return request.newest_first() ? LastKey() : SortKey();
  std::optional<std::string> key =
      Unseal(request.page_token(), "page " + FiltersOf(request), secret);
  if (!key) key = OpenFromRelease1(request);
  const std::pair<std::string, std::string> words =
      absl::StrSplit(key.value_or(""), ' ');
  if (int64_t micros = 0;
      absl::SimpleAtoi(words.first, &micros) && CheckGameId(words.second).ok())
    return SortKey{absl::FromUnixMicros(micros), words.second};
  return InvalidField("page_token",
                      "must be a next_page_token for the same filters");
}

absl::StatusOr<ListQuery> ParseQuery(const v1::ListGamesRequest& request) {
  RETURN_IF_ERROR(CheckText("player_id", request.player_id()));
  RETURN_IF_ERROR(CheckText("next_player_id", request.next_player_id()));
  RETURN_IF_ERROR(CheckText("label", request.label()));
  ASSIGN_OR_RETURN(const int limit, ParsePageSize(request.page_size()));
  if (!v1::GameStatus_IsValid(request.status())) {
    return InvalidField("status",
                        "must be IN_PROGRESS, WIN, DRAW, WAITING or ABORTED");
  }
  // Whose turn it is has no index, which every move would have to update.
  const bool turns = !request.next_player_id().empty();
  ListQuery query = {
      .player_id = turns ? request.next_player_id() : request.player_id(),
      .label = request.label(),
      .limit = limit,
      .newest_first = request.newest_first()};
  std::erase_if(query.phases, [&](Phase phase) {
    return (turns && phase != Phase::kInProgress) ||
           (request.status() != v1::GAME_STATUS_UNSPECIFIED &&
            request.status() != StatusOf(phase)) ||
           (request.has_result_is_final() &&
            request.result_is_final() != IsFinal(phase));
  });
  return query;
}

// What the query leaves to be checked.
bool IsWanted(const v1::ListGamesRequest& request, const GameState& game) {
  if (request.next_player_id().empty()) return true;
  return game.SeatToMove() == game.SeatOf(request.next_player_id()) &&
         (request.player_id().empty() || game.SeatOf(request.player_id()));
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::ListGamesRequest& request,
                                  v1::ListGamesResponse& response) {
  CO_ASSIGN_OR_RETURN(ListQuery query, ParseQuery(request));
  CO_ASSIGN_OR_RETURN(query.after, ParsePageToken(request, gate_.secret()));
  query.label = context.caller.LabelFor(request.label());
  // A player pages through their own games, even if they name an opponent too.
  if (const auto& grant = context.caller.grant; grant && !grant->spectator())
    query.player_id = grant->player_id;
  CO_ASSIGN_OR_RETURN(const Page page, co_await live_.lists.Read(
                                           std::move(query), context.caller));
  for (const GameState& game : page.games) {
    if (IsWanted(request, game)) RenderCurrent(game, *response.add_games());
  }
  if (page.next)
    response.set_next_page_token(
        PageToken(request, *page.next, gate_.secret()));
  co_return absl::OkStatus();
}

}  // namespace tictactoe
