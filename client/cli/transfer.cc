// The commands that move a game between a server and a file.

#include <iostream>
#include <utility>

#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/files.h"
#include "client/cli/output.h"

namespace tictactoe::cli {
namespace {

constexpr int kMovesAtOnce = 200;

absl::Status Send(const client::Client& client, v1::BatchMoveRequest& batch) {
  if (batch.moves().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto response,
                   client.BatchMove(std::exchange(batch, {})));
  for (const v1::BatchMoveResult& result : response.results()) {
    if (result.has_refusal()) return client::ToStatus(result.refusal());
  }
  return absl::OkStatus();
}

absl::Status AgreeDraw(const client::Client& client,
                       const std::string& game_id) {
  ASSIGN_OR_RETURN(const v1::Game game, FetchGame(client, game_id));
  ASSIGN_OR_RETURN(const auto offered,
                   client.OfferDraw(By<v1::OfferDrawRequest>(
                       game_id, game.next_player_id())));
  for (const std::string& player_id :
       offered.game().offer().awaited_player_ids()) {
    auto answer = By<v1::AnswerOfferRequest>(game_id, player_id);
    answer.set_offer_version(offered.game().offer().version());
    answer.set_accept(true);
    RETURN_IF_ERROR(client.AnswerOffer(answer).status());
  }
  return absl::OkStatus();
}

absl::Status PlaySteps(const client::Client& client, const std::string& game_id,
                       const GameFile& file) {
  const ProgressLine progress("importing");
  v1::BatchMoveRequest batch;
  for (int done = 0; const GameFile::Step& step : file.steps) {
    const std::string& player_id = file.player_ids[step.seat];
    if (step.cell)
      SetCell(*step.cell,
              *batch.add_moves() = By<v1::MoveRequest>(game_id, player_id));
    ++done;
    if (step.cell && batch.moves_size() < kMovesAtOnce) continue;
    RETURN_IF_ERROR(Send(client, batch));
    if (!step.cell)
      RETURN_IF_ERROR(
          client.Resign(By<v1::ResignRequest>(game_id, player_id)).status());
    progress.Show(done, std::ssize(file.steps));
  }
  RETURN_IF_ERROR(Send(client, batch));
  return file.draw_agreed ? AgreeDraw(client, game_id) : absl::OkStatus();
}

bool HoldsEnding(Format format, v1::EndReason reason) {
  switch (reason) {
    case v1::END_REASON_UNSPECIFIED:
    case v1::END_REASON_LINE:
    case v1::END_REASON_BOARD_FULL:
      return true;
    case v1::END_REASON_RESIGNATION:
    case v1::END_REASON_TIMEOUT:
    case v1::END_REASON_AGREEMENT:
      return format != Format::kPsq;
    default:
      return false;
  }
}

}  // namespace

absl::Status Export(const client::Client& client, const Arguments& arguments) {
  if (arguments.json && arguments.format != Format::kText)
    return absl::InvalidArgumentError("choose either --json or --format");
  ASSIGN_OR_RETURN(const auto state, FetchWithMoves(client, arguments.game_id));
  if (arguments.json) return PrintJson(state);
  ASSIGN_OR_RETURN(const GameFile file, FetchFile(client, state));
  ASSIGN_OR_RETURN(const std::string text, WriteGame(file, arguments.format));
  if (!HoldsEnding(arguments.format, state.game().end_reason()))
    Tell(
        "the file holds the moves, but not how the game ended; --json has "
        "both");
  if (std::cout << text << std::flush) return absl::OkStatus();
  return absl::DataLossError("cannot write to standard output");
}

absl::Status Import(const client::Client& client, const Arguments& arguments) {
  // The whole file is judged here first, so a bad one creates nothing.
  ASSIGN_OR_RETURN(const Reading reading, Load(arguments));
  v1::CreateGameRequest setup = SetupOf(reading.file);
  setup.set_game_id(arguments.game_id);
  if (!arguments.label.empty()) setup.set_label(arguments.label);
  ASSIGN_OR_RETURN(const auto created, client.CreateGame(setup));
  const std::string& game_id = created.game().game_id();
  if (const absl::Status played = PlaySteps(client, game_id, reading.file);
      !played.ok()) {
    if (!client.DeleteGame(About<v1::DeleteGameRequest>(game_id)).ok())
      Tell("the unfinished game " + game_id + " could not be deleted");
    return played;
  }
  return Print(FetchWithMoves(client, game_id), client, arguments);
}

}  // namespace tictactoe::cli
