#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/digest.h"
#include "service/api/handlers.h"
#include "service/api/parse.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// A key, with a digest that binds it to the filters.
std::string PageToken(const v1::ListGamesRequest& request,
                      const SortKey& after) {
  const std::string key =
      absl::StrCat(absl::ToUnixMicros(after.time), " ", after.game_id);
  std::string filters =
      absl::StrCat(key, "\n", request.player_id(), "\n", request.label(), "\n",
                   request.status(), "\n", request.has_result_is_final(),
                   request.result_is_final());
  // Added only when set, so that page tokens from release 1.0 stay valid.
  if (request.newest_first() || !request.next_player_id().empty()) {
    absl::StrAppend(&filters, "\n", request.newest_first(),
                    request.next_player_id());
  }
  const std::string digest = Sha256(filters);
  return absl::WebSafeBase64Escape(absl::StrCat(key, " ", digest.substr(0, 9)));
}

absl::StatusOr<SortKey> ParsePageToken(const v1::ListGamesRequest& request) {
  if (request.page_token().empty())
    return request.newest_first() ? LastKey() : SortKey();
  std::string text;
  if (absl::WebSafeBase64Unescape(request.page_token(), &text)) {
    const std::pair<std::string_view, std::string_view> words =
        absl::StrSplit(text, ' ');
    int64_t micros = 0;
    if (absl::SimpleAtoi(words.first, &micros) &&
        CheckGameId(words.second).ok()) {
      SortKey after = {absl::FromUnixMicros(micros), std::string(words.second)};
      if (PageToken(request, after) == request.page_token()) return after;
    }
  }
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
  ASSIGN_OR_RETURN(query.after, ParsePageToken(request));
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
  CO_ASSIGN_OR_RETURN(const Page page, co_await live_.lists.Read(
                                           std::move(query), context.caller));
  for (const GameState& game : page.games) {
    if (IsWanted(request, game)) RenderCurrent(game, *response.add_games());
  }
  if (page.next) response.set_next_page_token(PageToken(request, *page.next));
  co_return absl::OkStatus();
}

}  // namespace tictactoe
