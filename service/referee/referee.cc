#include "service/referee/referee.h"

#include <string>

#include "absl/functional/overload.h"
#include "base/status_macros.h"
#include "service/referee/refusal.h"
#include "service/referee/undo_and_offers.h"

namespace tictactoe {
namespace {

absl::Status GameOver(const GameState& state) {
  if (!state.Winner()) {
    return Refuse(reason::kGameOver, "the game ended in a draw");
  }
  return Refuse(reason::kGameOver, state.player_id(*state.Winner()),
                " has won the game");
}

// Until the result is final, undos and the answers to them may follow the end.
absl::Status CheckStage(const GameState& state, const Action& action) {
  const bool after_the_end = std::holds_alternative<action::Undo>(action) ||
                             std::holds_alternative<action::Answer>(action);
  if (after_the_end ? state.result_is_final : state.over())
    return GameOver(state);
  if (std::holds_alternative<action::Join>(action)) {
    if (state.waiting()) return absl::OkStatus();
    return Refuse(reason::kGameFull, "every seat is taken");
  }
  if (!state.waiting()) return absl::OkStatus();
  return Refuse(reason::kGameNotStarted, "a seat is still open; see JoinGame");
}

absl::StatusOr<Seat> ActingSeat(const GameState& state,
                                const Command& command) {
  if (!std::holds_alternative<action::Join>(command.action)) {
    return OwnSeat(state, command.player_id, command.from_bot);
  }
  // Without an open seat, CheckStage refuses.
  if (!state.SeatOf(command.player_id))
    return state.FirstOpenSeat().value_or(Seat(0));
  return Refuse(reason::kAlreadySeated, command.player_id,
                " has a seat already");
}

absl::StatusOr<Change> DecideMove(const GameState& state, Seat seat,
                                  const action::Move& move) {
  if (seat != state.SeatToMove()) {
    return Refuse(reason::kNotYourTurn, "it is ",
                  state.player_id(*state.SeatToMove()), "'s turn",
                  state.is_out(seat) ? ", and you are out of the game" : "");
  }
  ASSIGN_OR_RETURN(const engine::Cell cell, LegalCell(state.game, move));
  return event::Moved{cell};
}

absl::StatusOr<Change> DecideResign(const GameState& state, Seat seat) {
  if (!state.is_out(seat)) return event::Resigned{};
  return Refuse(reason::kGameOver, "you are out of the game already");
}

absl::StatusOr<Change> DecideAction(const GameState& state, Seat seat,
                                    const Command& command) {
  using Decision = absl::StatusOr<Change>;
  return std::visit(
      absl::Overload{
          [&](action::Join) -> Decision {
            return event::Joined{std::string(command.player_id)};
          },
          [&](action::Move move) { return DecideMove(state, seat, move); },
          [&](action::Undo undo) { return DecideUndo(state, seat, undo); },
          [&](action::OfferDraw) { return DecideDrawOffer(state, seat); },
          [&](action::Answer answer) {
            return DecideAnswer(state, seat, answer);
          },
          [&](action::Resign) { return DecideResign(state, seat); }},
      command.action);
}

// Has an undo spare an increment, if it would come out otherwise without.
Event Lenient(const GameState& state, Event event) {
  if (!std::holds_alternative<event::Undone>(event.change) ||
      state.settings().clock.increment == absl::ZeroDuration()) {
    return event;
  }
  Event sparing = event;
  std::get<event::Undone>(sparing.change).spares_an_increment = true;
  GameState without = state;
  GameState with = state;
  const bool fit = Apply(event, without) && Apply(sparing, with);
  return fit && with.clock != without.clock ? sparing : event;
}

}  // namespace

std::optional<Event> Overdue(const GameState& state, Moment moment) {
  const std::optional<absl::Time> deadline = state.Deadline();
  if (!deadline || moment.time < *deadline + moment.given_back)
    return std::nullopt;
  return Event{moment.time, state.SeatToMove(), "",
               state.over() ? Change(event::Finalized{}) : event::TimedOut{}};
}

std::optional<Event> Postponement(const GameState& state, Moment moment) {
  const std::optional<absl::Time> deadline = state.Deadline();
  if (!deadline || moment.time < *deadline) return std::nullopt;
  return Event{moment.time, state.SeatToMove(), "", event::ClockRestarted{},
               moment.given_back};
}

absl::StatusOr<Event> Decide(const GameState& state, const Command& command,
                             Moment moment, int64_t max_events) {
  ASSIGN_OR_RETURN(const Seat seat, ActingSeat(state, command));
  // Time given back must not fail a retry that waited out the same outage.
  if (command.expected_version != 0 &&
      (command.expected_version < state.acted_version ||
       command.expected_version > state.version)) {
    return Refuse(reason::kVersionMismatch, "the game is at version ",
                  state.version, ", not ", command.expected_version);
  }
  RETURN_IF_ERROR(CheckStage(state, command.action));
  ASSIGN_OR_RETURN(Change change, DecideAction(state, seat, command));
  // Everything else brings the end nearer, so a game can always be finished.
  const bool prolongs =
      std::holds_alternative<action::Undo>(command.action) ||
      std::holds_alternative<action::OfferDraw>(command.action);
  if (prolongs && state.version >= max_events) {
    return LimitReached(max_events, "events in this game",
                        "max_events_per_game");
  }
  // A move leaves nothing of its turn's time to record, except in a `total`.
  if (std::holds_alternative<event::Moved>(change) &&
      state.settings().clock.total == absl::ZeroDuration()) {
    moment.given_back = absl::ZeroDuration();
  }
  return Lenient(state, {moment.time, seat, std::string(command.request_id),
                         std::move(change), moment.given_back});
}

bool Repeats(const Action& action, const Event& event) {
  return std::visit(
      absl::Overload{
          [](action::Join, const event::Joined&) { return true; },
          [](action::Move move, event::Moved moved) {
            return moved.cell ==
                   engine::Cell{move.row.value_or(moved.cell.row), move.col};
          },
          [](action::Undo undo, event::Undone undone) {
            return undone.offer_version == 0 &&
                   undo.to_move_count.value_or(undone.to_move_count) ==
                       undone.to_move_count;
          },
          [](action::Undo undo, event::Offered offered) {
            return offered.kind == OfferKind::kUndo &&
                   undo.to_move_count.value_or(offered.to_move_count) ==
                       offered.to_move_count;
          },
          [](action::OfferDraw, event::Offered offered) {
            return offered.kind == OfferKind::kDraw;
          },
          [](action::Answer answer, event::Answered answered) {
            return answer.offer_version == answered.offer_version &&
                   answer.accept == answered.accept;
          },
          [](action::Answer answer, event::Undone undone) {
            return answer.accept &&
                   answer.offer_version == undone.offer_version;
          },
          [](action::Resign, event::Resigned) { return true; },
          [](const auto&, const auto&) { return false; }},
      action, event.change);
}

absl::StatusOr<engine::Cell> LegalCell(const engine::Game& game,
                                       const action::Move& move) {
  const engine::Board& board = game.board();
  const engine::Cell cell =
      move.row ? engine::Cell{*move.row, move.col} : game.Landing(move.col);
  switch (game.Check({cell, game.turn()})) {
    case engine::Legality::kLegal:
      return cell;
    case engine::Legality::kOutOfBounds:
      return Refuse(reason::kOutOfBounds, "rows run from 0 to ",
                    board.rows() - 1, " and columns from 0 to ",
                    board.cols() - 1);
    case engine::Legality::kColumnFull:
      return Refuse(reason::kColumnFull, "column ", cell.col, " is full");
    case engine::Legality::kOccupied:
      return Refuse(reason::kCellOccupied, "cell ", cell, " holds ",
                    std::string(1, engine::Symbol(board.At(cell))));
    case engine::Legality::kUnsupported:
      return Refuse(reason::kCellUnsupported, "a mark in column ", cell.col,
                    " lands in row ", game.Landing(cell.col).row);
    case engine::Legality::kGameOver:
    case engine::Legality::kWrongTurn:
      break;
  }
  return Refuse(reason::kGameOver, "the game is over");
}

absl::StatusOr<Seat> OwnSeat(const GameState& state, std::string_view player_id,
                             bool from_bot) {
  const std::optional<Seat> seat = state.SeatOf(player_id);
  if (!seat) {
    std::string players;
    for (const std::string& id : state.player_ids) {
      absl::StrAppend(&players, players.empty() ? "" : ", ",
                      id.empty() ? "(open)" : id);
    }
    return Refuse(reason::kNotAPlayer, player_id,
                  " has no seat; the players are ", players);
  }
  if (state.is_bot(*seat) != from_bot) {
    return Refuse(reason::kWrongSeat, player_id,
                  " is a bot and plays by itself");
  }
  return *seat;
}

}  // namespace tictactoe
