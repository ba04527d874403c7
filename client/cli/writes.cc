// The commands that change a game with one call.

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/output.h"
#include "client/cli/setup.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

bool IsPerson(const v1::Player& player) {
  return !player.open() && !player.has_bot();
}

// A write by the player that --as names, or else by the `obvious` one.
template <typename Request>
Request Write(const Arguments& arguments, const v1::Game& game,
              const std::string& obvious) {
  std::string actor =
      arguments.player_id.empty() ? obvious : arguments.player_id;
  if (actor.empty()) {
    // If nobody is to act, the server will say why.
    const auto person = std::ranges::find_if(game.players(), IsPerson);
    actor = person == game.players().end() ? "X" : person->player_id();
  }
  auto request = By<Request>(arguments.game_id, actor);
  request.set_request_id(arguments.request_id);
  return request;
}

}  // namespace

absl::Status New(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const v1::CreateGameRequest setup,
                   SetupOf(arguments, arguments.players));
  return Print(client.CreateGame(setup), client, arguments);
}

absl::Status Move(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const v1::Game game, FetchGame(client, arguments.game_id));
  ASSIGN_OR_RETURN(const Spot spot,
                   arguments.notation.Parse(arguments.cell, RulesOf(game)));
  const std::string remark =
      NumberedColumnText(arguments.cell, game, arguments.notation);
  if (!remark.empty() && isatty(STDERR_FILENO) == 1) Tell(remark);
  auto request = Write<v1::MoveRequest>(arguments, game, game.next_player_id());
  SetSpot(spot, request);
  request.set_wait_for_bots(true);
  return Print(client.Move(request), client, arguments);
}

absl::Status Undo(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto state, FetchWithMoves(client, arguments.game_id));
  std::string last_person;
  for (const v1::PlayedMove& move : state.moves()) {
    const auto mover = std::ranges::find(
        state.game().players(), move.player_id(), &v1::Player::player_id);
    if (mover != state.game().players().end() && IsPerson(*mover))
      last_person = move.player_id();
  }
  auto request = Write<v1::UndoRequest>(arguments, state.game(), last_person);
  if (arguments.to_move_count)
    request.set_to_move_count(*arguments.to_move_count);
  return Print(client.Undo(request), client, arguments);
}

absl::Status Resign(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const v1::Game game, FetchGame(client, arguments.game_id));
  // One may resign on anyone's turn, and for good, so the turn is no clue.
  if (arguments.player_id.empty() &&
      game.status() == v1::GAME_STATUS_IN_PROGRESS &&
      std::ranges::count_if(game.players(), IsPerson) > 1) {
    return absl::InvalidArgumentError("say who resigns with --as NAME");
  }
  return Print(client.Resign(Write<v1::ResignRequest>(arguments, game, "")),
               client, arguments);
}

absl::Status Clock(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::AdjustClockRequest>(arguments.game_id);
  request.set_request_id(arguments.request_id);
  request.set_note(arguments.note);
  if (arguments.pause) {
    request.set_pause(true);
  } else if (arguments.resume) {
    request.set_resume(true);
  } else {
    request.mutable_add_time()->set_player_id(arguments.player_id);
    SetSeconds(arguments.added_time,
               *request.mutable_add_time()->mutable_time());
  }
  return Print(client.AdjustClock(request), client, arguments);
}

absl::Status End(const client::Client& client, const Arguments& arguments) {
  auto request = About<v1::EndGameRequest>(arguments.game_id);
  request.set_request_id(arguments.request_id);
  request.set_note(arguments.note);
  if (arguments.draw) {
    request.set_draw(true);
  } else if (arguments.abort) {
    request.set_abort(true);
  } else {
    request.set_winner_id(arguments.player_id);
  }
  return Print(client.EndGame(request), client, arguments);
}

absl::Status Delete(const client::Client& client, const Arguments& arguments) {
  if (arguments.match) {
    v1::DeleteMatchRequest request;
    request.set_match_id(arguments.game_id);
    request.set_uid(arguments.uid);
    RETURN_IF_ERROR(client.DeleteMatch(request));
  } else {
    auto request = About<v1::DeleteGameRequest>(arguments.game_id);
    request.set_uid(arguments.uid);
    request.set_expected_version(arguments.version.value_or(0));
    RETURN_IF_ERROR(client.DeleteGame(request));
  }
  if (arguments.json) return PrintJson(v1::DeleteGameResponse());
  std::cout << arguments.game_id << " is deleted.\n";
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
