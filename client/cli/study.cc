// The commands that judge moves, of a game on a server or in a file.

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/files.h"
#include "client/cli/local_game.h"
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
      return evaluation.has_estimate()
                 ? absl::StrCat("~", Percent(evaluation.estimate()))
                 : "?";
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

// For a move that cannot be judged by proofs: how the mover's prospects
// changed.
std::string Opinion(const v1::Evaluation& before, const v1::Evaluation& reply) {
  if (!before.has_estimate() || !reply.has_estimate()) return "";
  return absl::StrFormat("; estimated %d%% before it and %d%% after",
                         Percent(before.estimate()),
                         100 - Percent(reply.estimate()));
}

// A name can be both a game's id and a file's. The server has the first say,
// but is asked only once.
bool NamesFile(const Arguments& arguments) {
  const std::string& name = arguments.file;
  if (name == "-" || absl::StrContains(name, '/')) return true;
  if (std::error_code error; !std::filesystem::is_regular_file(name, error))
    return false;
  client::Options once = arguments.connection;
  once.retry = false;
  const absl::StatusOr<client::Client> client = client::Client::Create(once);
  return !client.ok() || !FetchGame(*client, name).ok();
}

struct Subject {
  v1::GetStateResponse state;  // With its moves.
  Notation notation;
  bool from_file = false;
};

absl::StatusOr<Subject> SubjectOf(const client::Client& client,
                                  const Arguments& arguments) {
  Subject subject = {.notation = arguments.notation};
  if (!NamesFile(arguments)) {
    if (!arguments.rules.empty() || arguments.game_number)
      return absl::NotFoundError("there is no file " + arguments.file);
    const auto state = FetchWithMoves(client, arguments.file);
    if (!state.ok() && absl::StrContains(arguments.file, '.'))
      Tell("there is no file " + arguments.file +
           ", so it is taken as a game's id");
    ASSIGN_OR_RETURN(subject.state, state);
    return subject;
  }
  ASSIGN_OR_RETURN(const Loaded loaded, Load(arguments));
  subject.state = loaded.state;
  // So that moves are called what the file calls them.
  if (!subject.notation.row_one)
    subject.notation.row_one = loaded.notation.row_one;
  subject.from_file = true;
  return subject;
}

// What the moves alone lead to, whoever resigned afterwards.
absl::StatusOr<engine::Game> PositionOf(const v1::GetStateResponse& state) {
  if (state.game().players_size() != 2)
    return absl::InvalidArgumentError(
        "only a game of two players can be judged");
  std::vector<engine::Cell> cells;
  for (const v1::PlayedMove& move : state.moves())
    cells.push_back(CellOf(move));
  return engine::Game::Replay(RulesOf(state.game()), cells);
}

absl::StatusOr<v1::AnalyzeResponse> AnalyzePosition(
    bot::Bot& bot, const engine::Game& position, double seconds) {
  if (position.over()) {
    // For the player who did not make the last move.
    v1::AnalyzeResponse end;
    const engine::Mark winner = position.winner();
    const v1::Outcome decided = winner == position.moves().back().mark()
                                    ? v1::OUTCOME_LOSS
                                    : v1::OUTCOME_WIN;
    end.mutable_evaluation()->set_outcome(
        winner == engine::Mark::kNone ? v1::OUTCOME_DRAW : decided);
    return end;
  }
  return AnalyzeLocally(bot, position, /*each_move=*/false, seconds);
}

