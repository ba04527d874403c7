#include "service/referee/game_state.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tictactoe {
namespace {

// Starts the clock of whoever is to move. Bots have none.
void BeginTurn(GameState& state, absl::Time now) {
  state.turn_began = now;
  const std::optional<Seat> seat = state.SeatToMove();
  if (seat) state.clock.Start(state.is_bot(*seat) ? std::nullopt : seat, now);
}

// Every change to the board, the seats or the result changes one of these.
auto PositionOf(const GameState& state) {
  return std::tuple(
      state.game.move_count(), state.end_reason, state.result_is_final,
      std::ranges::count(state.player_ids, true, &std::string::empty),
      std::ranges::count_if(state.seats(),
                            [&](Seat seat) { return state.is_out(seat); }));
}

// One overload for each kind of change.
struct Applier {
  bool operator()(const event::Created& /*created*/) const { return false; }

  bool operator()(const event::Joined& joined) const {
    if (seat != state.FirstOpenSeat() || joined.player_id.empty()) return false;
    state.player_ids[seat->index()] = joined.player_id;
    if (!state.waiting()) {
      const std::vector<std::string> waited = state.player_ids;
      std::ranges::transform(state.settings().seat_order,
                             state.player_ids.begin(),
                             [&](int from) { return waited[from]; });
    }
    BeginTurn(state, now);
    return true;
  }

  bool operator()(const event::Moved& moved) const {
    if (seat != state.SeatToMove() ||
        state.game.Play(moved.cell) != engine::Legality::kLegal) {
      return false;
    }
    state.clock.Moved(*seat, now);
    state.offer.reset();
    state.have_offered = {};
    if (state.game.over()) {
      End(state.Winner() ? EndReason::kLine : EndReason::kBoardFull,
          !CanUndoTheEnd());
    }
    BeginTurn(state, now);
    return true;
  }

  bool operator()(const event::Undone& undone) const {
    if (undone.to_move_count <
        std::max(state.game.undo_floor(), state.initial_move_count()))
      return false;
    state.clock.Stop(now);
    while (state.game.move_count() > undone.to_move_count) {
      state.clock.RemoveIncrement(Seat(state.game.moves().back().mark()),
                                  undone.spares_an_increment);
      state.game.Undo();
    }
    state.offer.reset();
    state.have_offered = {};
    state.end_reason = EndReason::kNone;
    BeginTurn(state, now);
    return !state.game.over();
  }

  bool operator()(const event::Offered& offered) const {
    state.offer =
        Offer{offered, *seat, state.version, state.OtherPeople(*seat)};
    state.have_offered.insert(*seat);
    return true;
  }

  bool operator()(const event::Answered& answered) const {
    if (!state.offer) return false;
    state.offer->awaited.erase(*seat);
    if (!answered.accept) {
      state.offer.reset();
    } else if (state.offer->awaited.empty()) {
      // Only a draw gets here: the last acceptance of an undo is an Undone.
      End(EndReason::kAgreement, /*final=*/true);
    }
    return true;
  }

  bool operator()(event::Resigned /*resigned*/) const {
    return TakeOut(EndReason::kResignation);
  }

  bool operator()(event::TimedOut /*timed_out*/) const {
    NoteRanOut();
    return TakeOut(EndReason::kTimeout);
  }

  bool operator()(event::ClockRestarted /*restarted*/) const {
    if (given_back == absl::ZeroDuration()) BeginTurn(state, now);
    return true;
  }

  bool operator()(event::Finalized /*finalized*/) const {
    state.offer.reset();
    state.result_is_final = true;
    return state.over();
  }

  bool operator()(const event::Left& left) const {
    state.have_left.push_back(left.player_id);
    return state.waiting() &&
           std::exchange(state.player_ids[seat->index()], "") == left.player_id;
  }

  bool operator()(event::Aborted /*aborted*/) const {
    if (state.over() || seat != state.SeatToMove()) return false;
    NoteRanOut();
    state.aborted = true;
    End(seat ? EndReason::kNoShow : EndReason::kExpired, /*final=*/true);
    return true;
  }

  bool operator()(const event::Ruled& ruled) const {
    const bool win = ruled.ruling == Ruling::kWin;
    if (win) state.ruled_winner = state.SeatOf(ruled.winner_id);
    state.aborted = ruled.ruling == Ruling::kAbort;
    End(EndReason::kRuling, /*final=*/true);
    return win == state.ruled_winner.has_value();
  }

  bool operator()(const event::ClockAdjusted& adjusted) const {
    if (adjusted.adjustment == Adjustment::kPause) {
      state.clock.Pause(now);
    } else if (adjusted.adjustment == Adjustment::kResume) {
      if (state.clock.paused()) state.resumed = now;
      state.clock.Resume(now);
    } else if (const auto gainer = state.SeatOf(adjusted.player_id)) {
      state.clock.AddTime(*gainer, adjusted.time);
    } else {
      return false;
    }
    return state.SeatToMove().has_value();
  }

  bool operator()(const event::Rejected& /*rejected*/) const {
    if (seat != state.SeatToMove()) return false;
    return ++state.illegal_moves[seat->index()] <
               state.settings().illegal_move_limit ||
           TakeOut(EndReason::kIllegalMoves);
  }

