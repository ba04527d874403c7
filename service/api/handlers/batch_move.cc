#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/api/handlers.h"
#include "service/api/parse.h"
#include "service/api/render.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr int kMaxMoves = 1000;
constexpr int kLast = -1;

struct Batch {
  LiveService& live;
  const Caller& caller;
  const v1::BatchMoveRequest& request;
  std::vector<v1::BatchMoveResult*> results;
  std::vector<int> next_in_game;  // For each move; kLast if there is none.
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
Task<> PlayOneGame(const Batch& batch, int first) {
  absl::Status to_retry;
  for (int index = first; index != kLast; index = batch.next_in_game[index]) {
    const v1::MoveRequest& move = batch.request.moves(index);
    v1::BatchMoveResult& result = *batch.results[index];
    const absl::StatusOr<Command> command = ParseBatched(move);
    if (!command.ok() || !to_retry.ok()) {
      Render(command.ok() ? to_retry : command.status(),
             *result.mutable_refusal());
      continue;
    }
    int played = index;
    const auto next = [&](const GameLog& log,
                          int taken) -> std::optional<Command> {
      played = taken == 0 ? index : batch.next_in_game[played];
      const int following = batch.next_in_game[played];
      if (following == kLast) return std::nullopt;
      Render(batch, played, log, log.state().version, /*repeated=*/false);
      const absl::StatusOr<Command> parsed =
          ParseBatched(batch.request.moves(following));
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
    int64_t version = written->version;
    for (; !written->repeated && version < written->game.state().version;
         ++version)
      index = batch.next_in_game[index];
    Render(batch, index, written->game.log(), version, written->repeated);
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
                 std::vector<v1::BatchMoveResult*>(count),
                 std::vector<int>(count, kLast)};
  absl::flat_hash_map<std::string_view, int> last_of_game(count);
  std::vector<Task<>> plays;
  plays.reserve(count);
  response.mutable_results()->Reserve(count);
  for (int index = 0; index < count; ++index) {
    batch.results[index] = response.add_results();
    const auto [last, is_first] =
        last_of_game.emplace(request.moves(index).game_id(), index);
    if (is_first) {
      plays.push_back(PlayOneGame(batch, index));
    } else {
      batch.next_in_game[std::exchange(last->second, index)] = index;
    }
  }
  co_await WhenAll(std::move(plays));
  co_return absl::OkStatus();
}

}  // namespace tictactoe
