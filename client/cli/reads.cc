// The commands that show what a server holds.

#include <iostream>

#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/output.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

constexpr int kPageSize = 200;

void PrintUpdate(const v1::WatchGameResponse& update,
                 const Arguments& arguments) {
  if (arguments.json) return PrintJson(update).IgnoreError();
  const v1::Event& event = update.event();
  const v1::Game& game = update.game();
  if (!update.has_event() || event.has_created())
    return PrintGame(game, arguments.notation);
  std::cout << '\n'
            << event.version() << ". "
            << EventText(event, game, arguments.notation) << '\n';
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

}  // namespace

absl::Status Show(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::GetStateRequest>(arguments.game_id);
  request.set_at_version(arguments.version.value_or(0));
  request.set_include_moves(true);
  return Print(client.GetState(request), client, arguments);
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
  v1::ListResultsRequest request;
  request.set_label(arguments.label);
  request.set_cursor(arguments.cursor);
  request.set_page_size(kPageSize);
  if (arguments.follow) {
    return client.FollowResults(request, [&](const auto& page) {
      PrintPage(page, arguments);
      return true;
    });
  }
  v1::ListResultsResponse page;
  do {
    ASSIGN_OR_RETURN(page, client.ListResults(request));
    PrintPage(page, arguments);
    request.set_cursor(page.next_cursor());
  } while (!page.games().empty());
  if (!arguments.json) Tell("for later ones, add --cursor=" + request.cursor());
  return absl::OkStatus();
}

absl::Status Watch(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::WatchGameRequest>(arguments.game_id);
  if (arguments.version) request.set_after_version(*arguments.version);
  return client.WatchGame(request, [&](const v1::WatchGameResponse& update) {
    PrintUpdate(update, arguments);
    return true;
  });
}

absl::Status Replay(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const v1::Game game, FetchGame(client, arguments.game_id));
  return ForEachEvent(client, game, [&](const v1::WatchGameResponse& update) {
    PrintUpdate(update, arguments);
  });
}

}  // namespace tictactoe::cli
