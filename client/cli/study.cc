#include <iostream>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/history.h"
#include "client/cli/output.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

std::string Note(const v1::Evaluation& evaluation) {
  const std::string plies =
      evaluation.plies() > 0 ? absl::StrCat(evaluation.plies()) : "";
  switch (evaluation.outcome()) {
    case v1::OUTCOME_WIN:
      return "W" + plies;
    case v1::OUTCOME_LOSS:
      return "L" + plies;
    case v1::OUTCOME_DRAW:
      return "D";
    default:
      return "?";
  }
}

// What a move threw away, if that is proven. `best` is the mover's outcome
// before it, and `reply` the opponent's after it.
std::string_view Waste(v1::Outcome best, v1::Outcome reply) {
  if (best == v1::OUTCOME_WIN && reply == v1::OUTCOME_WIN)
    return "?? threw away a win, and loses";
  if (best == v1::OUTCOME_WIN && reply == v1::OUTCOME_DRAW)
    return "?  threw away a win";
  if (best == v1::OUTCOME_DRAW && reply == v1::OUTCOME_WIN)
    return "?  threw away a draw";
  return "";
}

// For each number of moves played, the analysis of that position.
absl::StatusOr<std::vector<v1::AnalyzeResponse>> AnalyzeAll(
    const client::Client& client, const v1::GetStateResponse& state,
    double seconds) {
  v1::AnalyzeRequest request;
  *request.mutable_rules() = state.game().rules();
  SetSeconds(seconds, *request.mutable_time_limit());
  for (const v1::PlayedMove& move : state.moves())
    SetCell(CellOf(move), *request.add_moves());
  std::vector<v1::AnalyzeResponse> analyses(state.moves_size() + 1);
  const ProgressLine progress("analysing");
  // From the end, so that the server's table helps with the harder positions.
  for (int moves = state.moves_size(); moves >= 0; --moves) {
    progress.Show(state.moves_size() - moves, state.moves_size());
    const absl::StatusOr<v1::AnalyzeResponse> analysis =
        client.Analyze(request);
    if (client::ReasonOf(analysis.status()) == v1::REASON_GAME_OVER) {
      analyses[moves].mutable_evaluation()->set_outcome(
          state.game().status() == v1::GAME_STATUS_WIN ? v1::OUTCOME_LOSS
                                                       : v1::OUTCOME_DRAW);
    } else {
      ASSIGN_OR_RETURN(analyses[moves], analysis);
    }
    if (moves > 0) request.mutable_moves()->RemoveLast();
  }
  return analyses;
}

}  // namespace

absl::Status Analyze(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(
      const auto state,
      client.GetState(About<v1::GetStateRequest>(arguments.game_id)));
  auto request = About<v1::AnalyzeRequest>(arguments.game_id);
  request.set_each_move(true);
  SetSeconds(arguments.time_limit, *request.mutable_time_limit());
  v1::AnalyzeResponse analysis;
  {
    const ProgressLine progress("analysing");
    progress.Show();
    ASSIGN_OR_RETURN(analysis, client.Analyze(request));
  }
  if (arguments.json) return PrintJson(analysis);
  std::map<engine::Cell, std::string> notes;
  for (const v1::Evaluation& move : analysis.move_evaluations())
    notes[CellOf(move.cell())] = Note(move);
  std::cout << TitleText(state.game()) << "\n\n"
            << BoardText(state.game(), notes) << StatusText(state.game()) << ' '
            << EvaluationText(analysis.evaluation())
            << ".\nW wins and L loses, in so many moves of both sides; D "
               "draws; ? is not proven.\n";
  return absl::OkStatus();
}

absl::Status Review(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto state, FetchWithMoves(client, arguments.game_id));
  if (state.game().players_size() != 2) {
    return absl::InvalidArgumentError(
        "only a game of two players can be reviewed");
  }
  ASSIGN_OR_RETURN(const auto analyses,
                   AnalyzeAll(client, state, arguments.time_limit));
  if (arguments.json) {
    for (int move = 0; move < state.moves_size(); ++move)
      RETURN_IF_ERROR(PrintJson(analyses[move]));
    return absl::OkStatus();
  }
  std::cout << TitleText(state.game()) << "\n\n";
  for (int move = 0; move < state.moves_size(); ++move) {
    const v1::Evaluation& best = analyses[move].evaluation();
    const v1::Outcome reply = analyses[move + 1].evaluation().outcome();
    std::string remark(Waste(best.outcome(), reply));
    if (!remark.empty()) {
      absl::StrAppend(&remark, ": ", EvaluationText(best));
    } else if (best.outcome() == v1::OUTCOME_UNKNOWN ||
               reply == v1::OUTCOME_UNKNOWN) {
      remark = "   not proven";
    }
    std::cout << absl::StripTrailingAsciiWhitespace(absl::StrFormat(
                     "%3d. %s %-4s %s", move + 1, move % 2 == 0 ? "X" : "O",
                     CellName(CellOf(state.moves(move))), remark))
              << '\n';
  }
  std::cout << StatusText(state.game()) << '\n';
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
