#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "service/api/handlers.h"
#include "service/api/parse.h"
#include "service/api/render.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr int kMaxMoves = 1000;

// The places in the batch of one game's moves.
using Places = absl::InlinedVector<int, 4>;

struct Batch {
  LiveService& live;
  const Caller& caller;
  const v1::BatchMoveRequest& request;
  std::vector<v1::BatchMoveResult*> results;
};

absl::StatusOr<Command> ParseBatched(const v1::MoveRequest& move) {
  if (!move.wait_for_bots()) return ParseCommand(move);
  return InvalidField("wait_for_bots", "is not allowed in a batch");
}

void Render(const absl::Status& status, v1::Refusal& refusal) {
  refusal.set_code(static_cast<int>(status.code()));
  refusal.set_reason(ReasonOf(status));
  refusal.set_message(status.message());
  for (const auto& [name, value] : FactsOf(status))
    (*refusal.mutable_facts())[name] = value;
}

void Render(const Batch& batch, int index, const GameLog& log, int64_t version,
            bool repeated) {
  v1::MoveResponse& response = *batch.results[index]->mutable_move();
  response.Clear();
  RenderBrief(log.state(), *response.mutable_game());
  RenderOutages(batch.live.uptime, log.state(), *response.mutable_game());
  response.set_repeated(repeated);
  response.set_result(ToProto(log.ResultAt(version)));
}

// A result may be rendered before its move is stored. If the move then is not
// stored, the loop comes to it again and replaces the result.
Task<> PlayOneGame(const Batch& batch, const Places& places) {
  absl::Status to_retry;
  for (size_t at = 0; at < places.size(); ++at) {
    const v1::MoveRequest& move = batch.request.moves(places[at]);
    v1::BatchMoveResult& result = *batch.results[places[at]];
    const absl::StatusOr<Command> command = ParseBatched(move);
    if (!command.ok() || !to_retry.ok()) {
      Render(command.ok() ? to_retry : command.status(),
             *result.mutable_refusal());
      continue;
    }
    const auto next = [&](const GameLog& log,
                          int taken) -> std::optional<Command> {
      if (at + taken + 1 == places.size()) return std::nullopt;
      Render(batch, places[at + taken], log, log.state().version,
             /*repeated=*/false);
      const absl::StatusOr<Command> parsed =
          ParseBatched(batch.request.moves(places[at + taken + 1]));
      return parsed.ok() ? std::optional(*parsed) : std::nullopt;
    };
    const auto written = co_await batch.live.keeper.Write(
        move.game_id(), *command, batch.caller, next);
    if (!written.ok()) {
      // This move will be retried, and the game's later ones must not pass it.
      if (absl::IsUnavailable(written.status()) ||
          absl::IsResourceExhausted(written.status()))
        to_retry = written.status();
      Render(written.status(), *result.mutable_refusal());
      continue;
    }
    const int64_t taken =
        written->repeated ? 0
                          : written->game.state().version - written->version;
    at += taken;
    Render(batch, places[at], written->game.log(), written->version + taken,
           written->repeated);
  }
}

}  // namespace

Handlers::Answer Handlers::Handle(Context context,
                                  const v1::BatchMoveRequest& request,
                                  v1::BatchMoveResponse& response) {
  const int count = request.moves_size();
  if (count < 1 || count > kMaxMoves) {
    co_return InvalidField(
        "moves", absl::StrCat("must be 1 to ", kMaxMoves, ", not ", count));
  }
  Batch batch = {live_, context.caller, request,
                 std::vector<v1::BatchMoveResult*>(count)};
  absl::node_hash_map<std::string_view, Places> by_game(count);
  std::vector<Task<>> plays;
  plays.reserve(count);
  response.mutable_results()->Reserve(count);
  for (int index = 0; index < count; ++index) {
    batch.results[index] = response.add_results();
    Places& places = by_game[request.moves(index).game_id()];
    if (places.empty()) plays.push_back(PlayOneGame(batch, places));
    places.push_back(index);
  }
  co_await WhenAll(std::move(plays));
  co_return absl::OkStatus();
}

}  // namespace tictactoe
