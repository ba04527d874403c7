#include "client/cli/commands.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "client/cli/history.h"
#include "client/cli/output.h"
#include "client/cli/table.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

// The name of an enum's value, from its prefix and a word such as "last-mover".
std::string EnumName(std::string_view prefix, std::string_view word) {
  return absl::StrCat(
      prefix, absl::StrReplaceAll(absl::AsciiStrToUpper(word), {{"-", "_"}}));
}

// `seat` is a name, "open" or "bot:LEVEL".
absl::Status AddPlayer(std::string_view seat, const Arguments& arguments,
                       v1::CreateGameRequest& setup) {
  v1::Player& player = *setup.add_players();
  if (seat == "open") {
    player.set_open(true);
  } else if (absl::ConsumePrefix(&seat, "bot:")) {
    v1::BotLevel level = v1::BOT_LEVEL_UNSPECIFIED;
    if (!v1::BotLevel_Parse(EnumName("BOT_LEVEL_", seat), &level)) {
      return absl::InvalidArgumentError(
          "a bot's level is random, easy, medium or best");
    }
    player.set_player_id(absl::StrCat("bot", setup.players_size()));
    player.mutable_bot()->set_level(level);
    if (arguments.seed) player.mutable_bot()->set_seed(*arguments.seed);
  } else {
    player.set_player_id(seat);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CreateGameRequest> Setup(
    const Arguments& arguments, const std::vector<std::string>& seats) {
  ASSIGN_OR_RETURN(const engine::Rules rules, arguments.rules.Resolve());
  auto setup = About<v1::CreateGameRequest>(arguments.game_id);
  *setup.mutable_rules() = ToProto(rules);
  for (const std::string& seat : seats)
    RETURN_IF_ERROR(AddPlayer(seat, arguments, setup));
  return setup;
}

// The player that --as names, or else the `obvious` one.
std::string Actor(const Arguments& arguments, const v1::Game& game,
                  const std::string& obvious) {
  if (!arguments.player_id.empty()) return arguments.player_id;
  if (!obvious.empty()) return obvious;
  // Nobody is to act, and the server will say why.
  const auto person =
      std::ranges::find_if(game.players(), [](const v1::Player& player) {
        return !player.open() && !player.has_bot();
      });
  return person == game.players().end() ? game.players(0).mark()
                                        : person->player_id();
}

void PrintUpdate(const v1::WatchGameResponse& update, bool json) {
  if (json) return PrintJson(update).IgnoreError();
  const v1::Event& event = update.event();
  if (!update.has_event() || event.has_created())
    return PrintGame(update.game());
  std::cout << '\n' << event.version() << ". " << EventText(event) << '\n';
  if (event.has_moved() || event.has_undone())
    std::cout << BoardText(update.game());
  std::cout << StatusText(update.game()) << '\n' << std::flush;
}

absl::Status TakeSeat(const client::Client& client,
                      const Arguments& arguments) {
  ASSIGN_OR_RETURN(
      const auto state,
      client.GetState(About<v1::GetStateRequest>(arguments.game_id)));
  v1::Game game = state.game();
  if (std::ranges::count(game.players(), arguments.player_id,
                         &v1::Player::player_id) == 0) {
    ASSIGN_OR_RETURN(const auto joined,
                     client.JoinGame(By<v1::JoinGameRequest>(
                         arguments.game_id, arguments.player_id)));
    game = joined.game();
  }
  return PlayAt(*NewRemoteTable(client, game), {arguments.player_id});
}

}  // namespace

absl::Status Play(const client::Client& client, const Arguments& arguments) {
  if (arguments.json)
    return absl::InvalidArgumentError("play has no --json; use move and watch");
  if (!arguments.game_id.empty() && !arguments.rules.empty()) {
    return absl::InvalidArgumentError(
        "a game on the server has its rules already");
  }
  if (!arguments.game_id.empty()) return TakeSeat(client, arguments);
  std::vector<std::string> people;
  people.reserve(arguments.people);
  for (int seat = 0; seat < arguments.people; ++seat) {
    people.emplace_back(1, engine::Symbol(engine::MarkOfSeat(seat)));
  }
  std::vector<std::string> seats = people;
  if (people.size() == 1) {
    people[0] = arguments.player_id.empty() ? "human" : arguments.player_id;
    seats = {people[0], "bot:" + arguments.bot};
    if (arguments.second) std::swap(seats[0], seats[1]);
  }
  ASSIGN_OR_RETURN(const v1::CreateGameRequest setup, Setup(arguments, seats));
  if (!arguments.has_server) {
    ASSIGN_OR_RETURN(const auto table, NewLocalTable(setup));
    return PlayAt(*table, people);
  }
  ASSIGN_OR_RETURN(const auto created, client.CreateGame(setup));
  return PlayAt(*NewRemoteTable(client, created.game()), people);
}

absl::Status New(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(v1::CreateGameRequest request,
                   Setup(arguments, arguments.players));
  request.set_request_id(arguments.request_id);
  request.set_label(arguments.label);
  if (v1::UndoPolicy policy;
      v1::UndoPolicy_Parse(EnumName("UNDO_POLICY_", arguments.undo), &policy)) {
    request.set_undo_policy(policy);
  }
  SetSeconds(arguments.per_move, *request.mutable_clock()->mutable_per_move());
  SetSeconds(arguments.total, *request.mutable_clock()->mutable_total());
  SetSeconds(arguments.increment,
             *request.mutable_clock()->mutable_increment());
  return Print(client.CreateGame(request), arguments.json);
}

absl::Status Move(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(
      const auto state,
      client.GetState(About<v1::GetStateRequest>(arguments.game_id)));
  ASSIGN_OR_RETURN(
      const Spot spot,
      Notation().Parse(arguments.cell, FromProto(state.game().rules(), 2)));
  auto request = By<v1::MoveRequest>(
      arguments.game_id,
      Actor(arguments, state.game(), state.game().next_player_id()));
  SetSpot(spot, request);
  request.set_request_id(arguments.request_id);
  request.set_wait_for_bots(true);
  return Print(client.Move(request), arguments.json);
}

absl::Status Undo(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto state, FetchWithMoves(client, arguments.game_id));
  std::string last_person;
  for (const v1::PlayedMove& move : state.moves()) {
    const auto mover = std::ranges::find(
        state.game().players(), move.player_id(), &v1::Player::player_id);
    if (mover != state.game().players().end() && !mover->has_bot())
      last_person = move.player_id();
  }
  auto request = By<v1::UndoRequest>(
      arguments.game_id, Actor(arguments, state.game(), last_person));
  if (arguments.to_move_count)
    request.set_to_move_count(*arguments.to_move_count);
  request.set_request_id(arguments.request_id);
  return Print(client.Undo(request), arguments.json);
}

