// The commands that show what a server holds.

#include <iostream>
#include <utility>

#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/output.h"
#include "client/cli/records/printable.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

constexpr int kPageSize = 200;

void PrintUpdate(const v1::WatchGameResponse& update, bool begun,
                 const Arguments& arguments) {
  if (arguments.json) return PrintJson(update).IgnoreError();
  const v1::Event& event = update.event();
  const v1::Game& game = update.game();
  if (!begun || event.has_created()) return PrintGame(game, arguments.notation);
  std::cout << '\n'
            << (update.has_event() ? EventText(event, game, arguments.notation)
                                   : kDeadlineMoved)
            << '\n';
  if (event.has_moved() || event.has_undone())
    std::cout << BoardText(game, arguments.notation);
  std::cout << StatusText(game) << '\n' << std::flush;
}

template <typename Page>
void PrintPage(const Page& page, const Arguments& arguments) {
  if (arguments.json) return PrintJson(page).IgnoreError();
  for (const v1::Game& game : page.games())
    std::cout << TitleText(game) << ". " << StatusText(game) << '\n';
  std::cout << std::flush;
}

void PrintPage(const v1::ListEventsResponse& page, const Arguments& arguments) {
  if (arguments.json) return PrintJson(page).IgnoreError();
  for (const v1::GameEvent& entry : page.events()) {
    std::cout << Printable(entry.game().game_id()) << "  ";
    if (entry.deleted()) {
      std::cout << "The game is deleted.\n";
    } else {
      // The turn may be long over, so the time until its deadline means
      // nothing.
      v1::Game then = entry.game();
      then.clear_turn_left();
      std::cout << EventText(entry.event(), entry.game(), arguments.notation)
                << ' ' << StatusText(then) << '\n';
    }
  }
  std::cout << std::flush;
}

bool CaughtUp(const v1::ListResultsResponse& page) {
  return page.games().empty();
}
bool CaughtUp(const v1::ListEventsResponse& page) { return page.caught_up(); }

// Prints the feed that the client's methods `list` and `follow` read.
template <typename Request>
absl::Status PrintFeed(const client::Client& client, Request request, auto list,
                       auto follow, const Arguments& arguments) {
  request.set_label(arguments.label);
  request.set_cursor(arguments.cursor);
  request.set_page_size(kPageSize);
  const auto print = [&](const auto& page) {
    PrintPage(page, arguments);
    return true;
  };
  if (arguments.follow) return (client.*follow)(request, print, {});
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(const auto page, (client.*list)(request));
    print(page);
    request.set_cursor(page.next_cursor());
    more = !CaughtUp(page) && !arguments.from_now;
  }
  if (!arguments.json) Tell("for later ones, add --cursor=" + request.cursor());
  return absl::OkStatus();
}

}  // namespace

absl::Status Show(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::GetStateRequest>(arguments.game_id);
  request.set_at_version(arguments.version.value_or(0));
  request.set_include_moves(true);
  absl::StatusOr<v1::GetStateResponse> state = client.GetState(request);
  // The turn of a past version is not running.
  if (state.ok() && arguments.version > 0 && !arguments.json)
    state->mutable_game()->clear_turn_left();
  return Print(state, client, arguments);
}

absl::Status List(const client::Client& client, const Arguments& arguments) {
  v1::ListGamesRequest request;
  request.set_player_id(arguments.player_id);
  request.set_next_player_id(arguments.next_player_id);
  request.set_label(arguments.label);
  if (v1::GameStatus status; v1::GameStatus_Parse(
          EnumName("GAME_STATUS_", arguments.status), &status)) {
    request.set_status(status);
  }
  if (arguments.final) request.set_result_is_final(*arguments.final);
  request.set_newest_first(arguments.newest_first);
  request.set_page_size(kPageSize);
  do {
    ASSIGN_OR_RETURN(const auto page, client.ListGames(request));
    PrintPage(page, arguments);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

absl::Status Results(const client::Client& client, const Arguments& arguments) {
  return PrintFeed(client, v1::ListResultsRequest(),
                   &client::Client::ListResults, &client::Client::FollowResults,
                   arguments);
}

absl::Status Events(const client::Client& client, const Arguments& arguments) {
  if (arguments.notation.row_one == RowOne::kBottom && !arguments.json) {
    return absl::InvalidArgumentError(
        "the feed does not say how high a board is; leave out --row-one "
        "bottom");
  }
  v1::ListEventsRequest request;
  request.set_from_now(arguments.from_now);
  return PrintFeed(client, request, &client::Client::ListEvents,
                   &client::Client::FollowEvents, arguments);
}

absl::Status Watch(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::WatchGameRequest>(arguments.game_id);
  if (arguments.version) request.set_after_version(*arguments.version);
  request.set_report_deadlines(true);
  bool begun = arguments.version.has_value();
  return client.WatchGame(request, [&](const v1::WatchGameResponse& update) {
    PrintUpdate(update, std::exchange(begun, true), arguments);
    return true;
  });
}

absl::Status Replay(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto history, FetchHistory(client, arguments.game_id));
  const v1::Game& game = history.game();
  for (const v1::Event& event : history.events()) {
    if (!arguments.json) {
      std::cout << EventText(event, game, arguments.notation) << '\n';
      continue;
    }
    // As `watch` prints it, so that one script reads both.
    v1::WatchGameResponse update;
    *update.mutable_event() = event;
    if (event.version() == game.version()) *update.mutable_game() = game;
    RETURN_IF_ERROR(PrintJson(update));
  }
  if (arguments.json) return absl::OkStatus();
  std::cout << '\n';
  PrintGame(game, arguments.notation);
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
