#include <algorithm>
#include <iostream>

#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/commands.h"
#include "client/cli/history.h"
#include "client/cli/output.h"
#include "client/records/game_file.h"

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
  ASSIGN_OR_RETURN(const auto state,
                   client.GetState(About<v1::GetStateRequest>(game_id)));
  ASSIGN_OR_RETURN(const auto offered,
                   client.OfferDraw(By<v1::OfferDrawRequest>(
                       game_id, state.game().next_player_id())));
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

}  // namespace

absl::Status Export(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto state, FetchWithMoves(client, arguments.game_id));
  if (arguments.json) return PrintJson(state);
  const v1::Game& game = state.game();
  GameFile file = {
      .rules = FromProto(game.rules(), game.players_size()),
      .label = game.label(),
      .draw_agreed = game.end_reason() == v1::END_REASON_AGREEMENT};
  for (const v1::Player& player : game.players())
    file.player_ids.push_back(player.player_id());
  const auto seat_of = [&](const std::string& id) {
    return static_cast<int>(std::ranges::find(file.player_ids, id) -
                            file.player_ids.begin());
  };
  for (const v1::PlayedMove& move : state.moves()) {
    file.steps.push_back({seat_of(move.player_id()), CellOf(move)});
  }
  // Only the events tell when a player went out.
  if (std::ranges::any_of(game.players(), &v1::Player::out)) {
    int outs = 0;
    RETURN_IF_ERROR(
        ForEachEvent(client, game, [&](const v1::WatchGameResponse& update) {
          if (!update.event().has_resigned() && !update.event().has_timed_out())
            return;
          const int at =
              std::min(update.game().move_count(), state.moves_size()) + outs++;
          file.steps.insert(file.steps.begin() + at,
                            {seat_of(update.event().player_id())});
        }));
  }
  if (game.end_reason() == v1::END_REASON_RULING ||
      game.status() == v1::GAME_STATUS_ABORTED) {
    std::cerr << "ttt: the file holds the moves, but not how the game ended; "
                 "--json has both\n";
  }
  ASSIGN_OR_RETURN(const std::string text, WriteGame(file, Format::kText));
  std::cout << text;
  return absl::OkStatus();
}

absl::Status Import(const client::Client& client, const Arguments& arguments) {
  // The whole file is judged here first, so a bad one creates nothing.
  const std::string path =
      arguments.file == "-" ? "/dev/stdin" : arguments.file;
  ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path));
  const absl::StatusOr<Reading> reading = ReadGame(bytes, {arguments.rules});
  if (!reading.ok()) return InFile(path, reading.status());
  std::cerr << "ttt: read as " << Printable(reading->taken_as) << '\n';
  const GameFile* file = &reading->file;
  auto request = About<v1::CreateGameRequest>(arguments.game_id);
  *request.mutable_rules() = ToProto(file->rules);
  request.set_label(arguments.label.empty() ? file->label : arguments.label);
  for (const std::string& player_id : file->player_ids) {
    v1::Player& player = *request.add_players();
    player.set_player_id(player_id);
    player.set_open(player_id.empty());
  }
  ASSIGN_OR_RETURN(const auto created, client.CreateGame(request));
  const std::string& game_id = created.game().game_id();
  if (const absl::Status played = PlaySteps(client, game_id, *file);
      !played.ok()) {
    if (!client.DeleteGame(About<v1::DeleteGameRequest>(game_id)).ok()) {
      std::cerr << "ttt: the unfinished game " << game_id
                << " could not be deleted\n";
    }
    return played;
  }
  return Print(FetchWithMoves(client, game_id), arguments.json);
}

}  // namespace tictactoe::cli
