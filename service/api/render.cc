#include "service/api/render.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/escaping.h"
#include "service/referee/match.h"

namespace tictactoe {
namespace {

// The domain's enums list their values in the protos' order, so they convert by
// number.
static_assert(static_cast<int>(Preset::kGomoku) == v1::PRESET_GOMOKU);
static_assert(static_cast<int>(EndReason::kIllegalMoves) ==
              v1::END_REASON_ILLEGAL_MOVES);
static_assert(static_cast<int>(UndoPolicy::kDisabled) + 1 ==
              v1::UNDO_POLICY_DISABLED);
static_assert(static_cast<int>(OfferKind::kDraw) + 1 == v1::OFFER_KIND_DRAW);
static_assert(static_cast<int>(bot::Level::kBest) + 1 == v1::BOT_LEVEL_BEST);
static_assert(static_cast<int>(bot::Outcome::kLoss) == v1::OUTCOME_LOSS);
static_assert(static_cast<int>(MoveResult::kLoss) + 1 == v1::MOVE_RESULT_LOSS);
static_assert(static_cast<int>(engine::kLastVariant) == v1::Variant_MAX);

// For the protos' enums that begin with an UNSPECIFIED of their own.
template <typename Proto, typename Domain>
Proto AfterUnspecified(Domain value) {
  return static_cast<Proto>(static_cast<int>(value) + 1);
}

// For a Timestamp or a Duration.
template <typename Message>
void SetMicros(int64_t micros, Message* out) {
  out->set_seconds(micros / 1'000'000);
  out->set_nanos(static_cast<int>(micros % 1'000'000) * 1000);
}

void Set(absl::Time time, google::protobuf::Timestamp* out) {
  SetMicros(absl::ToUnixMicros(time), out);
}

void Set(absl::Duration time, google::protobuf::Duration* out) {
  SetMicros(absl::ToInt64Microseconds(time), out);
}

template <typename Message>
void SetCell(engine::Cell cell, Message* out) {
  out->set_row(cell.row);
  out->set_col(cell.col);
}

void SetMove(const GameState& state, engine::Move move, v1::PlayedMove* out) {
  out->set_player_id(state.player_id(Seat(move.mark())));
  SetCell(move.cell(), out);
}

// For an Offer or an Event::Offered.
template <typename Message>
void SetTerms(const event::Offered& terms, Message* out) {
  out->set_kind(AfterUnspecified<v1::OfferKind>(terms.kind));
  if (terms.kind == OfferKind::kUndo)
    out->set_to_move_count(terms.to_move_count);
}

void SetOffer(const GameState& state, const Offer& offer, v1::Offer* out) {
  SetTerms(offer.terms, out);
  out->set_player_id(state.player_id(offer.seat));
  out->set_version(offer.version);
  for (const Seat seat : state.seats()) {
    if (offer.awaited.contains(seat))
      out->add_awaited_player_ids(state.player_id(seat));
  }
}

void SetClock(const TimeControl& clock, v1::Game& game) {
  constexpr absl::Duration kNone = absl::ZeroDuration();
  if (clock.per_move > kNone)
    Set(clock.per_move, game.mutable_clock()->mutable_per_move());
  if (clock.total > kNone)
    Set(clock.total, game.mutable_clock()->mutable_total());
  if (clock.increment > kNone)
    Set(clock.increment, game.mutable_clock()->mutable_increment());
  if (clock.first_move > kNone)
    Set(clock.first_move, game.mutable_clock()->mutable_first_move());
}

void SetAdjustment(const event::ClockAdjusted& adjusted,
                   v1::Event::ClockAdjusted* out) {
  out->set_note(adjusted.note);
  switch (adjusted.adjustment) {
    case Adjustment::kPause:
      return out->set_pause(true);
    case Adjustment::kResume:
      return out->set_resume(true);
    case Adjustment::kAddTime:
      out->mutable_add_time()->set_player_id(adjusted.player_id);
      Set(adjusted.time, out->mutable_add_time()->mutable_time());
  }
}

void SetRules(const Settings& settings, v1::Rules* out) {
  out->set_preset(static_cast<v1::Preset>(settings.preset));
  out->set_rows(settings.rules.rows);
  out->set_cols(settings.rules.cols);
  out->set_win_length(settings.rules.win_length);
  out->set_gravity(settings.rules.gravity);
  out->set_exact_length(settings.rules.exact_length);
  out->set_variant(static_cast<v1::Variant>(settings.rules.variant));
}

void SetPlayer(const GameState& state, Seat seat, v1::Player* out) {
  out->set_player_id(state.player_id(seat));
  out->set_open(state.player_id(seat).empty());
  out->set_mark(std::string(1, engine::Symbol(seat.mark())));
  out->set_out(state.is_out(seat));
  out->set_illegal_moves(state.illegal_moves[seat.index()]);
  if (const auto& bot = state.bot(seat)) {
    out->mutable_bot()->set_level(AfterUnspecified<v1::BotLevel>(bot->level));
  } else if (const auto left = state.clock.TimeLeft(seat, state.update_time)) {
    Set(*left, out->mutable_time_left());
  }
}

void SetEvaluation(const bot::Evaluation& evaluation, v1::Evaluation* out) {
  SetCell(evaluation.cell, out->mutable_cell());
  out->set_outcome(evaluation.outcome == bot::Outcome::kUnknown
                       ? v1::OUTCOME_UNKNOWN
                       : static_cast<v1::Outcome>(evaluation.outcome));
  out->set_plies(evaluation.plies);
  if (evaluation.estimate) out->set_estimate(*evaluation.estimate);
}

}  // namespace

void RenderDeadline(std::optional<absl::Time> deadline,
                    std::optional<absl::Duration> turn_left, v1::Game& game) {
  if (deadline) Set(*deadline, game.mutable_deadline());
  if (turn_left) Set(*turn_left, game.mutable_turn_left());
}

void RenderBrief(const GameState& state, v1::Game& game) {
  const GameSetup& setup = *state.setup;
  game.set_game_id(setup.game_id);
  game.set_uid(absl::BytesToHexString(BytesOf(setup.uid)));
  if (!setup.settings.label.empty()) game.set_label(setup.settings.label);
  game.set_status(StatusOf(state.phase()));
  if (const std::optional<Seat> seat = state.SeatToMove()) {
    game.set_next_player_id(state.player_id(*seat));
  }
  if (state.Winner()) game.set_winner_id(state.player_id(*state.Winner()));
  game.set_end_reason(static_cast<v1::EndReason>(state.end_reason));
  if (state.end_reason == EndReason::kLine) {
    for (const engine::Cell cell : state.game.WinningLine())
      SetCell(cell, game.add_winning_line());
  }
  // The turn does not pass at the end.
  if (state.end_reason == EndReason::kNoShow)
    game.set_no_show_player_id(state.player_id(Seat(state.game.turn())));
  game.set_move_count(state.game.move_count());
  game.set_initial_move_count(state.initial_move_count());
  if (state.game.move_count() > 0) {
    SetMove(state, state.game.moves().back(), game.mutable_last_move());
  }
  game.set_version(state.version);
  game.set_undo_policy(
      AfterUnspecified<v1::UndoPolicy>(setup.settings.undo_policy));
  game.set_illegal_move_limit(setup.settings.illegal_move_limit);
  game.set_imported(setup.settings.imported);
  game.set_result_is_final(state.result_is_final);
  if (state.offer) SetOffer(state, *state.offer, game.mutable_offer());
  SetClock(setup.settings.clock, game);
  game.set_clock_paused(state.paused());
  RenderDeadline(state.Deadline(), state.clock.TurnLeft(), game);
  if (setup.round) {
    game.set_match_id(setup.round->match_id);
    if (HasNextRound(state)) {
      game.set_next_game_id(
          RoundId(setup.round->match_id, setup.round->number + 1));
    }
  }
  Set(state.create_time, game.mutable_create_time());
  Set(state.update_time, game.mutable_update_time());
}

void Render(const GameState& state, v1::Game& game) {
  RenderBrief(state, game);
  SetRules(state.settings(), game.mutable_rules());
  RenderPlayers(state, game);
  for (const auto& [key, value] : state.settings().metadata)
    (*game.mutable_metadata())[key] = value;
  const engine::Board& board = state.game.board();
  game.mutable_board()->Reserve(board.rows());
  for (int row = 0; row < board.rows(); ++row)
    game.add_board(board.RowText(row));
  for (const std::string& row : state.game.rule_set().SmallBoards())
    game.add_small_boards(row);
}

void RenderPlayers(const GameState& state, v1::Game& game) {
  for (const Seat seat : state.seats())
    SetPlayer(state, seat, game.add_players());
}

void RenderMoves(const GameState& state, v1::GetStateResponse& response) {
  for (const engine::Move move : state.game.moves()) {
    SetMove(state, move, response.add_moves());
  }
}

void RenderLegalMoves(const GameState& state, v1::GetStateResponse& response) {
  if (!state.SeatToMove()) return;
  std::vector<engine::Cell> cells(state.game.legal_moves().begin(),
                                  state.game.legal_moves().end());
  std::ranges::sort(cells);
  for (const engine::Cell cell : cells)
    SetCell(cell, response.add_legal_moves());
}

void Render(const Event& event, const GameState& after, v1::Event& out) {
  Render(event, after.version, after, out);
}

void Render(const Event& event, int64_t version, const GameState& later,
            v1::Event& out) {
  out.set_version(version);
  Set(event.time, out.mutable_time());
  out.set_player_id(PlayerOf(event, later));
  std::visit(
      absl::Overload{
          [&](const event::Created&) { out.mutable_created(); },
          [&](const event::Joined&) { out.mutable_joined(); },
          [&](event::Moved moved) {
            SetCell(moved.cell, out.mutable_moved());
            if (moved.time_used)
              Set(*moved.time_used, out.mutable_moved()->mutable_time_used());
          },
          [&](event::Undone undone) {
            out.mutable_undone()->set_to_move_count(undone.to_move_count);
          },
          [&](event::Offered offered) {
            SetTerms(offered, out.mutable_offered());
          },
          [&](event::Answered answered) {
            out.mutable_answered()->set_offer_version(answered.offer_version);
            out.mutable_answered()->set_accept(answered.accept);
          },
          [&](event::Resigned) { out.mutable_resigned(); },
          [&](event::TimedOut) { out.mutable_timed_out(); },
          [&](event::ClockRestarted) {
            auto* restarted = out.mutable_clock_restarted();
            if (event.given_back > absl::ZeroDuration())
              Set(event.given_back, restarted->mutable_time_given_back());
          },
          [&](event::Finalized) { out.mutable_finalized(); },
          [&](const event::Left&) { out.mutable_left(); },
          [&](event::Aborted) { out.mutable_aborted(); },
          [&](const event::Rejected& rejected) {
            if (rejected.row) out.mutable_rejected()->set_row(*rejected.row);
            out.mutable_rejected()->set_col(rejected.col);
            out.mutable_rejected()->set_reason(rejected.reason);
          },
          [&](const event::Ruled& ruled) {
            out.mutable_ruled()->set_note(ruled.note);
          },
          [&](const event::ClockAdjusted& adjusted) {
            SetAdjustment(adjusted, out.mutable_clock_adjusted());
          }},
      event.change);
}

void Hide(std::span<const std::string> hidden, v1::Game& game) {
  for (v1::Player& player : *game.mutable_players()) {
    if (std::ranges::count(hidden, player.player_id()) > 0)
      player.clear_player_id();
  }
}

void Hide(std::span<const std::string> hidden, v1::Event& event) {
  if (std::ranges::count(hidden, event.player_id()) > 0)
    event.clear_player_id();
}

void RenderMatch(const GameState& last_round, v1::Match& match) {
  const Round& round = *last_round.setup->round;
  const Standings standings = StandingsAfter(last_round);
  match.set_match_id(round.match_id);
  match.set_uid(absl::BytesToHexString(BytesOf(round.match_uid)));
  match.set_rounds(round.rounds);
  match.set_play_all_rounds(round.play_all_rounds);
  for (int number = 1; number <= round.number; ++number) {
    match.add_game_ids(RoundId(round.match_id, number));
  }
  for (size_t player = 0; player < standings.scores.size(); ++player) {
    v1::Score& score = *match.add_scores();
    score.set_player_id(standings.player_ids[player]);
    score.set_wins(standings.scores[player].wins);
    score.set_draws(standings.scores[player].draws);
    score.set_points(standings.scores[player].HalfPoints() / 2.0);
  }
  match.set_winner_id(standings.winner_id);
  if (standings.aborted) {
    match.set_status(v1::GAME_STATUS_ABORTED);
  } else if (standings.over) {
    match.set_status(standings.winner_id.empty() ? v1::GAME_STATUS_DRAW
                                                 : v1::GAME_STATUS_WIN);
  } else {
    match.set_status(v1::GAME_STATUS_IN_PROGRESS);
    match.set_current_game_id(last_round.setup->game_id);
  }
}

void Render(const bot::Analysis& analysis, v1::AnalyzeResponse& response) {
  SetEvaluation(analysis.best, response.mutable_evaluation());
  for (const bot::Evaluation& move : analysis.moves) {
    SetEvaluation(move, response.add_move_evaluations());
  }
}

v1::GameStatus StatusOf(Phase phase) {
  switch (phase) {
    case Phase::kWaiting:
      return v1::GAME_STATUS_WAITING;
    case Phase::kInProgress:
      return v1::GAME_STATUS_IN_PROGRESS;
    case Phase::kWin:
    case Phase::kFinalWin:
      return v1::GAME_STATUS_WIN;
    case Phase::kAborted:
      return v1::GAME_STATUS_ABORTED;
    case Phase::kDraw:
    case Phase::kFinalDraw:
      break;
  }
  return v1::GAME_STATUS_DRAW;
}

v1::MoveResult ToProto(MoveResult result) {
  return AfterUnspecified<v1::MoveResult>(result);
}

}  // namespace tictactoe
