#include "client/cli/setup.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/utf8.h"
#include "client/cli/convert.h"

namespace tictactoe::cli {
namespace {

constexpr std::string_view kQuickMatchLabel = "ttt";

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

absl::Status AddInitialMoves(const Arguments& arguments,
                             v1::CreateGameRequest& setup) {
  ASSIGN_OR_RETURN(const engine::Rules rules, arguments.rules.Resolve());
  for (const std::string_view word : absl::StrSplit(
           arguments.initial_moves, absl::ByAnyChar(" ;"), absl::SkipEmpty())) {
    const std::vector<Written> joined = ParseJoined(word);
    for (const Written cell : joined)
      SetSpot(arguments.notation.Place(cell, rules.rows),
              *setup.add_initial_moves());
    if (!joined.empty()) continue;
    ASSIGN_OR_RETURN(const Spot spot, arguments.notation.Parse(word, rules));
    SetSpot(spot, *setup.add_initial_moves());
  }
  return absl::OkStatus();
}

absl::Status AddMetadata(std::string_view entry, v1::CreateGameRequest& setup) {
  const size_t sign = entry.find('=');
  if (sign == std::string_view::npos || !IsUtf8(entry) ||
      !setup.mutable_metadata()
           ->try_emplace(std::string(entry.substr(0, sign)),
                         entry.substr(sign + 1))
           .second) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--metadata ", entry, ": write KEY=VALUE in UTF-8, each key once"));
  }
  return absl::OkStatus();
}

// What creating a game and quick match have in common.
template <typename Request>
absl::StatusOr<Request> WithSettings(const Arguments& arguments) {
  Request request;
  ASSIGN_OR_RETURN(const engine::Rules rules, arguments.rules.Resolve());
  *request.mutable_rules() = ToProto(rules);
  request.set_request_id(arguments.request_id);
  request.set_label(arguments.label);
  if (v1::UndoPolicy policy;
      v1::UndoPolicy_Parse(EnumName("UNDO_POLICY_", arguments.undo), &policy)) {
    request.set_undo_policy(policy);
  }
  if (arguments.undo_window)
    SetSeconds(*arguments.undo_window, *request.mutable_undo_window());
  if (arguments.join_timeout > 0)
    SetSeconds(arguments.join_timeout, *request.mutable_join_timeout());
  request.set_illegal_move_limit(arguments.illegal_move_limit);
  v1::Clock& clock = *request.mutable_clock();
  SetSeconds(arguments.per_move, *clock.mutable_per_move());
  SetSeconds(arguments.total, *clock.mutable_total());
  SetSeconds(arguments.increment, *clock.mutable_increment());
  if (arguments.first_move > 0)
    SetSeconds(arguments.first_move, *clock.mutable_first_move());
  return request;
}

}  // namespace

absl::StatusOr<v1::CreateGameRequest> SetupOf(
    const Arguments& arguments, const std::vector<std::string>& seats) {
  ASSIGN_OR_RETURN(auto setup, WithSettings<v1::CreateGameRequest>(arguments));
  setup.set_game_id(arguments.game_id);
  for (const std::string& seat : seats)
    RETURN_IF_ERROR(AddPlayer(seat, arguments, setup));
  RETURN_IF_ERROR(AddInitialMoves(arguments, setup));
  for (const std::string& entry : arguments.metadata)
    RETURN_IF_ERROR(AddMetadata(entry, setup));
  return setup;
}

absl::StatusOr<v1::JoinOrCreateGameRequest> QuickMatchOf(
    const Arguments& arguments) {
  ASSIGN_OR_RETURN(auto request,
                   WithSettings<v1::JoinOrCreateGameRequest>(arguments));
  request.set_player_id(arguments.player_id);
  request.set_seats(arguments.seats);
  request.set_random_seats(arguments.random_seats);
  if (arguments.label.empty()) request.set_label(kQuickMatchLabel);
  return request;
}

}  // namespace tictactoe::cli
