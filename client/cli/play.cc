// The command that finds a venue to play at.

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cli/setup.h"
#include "client/cli/sitting.h"
#include "client/cli/venue.h"

namespace tictactoe::cli {
namespace {

absl::StatusOr<v1::Game> TakeSeat(const client::Client& client,
                                  const Arguments& arguments) {
  if (!arguments.rules.empty()) {
    return absl::InvalidArgumentError(
        "a game on the server has its rules already");
  }
  ASSIGN_OR_RETURN(v1::Game game, FetchGame(client, arguments.game_id));
  if (std::ranges::count(game.players(), arguments.player_id,
                         &v1::Player::player_id) > 0) {
    return game;
  }
  ASSIGN_OR_RETURN(const auto joined,
                   client.JoinGame(By<v1::JoinGameRequest>(
                       arguments.game_id, arguments.player_id)));
  return joined.game();
}

absl::StatusOr<v1::Game> QuickMatch(const client::Client& client,
                                    const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto request, QuickMatchOf(arguments));
  const auto seated = client.JoinOrCreateGame(request);
  if (seated.ok()) return seated->game();
  if (client::ReasonOf(seated.status()) == v1::REASON_ALREADY_SEATED)
    Tell("to go back to a game: ttt play GAME --as " + arguments.player_id);
  return seated.status();
}

absl::Status PlayNewGame(const client::Client& client,
                         const Arguments& arguments) {
  std::vector<std::string> people;
  people.reserve(arguments.people);
  for (int seat = 0; seat < arguments.people; ++seat)
    people.emplace_back(1, engine::Symbol(engine::MarkOfSeat(seat)));
  std::vector<std::string> seats = people;
  if (people.size() == 1) {
    people[0] = "human";
    seats = {people[0], "bot:" + arguments.bot};
    if (arguments.second) std::swap(seats[0], seats[1]);
  }
  ASSIGN_OR_RETURN(v1::CreateGameRequest setup, SetupOf(arguments, seats));
  // Not as a seat, where "open" would be no name.
  if (people.size() == 1 && !arguments.player_id.empty()) {
    people[0] = arguments.player_id;
    setup.mutable_players(arguments.second ? 1 : 0)->set_player_id(people[0]);
  }
  if (!arguments.has_server) {
    ASSIGN_OR_RETURN(const auto venue, NewLocalVenue(setup));
    return PlayAt(*venue, people, arguments);
  }
  ASSIGN_OR_RETURN(const auto created, client.CreateGame(setup));
  return PlayAt(*NewRemoteVenue(client, created.game()), people, arguments);
}

}  // namespace

absl::Status Play(const client::Client& client, const Arguments& arguments) {
  if (arguments.json)
    return absl::InvalidArgumentError("play has no --json; use move and watch");
  // Before a seat is taken, which may start somebody's clock.
  RETURN_IF_ERROR(CheckUnused(arguments.file));
  if (arguments.game_id.empty() && !arguments.quick)
    return PlayNewGame(client, arguments);
  ASSIGN_OR_RETURN(v1::Game game, arguments.quick
                                      ? QuickMatch(client, arguments)
                                      : TakeSeat(client, arguments));
  return PlayAt(*NewRemoteVenue(client, std::move(game)), {arguments.player_id},
                arguments);
}

}  // namespace tictactoe::cli