  void NoteRanOut() const {
    if (const std::optional<absl::Time> deadline = state.clock.Deadline())
      state.ran_out.emplace_back(*seat, *deadline);
  }

  bool TakeOut(EndReason reason) const {
    const bool was_to_move = seat == state.SeatToMove();
    if (!state.game.Retire(seat->mark())) return false;
    state.offer.reset();
    if (state.game.over()) {
      End(reason, /*final=*/true);
    } else if (was_to_move) {
      state.clock.Stop(now);
      BeginTurn(state, now);
    }
    return true;
  }

  void End(EndReason reason, bool final) const {
    state.clock.Stop(now);
    state.offer.reset();
    state.end_reason = reason;
    state.turn_began = now;
    state.window_end = now + state.settings().undo_window;
    state.result_is_final = final;
  }

  bool CanUndoTheEnd() const {
    return state.settings().undo_policy != UndoPolicy::kDisabled &&
           state.settings().undo_window > absl::ZeroDuration() &&
           !state.People().empty();
  }

  GameState& state;
  std::optional<Seat> seat;  // Set, unless the event is nobody's.
  absl::Time now;
  absl::Duration given_back;
};

}  // namespace

GameState::GameState(std::shared_ptr<const GameSetup> created_from,
                     absl::Time time)
    : setup(std::move(created_from)),
      game(*engine::Game::Replay(settings().rules, settings().initial_moves)),
      clock(settings().clock, settings().rules.players),
      create_time(time),
      update_time(time),
      window_end(time + settings().join_timeout) {
  player_ids.reserve(settings().players.size());
  for (const Player& player : settings().players)
    player_ids.push_back(player.id);
  BeginTurn(*this, time);
}

std::optional<Seat> GameState::SeatOf(std::string_view player_id) const {
  const auto found = std::ranges::find(player_ids, player_id);
  if (found == player_ids.end()) return std::nullopt;
  return Seat(static_cast<int>(found - player_ids.begin()));
}

std::optional<Seat> GameState::SeatToMove() const {
  if (over() || waiting()) return std::nullopt;
  return Seat(game.turn());
}

std::optional<Seat> GameState::Winner() const {
  if (end_reason == EndReason::kRuling) return ruled_winner;
  if (game.winner() == engine::Mark::kNone) return std::nullopt;
  return Seat(game.winner());
}

bool GameState::BotToMove() const {
  const std::optional<Seat> seat = SeatToMove();
  return seat && is_bot(*seat);
}

Phase GameState::phase() const {
  if (!over()) return waiting() ? Phase::kWaiting : Phase::kInProgress;
  if (aborted) return Phase::kAborted;
  if (Winner()) return result_is_final ? Phase::kFinalWin : Phase::kWin;
  return result_is_final ? Phase::kFinalDraw : Phase::kDraw;
}

SeatSet GameState::People() const {
  SeatSet people;
  for (const Seat seat : seats()) {
    if (!is_bot(seat) && !is_out(seat)) people.insert(seat);
  }
  return people;
}

SeatSet GameState::OtherPeople(Seat seat) const {
  SeatSet people = People();
  people.erase(seat);
  return people;
}

std::optional<absl::Time> GameState::Deadline() const {
  if (result_is_final) return std::nullopt;
  if (over() || (settings().join_timeout > absl::ZeroDuration() && waiting()))
    return window_end;
  return clock.Deadline();
}

bool Apply(const Event& event, GameState& state) {
  const auto is = [&]<typename Kind>(const Kind& /*kind*/) {
    return std::holds_alternative<Kind>(event.change);
  };
  const bool only_time = is(event::ClockRestarted());
  const bool nobodys =
      is(event::Finalized()) || is(event::Ruled()) ||
      is(event::ClockAdjusted()) ||
      ((only_time || is(event::Aborted())) && !state.SeatToMove());
  const bool seat_fits =
      nobodys
          ? !event.seat
          : event.seat && std::ranges::count(state.seats(), *event.seat) > 0;
  if (state.result_is_final || !seat_fits) return false;
  ++state.version;
  if (!only_time) state.acted_version = state.version;
  state.update_time = event.time;
  if (event.given_back != absl::ZeroDuration()) {
    state.clock.GiveBack(event.given_back, event.time);
    state.window_end += event.given_back;
  }
  const auto before = PositionOf(state);
  const bool fits = std::visit(
      Applier{state, event.seat, event.time, event.given_back}, event.change);
  if (PositionOf(state) != before) state.position_version = state.version;
  return fits;
}

std::string_view PlayerOf(const Event& event, const GameState& later) {
  // Only these two change a seat's player, so they name the player.
  if (const auto* joined = std::get_if<event::Joined>(&event.change))
    return joined->player_id;
  if (const auto* left = std::get_if<event::Left>(&event.change))
    return left->player_id;
  return event.seat ? later.player_id(*event.seat) : std::string_view();
}

MoveResult ResultOfLastMove(const engine::Game& game) {
  if (!game.over()) return MoveResult::kSuccess;
  if (game.status() == engine::GameStatus::kDraw) return MoveResult::kDraw;
  // The turn does not pass at the end.
  return game.winner() == game.turn() ? MoveResult::kWin : MoveResult::kLoss;
}

}  // namespace tictactoe
