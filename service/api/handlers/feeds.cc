#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/digest.h"
#include "service/api/handlers.h"
#include "service/api/parse.h"
#include "service/api/render.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr absl::Duration kLongestWait = absl::Seconds(60);

// Callers store these, so every later release must read them.
std::string Cursor(FeedPlace place, std::string_view label,
                   std::string_view secret) {
  const std::string text = absl::StrCat(place.number, " ", place.epoch, " ");
  const std::string seal =
      HmacSha256(secret, absl::StrCat("cursor ", text, label));
  return absl::WebSafeBase64Escape(text + seal.substr(0, 9));
}

absl::StatusOr<FeedPlace> ParseCursor(const v1::ListResultsRequest& request,
                                      std::string_view secret) {
  FeedPlace place;
  if (request.cursor().empty()) return place;
  std::string text;
  if (absl::WebSafeBase64Unescape(request.cursor(), &text)) {
    const std::pair<std::string_view, std::string_view> words =
        absl::StrSplit(text, ' ');
    if (absl::SimpleAtoi(words.first, &place.number) &&
        absl::SimpleAtoi(words.second, &place.epoch) &&
        SecretsEqual(Cursor(place, request.label(), secret),
                     request.cursor())) {
      return place;
    }
  }
  return InvalidField(
      "cursor", "must be a next_cursor from this store, for the same label");
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::ListResultsRequest& request,
                                  v1::ListResultsResponse& response) {
  const std::string_view secret = gate_.secret();
  CO_RETURN_IF_ERROR(CheckText("label", request.label()));
  FeedQuery query = {request.label()};
  CO_ASSIGN_OR_RETURN(query.limit, ParsePageSize(request.page_size()));
  CO_ASSIGN_OR_RETURN(query.after, ParseCursor(request, secret));
  const absl::StatusOr<absl::Duration> wait =
      ParseDuration("wait", request.wait());
  if (!wait.ok() || *wait > kLongestWait)
    co_return InvalidField("wait", "must be between 0 and 60 s");

  CO_ASSIGN_OR_RETURN(const Results results,
                      co_await live_.feeds.Read(query, *wait, context.caller));
  for (const GameState& game : results.games)
    Render(game, *response.add_games());
  response.set_next_cursor(Cursor(results.end, request.label(), secret));
  co_return absl::OkStatus();
}

}  // namespace tictactoe
