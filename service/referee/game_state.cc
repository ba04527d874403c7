#include "service/referee/game_state.h"

#include <algorithm>
#include <utility>

namespace tictactoe {
namespace {

// Starts the clock of whoever is to move. Bots have none.
void BeginTurn(GameState& state, absl::Time now) {
  const int seat = state.SeatToMove();
  if (seat != kNoSeat && !state.is_bot(seat)) state.clock.Start(seat, now);
}

// One overload for each kind of change.
struct Applier {
  bool operator()(const event::Created& /*created*/) const { return false; }

  bool operator()(const event::Joined& joined) const {
    if (seat != state.SeatOf("") || joined.player_id.empty()) return false;
    state.player_ids[seat] = joined.player_id;
    BeginTurn(state, now);
    return true;
  }

  bool operator()(const event::Moved& moved) const {
    if (seat != state.SeatToMove() ||
        state.game.Play(moved.cell) != engine::Legality::kLegal) {
      return false;
    }
    state.clock.Stop(now);
    state.clock.AddIncrement(seat);
    state.offer.reset();
    state.have_offered.reset();
    if (state.game.over()) {
      const bool won = state.Winner() != kNoSeat;
      End(won ? EndReason::kLine : EndReason::kBoardFull, !CanUndoTheEnd());
    }
    BeginTurn(state, now);
    return true;
  }

  bool operator()(const event::Undone& undone) const {
    if (undone.to_move_count < state.game.undo_floor()) return false;
    state.clock.Stop(now);
    while (state.game.move_count() > undone.to_move_count) {
      state.clock.RemoveIncrement(
          engine::SeatOf(state.game.moves().back().mark()));
      state.game.Undo();
    }
    state.offer.reset();
    state.end_reason = EndReason::kNone;
    BeginTurn(state, now);
    return !state.game.over();
  }

  bool operator()(const event::Offered& offered) const {
    state.offer = Offer{offered, seat, state.version, state.OtherPeople(seat)};
    state.have_offered[seat] = true;
    return true;
  }

  bool operator()(const event::Answered& answered) const {
    if (!state.offer) return false;
    state.offer->awaited[seat] = false;
    if (!answered.accept) {
      state.offer.reset();
    } else if (state.offer->awaited.none()) {
      // Only a draw gets here: the last acceptance of an undo is an Undone.
      End(EndReason::kAgreement, /*final=*/true);
    }
    return true;
  }

  bool operator()(event::Resigned /*resigned*/) const {
    return TakeOut(EndReason::kResignation);
  }

  bool operator()(event::TimedOut /*timed_out*/) const {
    return TakeOut(EndReason::kTimeout);
  }

  bool operator()(event::ClockRestarted /*restarted*/) const {
    BeginTurn(state, now);
    return true;
  }

  bool operator()(event::Finalized /*finalized*/) const {
    state.offer.reset();
    state.result_is_final = true;
    return state.over();
  }

  bool TakeOut(EndReason reason) const {
    const bool was_to_move = seat == state.SeatToMove();
    if (!state.game.Retire(engine::MarkOfSeat(seat))) return false;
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
    state.end_time = now;
    state.result_is_final = final;
  }

  bool CanUndoTheEnd() const {
    return state.settings().undo_policy != UndoPolicy::kDisabled &&
           state.settings().undo_window > absl::ZeroDuration() &&
           state.OtherPeople(kNoSeat).any();
  }

  GameState& state;
  int seat;
  absl::Time now;
};

}  // namespace

GameState::GameState(std::shared_ptr<const GameSetup> created_from,
                     absl::Time time)
    : setup(std::move(created_from)),
      game(*engine::Game::Create(settings().rules)),
      clock(settings().clock, settings().rules.players),
      create_time(time),
      update_time(time) {
  player_ids.reserve(settings().players.size());
  for (const Player& player : settings().players)
    player_ids.push_back(player.id);
  BeginTurn(*this, time);
}

int GameState::SeatOf(std::string_view player_id) const {
  const auto found = std::ranges::find(player_ids, player_id);
  if (found == player_ids.end()) return kNoSeat;
  return static_cast<int>(found - player_ids.begin());
}

int GameState::SeatToMove() const {
  return over() || waiting() ? kNoSeat : engine::SeatOf(game.turn());
}

bool GameState::BotToMove() const {
  const int seat = SeatToMove();
  return seat != kNoSeat && is_bot(seat);
}

Phase GameState::phase() const {
  if (!over()) return waiting() ? Phase::kWaiting : Phase::kInProgress;
  if (Winner() != kNoSeat)
    return result_is_final ? Phase::kFinalWin : Phase::kWin;
  return result_is_final ? Phase::kFinalDraw : Phase::kDraw;
}

Seats GameState::OtherPeople(int seat) const {
  Seats people;
  for (int other = 0; other < seats(); ++other) {
    people[other] = other != seat && !is_bot(other) && !is_out(other);
  }
  return people;
}

std::optional<absl::Time> GameState::Deadline() const {
  if (result_is_final) return std::nullopt;
  return over() ? end_time + settings().undo_window : clock.Deadline();
}

bool Apply(const Event& event, GameState& state) {
  const bool seat_fits = std::holds_alternative<event::Finalized>(event.change)
                             ? event.seat == kNoSeat
                             : event.seat >= 0 && event.seat < state.seats();
  if (state.result_is_final || !seat_fits) return false;
  ++state.version;
  state.update_time = event.time;
  return std::visit(Applier{state, event.seat, event.time}, event.change);
}

}  // namespace tictactoe
