#include "client/cli/local_game.h"

#include <limits>
#include <memory>

#include "absl/time/clock.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "client/cli/history.h"
#include "service/api/parse_settings.h"
#include "service/api/render.h"
#include "service/referee/referee.h"

namespace tictactoe::cli {
namespace {

constexpr absl::Time kAlways = absl::UnixEpoch();
constexpr double kBotSeconds = 1;

bot::Progress Within(double seconds) {
  return [seconds, start = absl::Now()](int64_t /*nodes*/) {
    return absl::ToDoubleSeconds(absl::Now() - start) / seconds;
  };
}

}  // namespace

absl::StatusOr<LocalGame> LocalGame::Create(
    const v1::CreateGameRequest& setup) {
  ASSIGN_OR_RETURN(Settings settings, ParseSettings(setup));
  return LocalGame(GameState(
      std::make_shared<GameSetup>(GameSetup{.settings = std::move(settings)}),
      kAlways));
}

absl::StatusOr<LocalGame> LocalGame::Replay(const v1::CreateGameRequest& setup,
                                            const GameFile& file) {
  ASSIGN_OR_RETURN(LocalGame game, Create(setup));
  RETURN_IF_ERROR(ForEachAction(
      file, [&](std::string_view player_id, const Action& action) {
        return game.Do(player_id, action);
      }));
  return game;
}

absl::StatusOr<Event> LocalGame::Judge(std::string_view player_id,
                                       const Action& action) const {
  const std::optional<Seat> seat = state_.SeatOf(player_id);
  return Decide(state_,
                {.player_id = player_id,
                 .action = action,
                 .from_bot = seat && state_.is_bot(*seat)},
                {kAlways}, /*max_events=*/std::numeric_limits<int64_t>::max());
}

absl::Status LocalGame::Do(std::string_view player_id, const Action& action) {
  ASSIGN_OR_RETURN(const Event event, Judge(player_id, action));
  if (!Apply(event, state_)) return absl::InternalError("the game is damaged");
  Render(event, state_, events_.emplace_back());
  return absl::OkStatus();
}

bool LocalGame::Allows(std::string_view player_id, const Action& action) const {
  return Judge(player_id, action).ok();
}

absl::Status LocalGame::LetBotsMove(bot::Bot& bot) {
  while (state_.BotToMove()) {
    const Seat seat = *state_.SeatToMove();
    const BotSettings& settings = *state_.bot(seat);
    const engine::Cell cell =
        bot.ChooseMove(state_.game, settings.level,
                       settings.seed.value_or(RandomId()), Within(kBotSeconds));
    RETURN_IF_ERROR(
        Do(state_.player_id(seat), action::Move{cell.row, cell.col}));
  }
  return absl::OkStatus();
}

v1::GetStateResponse LocalGame::State() const {
  v1::GetStateResponse response;
  Render(state_, *response.mutable_game());
  RenderMoves(state_, response);
  RenderLegalMoves(state_, response);
  return response;
}

GameFile LocalGame::File() const {
  v1::GetStateResponse history = State();
  history.mutable_events()->Add(events_.begin(), events_.end());
  return FileOf(history);
}

absl::StatusOr<v1::AnalyzeResponse> AnalyzeLocally(bot::Bot& bot,
                                                   const engine::Game& position,
                                                   bool each_move,
                                                   double seconds) {
  if (position.rules().players != 2)
    return absl::InvalidArgumentError(
        "only a game of two players can be analysed");
  if (position.over())
    return absl::FailedPreconditionError(
        "the game is over, so there is no move to find");
  v1::AnalyzeResponse response;
  Render(bot.Analyze(position, each_move, Within(seconds)), response);
  return response;
}

}  // namespace tictactoe::cli