// For each number of moves played, the analysis of that position. They run on
// all of this machine's cores, as a server lends only a few to each caller.
absl::StatusOr<std::vector<v1::AnalyzeResponse>> AnalyzeAll(
    const v1::GetStateResponse& state, double seconds) {
  ASSIGN_OR_RETURN(const engine::Game end, PositionOf(state));
  const int positions = end.move_count() + 1;
  std::vector<v1::AnalyzeResponse> analyses(positions);
  const ProgressLine progress("analysing");
  progress.Show(0, positions);
  // From the end, so that each bot's table helps with the harder positions.
  std::atomic<int> next = positions;
  std::mutex mu;
  int done = 0;
  absl::Status status;
  const auto work = [&] {
    bot::Bot bot;
    engine::Game position = end;
    for (int moves = --next; moves >= 0; moves = --next) {
      while (position.move_count() > moves) position.Undo();
      const auto analysis = AnalyzePosition(bot, position, seconds);
      const std::scoped_lock lock(mu);
      status.Update(analysis.status());
      if (analysis.ok()) analyses[moves] = *analysis;
      progress.Show(++done, positions);
    }
  };
  std::vector<std::jthread> workers(
      std::clamp<size_t>(std::thread::hardware_concurrency(), 1, positions));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  RETURN_IF_ERROR(status);
  return analyses;
}

absl::StatusOr<v1::AnalyzeResponse> AnalyzeEachMove(
    const client::Client& client, const Subject& subject, double seconds) {
  const ProgressLine progress("analysing");
  progress.Show();
  if (subject.from_file) {
    bot::Bot bot;
    ASSIGN_OR_RETURN(const engine::Game position, PositionOf(subject.state));
    return AnalyzeLocally(bot, position, /*each_move=*/true, seconds);
  }
  auto request = About<v1::AnalyzeRequest>(subject.state.game().game_id());
  request.set_each_move(true);
  SetSeconds(seconds, *request.mutable_time_limit());
  return client.Analyze(request);
}

}  // namespace

absl::Status Analyze(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Subject subject, SubjectOf(client, arguments));
  ASSIGN_OR_RETURN(const v1::AnalyzeResponse analysis,
                   AnalyzeEachMove(client, subject, arguments.time_limit));
  if (arguments.json) return PrintJson(analysis);
  Notes notes;
  for (const v1::Evaluation& move : analysis.move_evaluations())
    notes.cells[CellOf(move.cell())] = Note(move);
  const v1::Game& game = subject.state.game();
  std::cout << TitleText(game) << "\n\n"
            << BoardText(game, subject.notation, notes) << StatusText(game)
            << ' '
            << EvaluationText(analysis.evaluation(), game, subject.notation)
            << ".\nProven: W wins and L loses, in so many moves of both sides, "
               "and D draws.\nNot proven: ~62 is an estimate of 62% of the "
               "points, and ? has no estimate.\n";
  return absl::OkStatus();
}

absl::Status Review(const client::Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Subject subject, SubjectOf(client, arguments));
  ASSIGN_OR_RETURN(const auto analyses,
                   AnalyzeAll(subject.state, arguments.time_limit));
  const v1::GetStateResponse& state = subject.state;
  if (arguments.json) {
    for (int move = 0; move < state.moves_size(); ++move)
      RETURN_IF_ERROR(PrintJson(analyses[move]));
    return absl::OkStatus();
  }
  const v1::Game& game = state.game();
  std::cout << TitleText(game) << "\n\n";
  for (int move = 0; move < state.moves_size(); ++move) {
    const v1::Evaluation& best = analyses[move].evaluation();
    const v1::Outcome reply = analyses[move + 1].evaluation().outcome();
    std::string remark(Waste(best.outcome(), reply));
    if (!remark.empty()) {
      absl::StrAppend(&remark, ": ",
                      EvaluationText(best, game, subject.notation));
    } else if (best.outcome() == v1::OUTCOME_UNKNOWN ||
               reply == v1::OUTCOME_UNKNOWN) {
      remark = "   not proven" + Opinion(best, analyses[move + 1].evaluation());
    }
    std::cout << absl::StripTrailingAsciiWhitespace(absl::StrFormat(
                     "%3d. %s %-4s %s", move + 1, move % 2 == 0 ? "X" : "O",
                     subject.notation.Name(CellOf(state.moves(move)),
                                           RulesOf(game)),
                     remark))
              << '\n';
  }
  std::cout << StatusText(game) << '\n';
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
