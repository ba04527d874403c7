// The commands that move a game between a server and a file.

#include <utility>

#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/files.h"
#include "client/cli/history.h"
#include "client/cli/output.h"
#include "client/cli/send.h"

namespace tictactoe::cli {
namespace {

// The most that BatchMove takes.
constexpr int kMovesAtOnce = 1000;
constexpr double kSecondsForRuling = 3600;

absl::Status Flush(const client::Client& client, v1::BatchMoveRequest& batch) {
  if (batch.moves().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto response,
                   client.BatchMove(std::exchange(batch, {})));
  for (const v1::BatchMoveResult& result : response.results()) {
    if (result.has_refusal()) return client::ToStatus(result.refusal());
  }
  return absl::OkStatus();
}

absl::Status PlayOut(const client::Client& client, const std::string& game_id,
                     const GameFile& file) {
  const ProgressLine progress("importing");
  v1::BatchMoveRequest batch;
  int moves = 0;
  const auto act = [&](std::string_view player_id,
                       const Action& action) -> absl::Status {
    const auto* move = std::get_if<action::Move>(&action);
    if (move == nullptr) {
      RETURN_IF_ERROR(Flush(client, batch));
      return Send(client, game_id, player_id, action).status();
    }
    SetSpot({move->row, move->col},
            *batch.add_moves() = By<v1::MoveRequest>(game_id, player_id));
    if (++moves % kMovesAtOnce != 0) return absl::OkStatus();
    progress.Show(moves, std::ssize(file.steps));
    return Flush(client, batch);
  };
  RETURN_IF_ERROR(ForEachAction(file, act));
  return Flush(client, batch);
}

}  // namespace

absl::Status Export(const client::Client& client, const Arguments& arguments) {
  if (arguments.json &&
      arguments.format.value_or(Format::kText) != Format::kText)
    return absl::InvalidArgumentError("choose either --json or --format");
  ASSIGN_OR_RETURN(const auto history, FetchHistory(client, arguments.game_id));
  if (arguments.json || !arguments.format) return PrintJson(history);
  ASSIGN_OR_RETURN(const std::string text,
                   WriteGame(FileOf(history), *arguments.format));
  return PrintAll(text);
}

absl::Status Import(const client::Client& client, const Arguments& arguments) {
  // The whole file is judged here first, so a bad one creates nothing.
  ASSIGN_OR_RETURN(Loaded loaded, Load(arguments));
  v1::CreateGameRequest& setup = loaded.setup;
  setup.set_game_id(arguments.game_id);
  if (arguments.has_label) setup.set_label(arguments.label);
  if (loaded.state.game().end_reason() != v1::END_REASON_UNSPECIFIED) {
    setup.set_imported(true);
    // A last move is final at once, unless a ruling has yet to follow it.
    SetSeconds(loaded.file.ending ? kSecondsForRuling : 0,
               *setup.mutable_undo_window());
  }
  ASSIGN_OR_RETURN(const auto created, client.CreateGame(setup));
  const std::string& game_id = created.game().game_id();
  if (const absl::Status played = PlayOut(client, game_id, loaded.file);
      !played.ok()) {
    if (!client.DeleteGame(About<v1::DeleteGameRequest>(game_id)).ok())
      Tell("the unfinished game " + game_id + " could not be deleted");
    return played;
  }
  return Print(FetchWithMoves(client, game_id), client, arguments);
}

}  // namespace tictactoe::cli
