// The feed of results and the feed of events.

#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/digest.h"
#include "service/api/auth/seal.h"
#include "service/api/handlers.h"
#include "service/api/parse.h"
#include "service/api/render.h"
#include "service/referee/match.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// The cursors of one feed and one label.
struct Cursors {
  // Its length is fixed, so that it does not show how many events there are.
  std::string Of(FeedPlace place) const {
    return Seal(absl::StrFormat("%020d %020d", place.number, place.epoch),
                absl::StrCat(feed, " ", label), secret);
  }

  absl::StatusOr<FeedPlace> Parse(std::string_view cursor) const {
    std::optional<std::string> text =
        Unseal(cursor, absl::StrCat(feed, " ", label), secret);
    if (!text && feed == "results") text = OpenFromRelease1(cursor);
    const std::pair<std::string, std::string> words =
        absl::StrSplit(text.value_or(""), ' ');
    if (FeedPlace place; absl::SimpleAtoi(words.first, &place.number) &&
                         absl::SimpleAtoi(words.second, &place.epoch)) {
      return place;
    }
    return InvalidField("cursor",
                        "must be a next_cursor from this store, for the same "
                        "call and label");
  }

  // Such a cursor is its text in the clear, and nine bytes of a signature.
  std::optional<std::string> OpenFromRelease1(std::string_view cursor) const {
    std::string bytes;
    if (!absl::WebSafeBase64Unescape(cursor, &bytes) || bytes.size() < 9)
      return std::nullopt;
    std::string text = bytes.substr(0, bytes.size() - 9);
    const std::string signature =
        HmacSha256(secret, absl::StrCat("cursor ", text, label));
    if (!SecretsEqual(text + signature.substr(0, 9), bytes))
      return std::nullopt;
    return text;
  }

  std::string_view feed;
  std::string_view label;
  std::string_view secret;
};

void RenderDeletion(const EventPage::Entry& entry, v1::GameEvent& out) {
  out.set_deleted(true);
  v1::Game& game = *out.mutable_game();
  game.set_game_id(entry.game.game_id);
  game.set_uid(absl::BytesToHexString(BytesOf(entry.game.log_end.uid)));
  game.set_label(entry.label);
  game.set_match_id(MatchOf(entry.game.game_id));
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::ListResultsRequest& request,
                                  v1::ListResultsResponse& response) {
  const Cursors cursors = {"results", request.label(), gate_.secret()};
  CO_RETURN_IF_ERROR(CheckText("label", request.label()));
  FeedQuery query = {request.label()};
  CO_ASSIGN_OR_RETURN(query.limit, ParsePageSize(request.page_size()));
  if (!request.cursor().empty()) {
    CO_ASSIGN_OR_RETURN(query.after, cursors.Parse(request.cursor()));
  }
  CO_ASSIGN_OR_RETURN(const absl::Duration wait, ParseWait(request.wait()));

  CO_ASSIGN_OR_RETURN(const Results results,
                      co_await live_.feeds.Read(query, wait, context.caller));
  for (const GameState& game : results.games)
    Render(game, *response.add_games());
  response.set_next_cursor(cursors.Of(results.end));
  co_return absl::OkStatus();
}

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::ListEventsRequest& request,
                                  v1::ListEventsResponse& response) {
  const Cursors cursors = {"events", request.label(), gate_.secret()};
  CO_RETURN_IF_ERROR(CheckText("label", request.label()));
  EventQuery query = {request.label()};
  CO_ASSIGN_OR_RETURN(query.limit, ParsePageSize(request.page_size(),
                                                 /*usual=*/200, /*most=*/1000));
  CO_ASSIGN_OR_RETURN(const absl::Duration wait, ParseWait(request.wait()));
  if (request.from_now()) {
    if (!request.cursor().empty())
      co_return InvalidField("from_now", "cannot be combined with cursor");
    CO_ASSIGN_OR_RETURN(const FeedPlace end, co_await live_.feeds.End());
    response.set_next_cursor(cursors.Of(end));
    response.set_caught_up(true);
    co_return absl::OkStatus();
  }
  if (!request.cursor().empty()) {
    CO_ASSIGN_OR_RETURN(query.after, cursors.Parse(request.cursor()));
  }

  CO_ASSIGN_OR_RETURN(EventPage page,
                      co_await live_.feeds.Read(query, wait, context.caller));
  auto& events = *response.mutable_events();
  for (const EventPage::Entry& entry : page.entries()) {
    v1::GameEvent& out = *events.Add();
    if (entry.deleted) RenderDeletion(entry, out);
  }
  CO_RETURN_IF_ERROR(page.Replay(
      [&](size_t index, const Event& event, const GameState& after) {
        v1::GameEvent& out = events[static_cast<int>(index)];
        Render(event, after, *out.mutable_event());
        RenderBrief(after, *out.mutable_game());
        RenderPlayers(after, *out.mutable_game());
      }));
  events.erase(events.begin() + std::ssize(page.entries()), events.end());
  response.set_next_cursor(cursors.Of(page.end()));
  response.set_caught_up(page.caught_up());
  co_return absl::OkStatus();
}

}  // namespace tictactoe
