#include "client/cli/json_file.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "client/cli/records/record.h"
#include "google/protobuf/json/json.h"

namespace tictactoe::cli {
namespace {

// What keeps the message from being a whole game. Empty if nothing does.
std::string_view FlawOf(const v1::GetStateResponse& history) {
  const v1::Game& game = history.game();
  const auto is_player = [&](const std::string& id) {
    return std::ranges::count(game.players(), id, &v1::Player::player_id) > 0;
  };
  if (game.players_size() < 2 || game.players_size() > engine::kMaxPlayers ||
      !v1::Variant_IsValid(game.rules().variant()))
    return "it lacks a game's players or rules";
  if (history.moves_size() != game.move_count() ||
      game.initial_move_count() < 0 ||
      game.initial_move_count() > game.move_count())
    return "it lacks some of the game's moves";
  if (!std::ranges::all_of(history.moves(), is_player,
                           &v1::PlayedMove::player_id) ||
      (game.status() == v1::GAME_STATUS_WIN && !is_player(game.winner_id())))
    return "it names a player who has no seat";
  return "";
}

}  // namespace

bool OpensJson(const std::vector<std::string>& lines) {
  return RE2::PartialMatch(absl::StrJoin(lines, ""), Pattern(R"(^\s*\{\s*")"));
}

absl::StatusOr<v1::GetStateResponse> ReadJson(
    const std::vector<std::string>& lines, std::optional<int> wanted) {
  // An export is one line, but a formatter may have indented it.
  std::vector<std::string> games(1);
  for (const std::string& line : lines) {
    if (line.starts_with('{') && games.back().ends_with('}'))
      games.emplace_back();
    games.back() += line;
  }
  v1::GetStateResponse history;
  const absl::StatusOr<int> chosen = Record().Choose(games.size(), wanted);
  const absl::Status parsed = google::protobuf::json::JsonStringToMessage(
      games[chosen.value_or(0)], &history);
  const std::string_view flaw =
      parsed.ok() ? FlawOf(history) : parsed.message();
  if (!flaw.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it seems to be JSON, but not from ttt export (", flaw.substr(0, 200),
        "); save the moves as CSV, SGF or a list"));
  }
  RETURN_IF_ERROR(chosen.status());
  return history;
}

}  // namespace tictactoe::cli
