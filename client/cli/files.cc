#include "client/cli/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/history.h"
#include "client/cli/json_file.h"
#include "client/cli/local_game.h"
#include "client/cli/output.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

// Room for the JSON of a game with as many events as a server allows.
constexpr size_t kMaxFileMib = 16;

absl::Status Referee(Loaded& loaded) {
  ASSIGN_OR_RETURN(const LocalGame game,
                   LocalGame::Replay(loaded.setup, loaded.file));
  loaded.state = game.State();
  return absl::OkStatus();
}

absl::StatusOr<Loaded> LoadJson(const std::vector<std::string>& lines,
                                const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto history, ReadJson(lines, arguments.game_number));
  const v1::Game& game = history.game();
  Loaded loaded = {FileOf(history)};
  ASSIGN_OR_RETURN(engine::Rules flagged, arguments.rules.Resolve());
  flagged.players = game.players_size();
  if (!arguments.rules.empty() && flagged != loaded.file.rules)
    return absl::InvalidArgumentError("its rules differ from the flags");
  v1::CreateGameRequest& setup = loaded.setup = SetupOf(loaded.file);
  *setup.mutable_metadata() = game.metadata();
  setup.set_undo_policy(game.undo_policy());
  setup.set_illegal_move_limit(game.illegal_move_limit());
  RETURN_IF_ERROR(Referee(loaded));
  const v1::Game& played = loaded.state.game();
  if (played.status() != game.status() ||
      played.winner_id() != game.winner_id())
    return absl::InvalidArgumentError(
        "its moves do not give the result that it states");
  Tell("read as ttt's export in JSON; " + RulesText(loaded.file.rules));
  return loaded;
}

absl::StatusOr<Loaded> LoadBytes(std::string_view bytes,
                                 const Arguments& arguments) {
  if (const auto lines = DecodeLines(bytes); lines.ok() && OpensJson(*lines))
    return LoadJson(*lines, arguments);
  ASSIGN_OR_RETURN(const Reading reading,
                   ReadGame(bytes, {arguments.rules, arguments.notation,
                                    arguments.game_number, arguments.row_field,
                                    arguments.col_field, arguments.assumed}));
  Loaded loaded = {reading.file, reading.notation, SetupOf(reading.file)};
  RETURN_IF_ERROR(Referee(loaded));
  Tell("read as " + reading.taken_as);
  return loaded;
}

}  // namespace

absl::StatusOr<Loaded> Load(const Arguments& arguments) {
  const bool piped = arguments.file == "-";
  ASSIGN_OR_RETURN(
      const std::string bytes,
      ReadBytes(piped ? "/dev/stdin" : arguments.file, kMaxFileMib));
  absl::StatusOr<Loaded> loaded = LoadBytes(bytes, arguments);
  if (loaded.ok()) return loaded;
  return InFile(piped ? "standard input" : arguments.file,
                absl::InvalidArgumentError(TextOf(loaded.status()).words));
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
