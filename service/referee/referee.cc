#include "service/referee/referee.h"

#include <string>

#include "absl/functional/overload.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "service/referee/refusal.h"
#include "service/referee/undo_and_offers.h"

namespace tictactoe {
namespace {

absl::Status GameOver(const GameState& state) {
  if (state.aborted) return Refuse(reason::kGameOver, "the game was aborted");
  if (!state.Winner()) {
    return Refuse(reason::kGameOver, "the game ended in a draw");
  }
  return Refuse(reason::kGameOver, state.player_id(*state.Winner()),
                " has won the game");
}

template <typename... Kinds>
bool IsOneOf(const Action& action) {
  return (std::holds_alternative<Kinds>(action) || ...);
}

absl::Status CheckStage(const GameState& state, const Action& action) {
  if (IsOneOf<action::Leave>(action) && !state.FirstOpenSeat()) {
    return Refuse(reason::kGameStarted,
                  "every seat has been taken, so it is too late to leave");
  }
  // These may follow the end, until the result is final.
  const bool after_the_end =
      IsOneOf<action::Undo, action::Answer, action::End>(action);
  if (after_the_end ? state.result_is_final : state.over())
    return GameOver(state);
  if (!state.waiting()) {
    return IsOneOf<action::Join>(action)
               ? Refuse(reason::kGameFull, "every seat is taken")
               : absl::OkStatus();
  }
  const auto* end = std::get_if<action::End>(&action);
  if (end != nullptr ? end->ruling == Ruling::kAbort
                     : IsOneOf<action::Join, action::Leave>(action)) {
    return absl::OkStatus();
  }
  return Refuse(
      reason::kGameNotStarted, "a seat is still open; ",
      end != nullptr ? "the game can only be aborted" : "see JoinGame");
}

// The events after version `since` do not count as changes.
absl::Status CheckVersionSince(int64_t since, const GameState& state,
                               int64_t expected) {
  if (expected == 0 || (expected >= since && expected <= state.version))
    return absl::OkStatus();
  return Refuse(reason::kVersionMismatch, "the game is at version ",
                state.version, ", not ", expected);
}

absl::Status NotAPlayer(const GameState& state, std::string_view who) {
  std::string players;
  for (const std::string& id : state.player_ids) {
    absl::StrAppend(&players, players.empty() ? "" : ", ",
                    id.empty() ? "(open)" : id);
  }
  return Refuse(reason::kNotAPlayer, who, " has no seat; the players are ",
                players);
}

// Unset for the backend, and for a join that CheckStage will refuse.
absl::StatusOr<std::optional<Seat>> ActingSeat(const GameState& state,
                                               const Command& command) {
  if (IsOneOf<action::End, action::AdjustClock>(command.action))
    return std::nullopt;
  const auto* join = std::get_if<action::Join>(&command.action);
  if (join == nullptr)
    return OwnSeat(state, command.player_id, command.from_bot);
  // If the game has filled meanwhile, quick match must hear that it is full,
  // and not that the player has a seat, so that it looks for another game.
  if (!state.SeatOf(command.player_id) || (join->quick && !state.waiting()))
    return state.FirstOpenSeat();
  const std::string& game_id = state.setup->game_id;
  return WithFact(Refuse(reason::kAlreadySeated, command.player_id,
                         " has a seat in game ", game_id, " already"),
                  "game_id", game_id);
}

absl::StatusOr<Change> DecideMove(const GameState& state, Seat seat,
                                  const action::Move& move) {
  if (seat != state.SeatToMove()) {
    const std::string& next = state.player_id(*state.SeatToMove());
    return WithFact(
        Refuse(reason::kNotYourTurn, "it is ", next, "'s turn",
               state.is_out(seat) ? ", and you are out of the game" : ""),
        "next_player_id", next);
  }
  const absl::StatusOr<engine::Cell> cell = LegalCell(state.game, move);
  if (cell.ok()) return event::Moved{*cell};
  if (state.settings().illegal_move_limit == 0 || state.is_bot(seat))
    return cell.status();
  return event::Rejected{move.row, move.col, ReasonOf(cell.status())};
}

absl::StatusOr<Change> DecideResign(const GameState& state, Seat seat) {
  if (!state.is_out(seat)) return event::Resigned{};
  return Refuse(reason::kGameOver, "you are out of the game already");
}

absl::StatusOr<Change> DecideEnd(const GameState& state,
                                 const action::End& end) {
  if (end.ruling == Ruling::kWin && !state.SeatOf(end.winner_id)) {
    return NotAPlayer(state, absl::StrCat("winner_id ", end.winner_id));
  }
  return event::Ruled{end.ruling, std::string(end.winner_id),
                      std::string(end.note)};
}

absl::Status CheckAddedTime(const GameState& state,
                            const action::AdjustClock& adjust) {
  const std::optional<Seat> seat = state.SeatOf(adjust.player_id);
  if (!seat) return NotAPlayer(state, adjust.player_id);
  const std::optional<absl::Duration> limit = state.clock.LongestLimit(*seat);
  if (!limit || state.is_bot(*seat)) {
    return InvalidField("add_time.player_id",
                        "must name a person who has a total, or whose turn is "
                        "running and has a limit");
  }
  if (*limit + adjust.time <= kTenYears) return absl::OkStatus();
  return InvalidField("add_time.time",
                      "must not raise a limit beyond ten years");
}

absl::StatusOr<Change> DecideAdjustment(const GameState& state,
                                        const action::AdjustClock& adjust) {
  if (!state.settings().HasClock())
    return InvalidField("game_id", "must name a game that has a clock");
  if (adjust.adjustment == Adjustment::kAddTime)
    RETURN_IF_ERROR(CheckAddedTime(state, adjust));
  return event::ClockAdjusted{adjust.adjustment, std::string(adjust.note),
                              std::string(adjust.player_id), adjust.time};
}

// Every other action brings the end nearer, so a game that may have no more of
// these can still be finished.
bool Prolongs(const GameState& state, const Action& action) {
  if (const auto* adjust = std::get_if<action::AdjustClock>(&action))
    return adjust->adjustment != Adjustment::kResume || !state.clock.paused();
  return IsOneOf<action::Undo, action::OfferDraw, action::Leave>(action);
}

absl::StatusOr<Change> DecideAction(const GameState& state,
                                    std::optional<Seat> seat,
                                    const Command& command) {
  using Decision = absl::StatusOr<Change>;
  return std::visit(
      absl::Overload{
          [&](action::Join join) -> Decision {
            return event::Joined{std::string(command.player_id), join.quick};
          },
          [&](action::Leave) -> Decision {
            return event::Left{std::string(command.player_id)};
          },
          [&](action::Move move) { return DecideMove(state, *seat, move); },
          [&](action::Undo undo) { return DecideUndo(state, *seat, undo); },
          [&](action::OfferDraw) { return DecideDrawOffer(state, *seat); },
          [&](action::Answer answer) {
            return DecideAnswer(state, *seat, answer);
          },
          [&](action::Resign) { return DecideResign(state, *seat); },
          [&](action::End end) { return DecideEnd(state, end); },
          [&](action::AdjustClock adjust) {
            return DecideAdjustment(state, adjust);
          }},
      command.action);
}

// The refusal of a move that the game's variant objects to.
absl::Status Objected(Reason reason, std::string_view fact,
                      const engine::Game& game, engine::Cell cell) {
  const engine::Move move(cell, game.turn());
  return WithFact(Refuse(reason, game.Explain(move)), fact,
                  game.rule_set().ObjectTo(game.board(), move).fact);
}

// What the passing of the game's deadline brings.
Change Lapse(const GameState& state) {
  if (state.over()) return event::Finalized{};
  // Whoever has played a match's first round has shown up.
  const bool fresh = !state.setup->round || state.setup->round->number == 1;
  if (state.waiting() || (fresh && state.clock.OnFirstMove()))
    return event::Aborted{};
  return event::TimedOut{};
}

}  // namespace

Event Timeout(const GameState& state, Moment moment) {
  return {moment.time, state.SeatToMove(), "", Lapse(state), moment.given_back};
}

Event Postponement(const GameState& state, Moment moment) {
  return {moment.time, state.SeatToMove(), "", event::ClockRestarted{},
          moment.given_back};
}

absl::StatusOr<Event> Decide(const GameState& state, const Command& command,
                             Moment moment, int64_t max_events) {
  ASSIGN_OR_RETURN(const std::optional<Seat> seat, ActingSeat(state, command));
  RETURN_IF_ERROR(CheckVersionSince(IsOneOf<action::Move>(command.action)
                                        ? state.position_version
                                        : state.acted_version,
                                    state, command.expected_version));
  RETURN_IF_ERROR(CheckStage(state, command.action));
  ASSIGN_OR_RETURN(Change change, DecideAction(state, seat, command));
  if (state.version >= max_events && Prolongs(state, command.action)) {
    return LimitReached(max_events, "events in this game",
                        "max_events_per_game");
  }
  if (auto* moved = std::get_if<event::Moved>(&change);
      moved != nullptr && state.settings().HasClock()) {
    moved->time_used = state.clock.Used(moment.time) - moment.given_back;
  }
  // Whoever takes the place of a quick match's creator gets the whole wait.
  if (std::holds_alternative<event::Joined>(change) && state.setup->quick &&
      seat == Seat(0) && state.Deadline()) {
    moment.given_back =
        moment.time + state.settings().join_timeout - state.window_end;
  }
  return Event{moment.time, seat, std::string(command.request_id),
               std::move(change), moment.given_back};
}

absl::Status CheckVersion(const GameState& state, int64_t expected) {
  return CheckVersionSince(state.acted_version, state, expected);
}

absl::Status RefusalOf(const event::Rejected& rejected,
                       const GameState& before) {
  const int left = before.settings().illegal_move_limit - 1 -
                   before.illegal_moves[before.SeatToMove()->index()];
  return WithFact(LegalCell(before.game, {rejected.row, rejected.col}).status(),
                  "illegal_moves_left", absl::StrCat(left));
}

absl::Status WithLateness(absl::Status refusal, const GameState& state,
                          const Command& command, absl::Time arrival) {
  if (!IsOneOf<action::Move>(command.action)) return refusal;
  for (const auto& [seat, deadline] : state.ran_out) {
    if (state.player_id(seat) != command.player_id) continue;
    const absl::Duration late =
        std::max(arrival - deadline, absl::ZeroDuration());
    return WithFact(std::move(refusal), "late_by",
                    absl::StrFormat("%.6f", absl::ToDoubleSeconds(late)));
  }
  return refusal;
}

bool Repeats(const Action& action, const Event& event) {
  return std::visit(
      absl::Overload{
          [](action::Join join, const event::Joined& joined) {
            return join.quick == joined.quick;
          },
          [](action::Move move, event::Moved moved) {
            return moved.cell ==
                   engine::Cell{move.row.value_or(moved.cell.row), move.col};
          },
          [](action::Move move, const event::Rejected& rejected) {
            return move.row == rejected.row && move.col == rejected.col;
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
          [](action::Leave, const event::Left&) { return true; },
          [](action::End end, const event::Ruled& ruled) {
            return end.ruling == ruled.ruling &&
                   end.winner_id == ruled.winner_id && end.note == ruled.note;
          },
          [](action::AdjustClock adjust, const event::ClockAdjusted& done) {
            return adjust.adjustment == done.adjustment &&
                   adjust.note == done.note &&
                   adjust.player_id == done.player_id &&
                   adjust.time == done.time;
          },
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
    case engine::Legality::kForbidden:
      return Objected(reason::kForbiddenMove, "foul", game, cell);
    case engine::Legality::kWrongBoard:
      return Objected(reason::kWrongBoard, "small_board", game, cell);
    case engine::Legality::kGameOver:
    case engine::Legality::kWrongTurn:
      break;
  }
  return Refuse(reason::kGameOver, "the game is over");
}

absl::StatusOr<Seat> OwnSeat(const GameState& state, std::string_view player_id,
                             bool from_bot) {
  const std::optional<Seat> seat = state.SeatOf(player_id);
  if (!seat) return NotAPlayer(state, player_id);
  if (state.is_bot(*seat) != from_bot) {
    return Refuse(reason::kWrongSeat, player_id,
                  " is a bot and plays by itself");
  }
  return *seat;
}

}  // namespace tictactoe
