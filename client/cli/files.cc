#include "client/cli/files.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/convert.h"
#include "client/cli/output.h"

namespace tictactoe::cli {

GameFile FileOf(const v1::GetStateResponse& state,
                std::span<const Exit> exits) {
  const v1::Game& game = state.game();
  GameFile file = {
      .rules = RulesOf(game),
      .label = game.label(),
      .draw_agreed = game.end_reason() == v1::END_REASON_AGREEMENT};
  for (const v1::Player& player : game.players())
    file.player_ids.push_back(player.player_id());
  const auto seat_of = [&](const std::string& id) {
    return static_cast<int>(std::ranges::find(file.player_ids, id) -
                            file.player_ids.begin());
  };
  for (const v1::PlayedMove& move : state.moves())
    file.steps.push_back({seat_of(move.player_id()), CellOf(move)});
  for (int earlier = 0; const Exit& exit : exits) {
    const int at = std::min(exit.move_count, state.moves_size()) + earlier++;
    file.steps.insert(file.steps.begin() + at, {seat_of(exit.player_id)});
  }
  return file;
}

v1::CreateGameRequest SetupOf(const GameFile& file) {
  v1::CreateGameRequest setup;
  *setup.mutable_rules() = ToProto(file.rules);
  setup.set_label(file.label);
  for (const std::string& player_id : file.player_ids) {
    v1::Player& player = *setup.add_players();
    player.set_player_id(player_id);
    player.set_open(player_id.empty());
  }
  return setup;
}

absl::StatusOr<Reading> Load(const Arguments& arguments) {
  const bool piped = arguments.file == "-";
  ASSIGN_OR_RETURN(const std::string bytes,
                   ReadBytes(piped ? "/dev/stdin" : arguments.file));
  absl::StatusOr<Reading> reading = ReadGame(
      bytes, {arguments.rules, arguments.notation, arguments.game_number,
              arguments.row_field, arguments.col_field});
  if (!reading.ok())
    return InFile(piped ? "standard input" : arguments.file, reading.status());
  Tell("read as " + reading->taken_as);
  return reading;
}

absl::Status CheckUnused(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0) return absl::OkStatus();
  return absl::AlreadyExistsError(path +
                                  " exists already; choose another name");
}

absl::Status Saver::Save(const GameFile& file, const std::string& path) {
  Format format = Format::kText;
  if (absl::EndsWithIgnoreCase(path, ".sgf")) format = Format::kSgf;
  if (absl::EndsWithIgnoreCase(path, ".psq")) format = Format::kPsq;
  ASSIGN_OR_RETURN(const std::string text, WriteGame(file, format));
  const bool own = own_paths_.contains(path);
  if (!own) RETURN_IF_ERROR(CheckUnused(path));
  FILE* out = std::fopen(path.c_str(), own ? "w" : "wx");
  if (out != nullptr) {
    own_paths_.insert(path);
    const bool written = std::fputs(text.c_str(), out) >= 0;
    if (std::fclose(out) == 0 && written) return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, "cannot write " + path);
}

}  // namespace tictactoe::cli