absl::Status Show(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::GetStateRequest>(arguments.game_id);
  request.set_at_version(arguments.version.value_or(0));
  request.set_include_moves(true);
  return Print(client.GetState(request), arguments.json);
}

absl::Status List(const client::Client& client, const Arguments& arguments) {
  v1::ListGamesRequest request;
  request.set_player_id(arguments.player_id);
  request.set_label(arguments.label);
  if (v1::GameStatus status; v1::GameStatus_Parse(
          EnumName("GAME_STATUS_", arguments.status), &status)) {
    request.set_status(status);
  }
  if (arguments.final) request.set_result_is_final(*arguments.final);
  request.set_page_size(200);
  do {
    ASSIGN_OR_RETURN(const v1::ListGamesResponse page,
                     client.ListGames(request));
    request.set_page_token(page.next_page_token());
    if (arguments.json) {
      RETURN_IF_ERROR(PrintJson(page));
      continue;
    }
    for (const v1::Game& game : page.games()) {
      std::cout << TitleText(game) << ". " << StatusText(game) << '\n';
    }
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

absl::Status Watch(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::WatchGameRequest>(arguments.game_id);
  if (arguments.version) request.set_after_version(*arguments.version);
  return client.WatchGame(request, [&](const v1::WatchGameResponse& update) {
    PrintUpdate(update, arguments.json);
    return true;
  });
}

absl::Status Replay(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(
      const auto state,
      client.GetState(About<v1::GetStateRequest>(arguments.game_id)));
  return ForEachEvent(client, state.game(),
                      [&](const v1::WatchGameResponse& update) {
                        PrintUpdate(update, arguments.json);
                      });
}

}  // namespace tictactoe::cli
