#include <algorithm>
#include <random>
#include <utility>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "client/cli/convert.h"
#include "client/cli/table.h"
#include "engine/bot/bot.h"

namespace tictactoe::cli {
namespace {

bot::Progress OneSecond() {
  return [start = absl::Now()](int64_t /*nodes*/) {
    return absl::ToDoubleSeconds(absl::Now() - start);
  };
}

class LocalTable final : public Table {
 public:
  LocalTable(v1::CreateGameRequest setup, engine::Game game)
      : setup_(std::move(setup)), game_(std::move(game)) {
    LetBotsMove();
  }

  absl::StatusOr<v1::Game> Look() override {
    v1::Game shown;
    *shown.mutable_rules() = setup_.rules();
    for (int seat = 0; seat < setup_.players_size(); ++seat) {
      v1::Player& player = *shown.add_players() = setup_.players(seat);
      player.set_mark(std::string(1, engine::Symbol(engine::MarkOfSeat(seat))));
    }
    for (int row = 0; row < game_.board().rows(); ++row) {
      shown.add_board(game_.board().RowText(row));
    }
    shown.set_version(version_);
    if (game_.move_count() > 0) {
      const engine::Move last = game_.moves().back();
      SetCell(last.cell(), *shown.mutable_last_move());
      shown.mutable_last_move()->set_player_id(
          PlayerWith(last.mark()).player_id());
    }
    shown.set_move_count(game_.move_count());
    for (const engine::Cell cell : game_.WinningLine())
      SetCell(cell, *shown.add_winning_line());
    shown.set_status(game_.over() ? v1::GAME_STATUS_DRAW
                                  : v1::GAME_STATUS_IN_PROGRESS);
    if (!game_.over())
      shown.set_next_player_id(PlayerWith(game_.turn()).player_id());
    if (game_.winner() != engine::Mark::kNone) {
      shown.set_status(v1::GAME_STATUS_WIN);
      shown.set_winner_id(PlayerWith(game_.winner()).player_id());
      shown.set_result_is_final(shown.winning_line().empty());
      if (shown.result_is_final())
        shown.set_end_reason(v1::END_REASON_RESIGNATION);
    }
    return shown;
  }

  absl::Status Move(const std::string& /*player_id*/, Spot spot) override {
    const engine::Legality legality = game_.Play(spot.On(game_));
    if (legality != engine::Legality::kLegal) {
      return absl::FailedPreconditionError(engine::Describe(legality));
    }
    LetBotsMove();
    return absl::OkStatus();
  }

  absl::Status Undo(const std::string& /*player_id*/) override {
    const auto undoable = game_.moves().subspan(game_.undo_floor());
    if (std::ranges::all_of(undoable, [&](auto move) {
          return PlayerWith(move.mark()).has_bot();
        })) {
      return absl::FailedPreconditionError("there is no move to take back");
    }
    do {
      game_.Undo();
    } while (PlayerWith(game_.turn()).has_bot());
    ++version_;
    return absl::OkStatus();
  }

  absl::Status Resign(const std::string& /*player_id*/) override {
    if (!game_.Retire(game_.turn()))
      return absl::FailedPreconditionError("the game is over");
    LetBotsMove();
    return absl::OkStatus();
  }

  absl::Status Answer(const std::string& /*player_id*/,
                      int64_t /*offer_version*/, bool /*accept*/) override {
    return absl::FailedPreconditionError("no offer is open");
  }

  absl::StatusOr<v1::Evaluation> Hint() override {
    if (game_.over() || game_.rules().players != 2) {
      return absl::FailedPreconditionError(
          "hints are for two players, before the end");
    }
    const bot::Evaluation best =
        bot_.Analyze(game_, /*each_move=*/false, OneSecond()).best;
    v1::Evaluation hint;
    SetCell(best.cell, *hint.mutable_cell());
    hint.set_outcome(static_cast<v1::Outcome>(best.outcome));
    hint.set_plies(best.plies);
    return hint;
  }

 private:
  const v1::Player& PlayerWith(engine::Mark mark) const {
    return setup_.players(engine::SeatOf(mark));
  }

  void LetBotsMove() {
    ++version_;
    while (!game_.over() && PlayerWith(game_.turn()).has_bot()) {
      const v1::Bot& settings = PlayerWith(game_.turn()).bot();
      const auto level =
          static_cast<bot::Level>(settings.level() - v1::BOT_LEVEL_RANDOM);
      const uint64_t seed =
          settings.has_seed() ? settings.seed() : std::random_device()();
      if (game_.Play(bot_.ChooseMove(game_, level, seed, OneSecond())) !=
          engine::Legality::kLegal)
        return;
    }
  }

  const v1::CreateGameRequest setup_;
  engine::Game game_;
  bot::Bot bot_;
  int64_t version_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Table>> NewLocalTable(
    const v1::CreateGameRequest& setup) {
  ASSIGN_OR_RETURN(
      engine::Game game,
      engine::Game::Create(FromProto(setup.rules(), setup.players_size())));
  return std::make_unique<LocalTable>(setup, std::move(game));
}

}  // namespace tictactoe::cli
