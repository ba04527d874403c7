#include "client/cli/local_game.h"

#include <limits>
#include <memory>

#include "absl/time/clock.h"
#include "base/random.h"
#include "base/status_macros.h"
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
  for (size_t i = setup.initial_moves_size(); i < file.steps.size(); ++i) {
    const auto& [seat, cell] = file.steps[i];
    RETURN_IF_ERROR(game.Do(
        file.player_ids[seat],
        cell ? Action(action::Move{cell->row, cell->col}) : action::Resign()));
  }
  if (!file.draw_agreed) return game;
  const GameState& state = game.state_;
  const Seat first(state.game.turn());
  RETURN_IF_ERROR(game.Do(state.player_id(first), action::OfferDraw()));
  const Offer offer = *state.offer;
  for (const Seat seat : state.seats()) {
    if (!offer.awaited.contains(seat)) continue;
    RETURN_IF_ERROR(
        game.Do(state.player_id(seat), action::Answer{offer.version, true}));
  }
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
  if (std::holds_alternative<action::Resign>(action))
    exits_.push_back({std::string(player_id), state_.game.move_count()});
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
