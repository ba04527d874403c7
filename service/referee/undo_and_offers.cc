#include "service/referee/undo_and_offers.h"

#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

Seat Mover(const GameState& state, int move) {
  return Seat(state.game.moves()[move].mark());
}

// The move count to return to.
absl::StatusOr<int> UndoTarget(const GameState& state, Seat seat,
                               const action::Undo& undo) {
  const int moves = state.game.move_count();
  if (moves == 0) return Refuse(reason::kNothingToUndo, "nobody has moved");
  if (undo.to_move_count) {
    if (*undo.to_move_count < moves) return *undo.to_move_count;
    return Refuse(reason::kNothingToUndo, "move_count is only ", moves);
  }
  for (int move = moves - 1; move >= 0; --move) {
    if (Mover(state, move) == seat) return move;
  }
  const bool by_consent = state.settings().undo_policy == UndoPolicy::kConsent;
  return Refuse(by_consent ? reason::kNothingToUndo : reason::kNotYourMove,
                "you have not moved");
}

// OK if the moves from `target` on are the seat's own and bots' replies.
absl::Status CheckOwnMoves(const GameState& state, Seat seat, int target) {
  for (int move = state.game.move_count() - 1; move >= target; --move) {
    const Seat mover = Mover(state, move);
    if (mover != seat && (move == target || !state.is_bot(mover))) {
      return Refuse(reason::kNotYourMove, "move ", move + 1, " is ",
                    state.player_id(mover), "'s");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Change> MakeOffer(const GameState& state, Seat seat,
                                 event::Offered offered) {
  if (!state.have_offered.contains(seat)) return offered;
  return Refuse(reason::kOfferNotAllowed,
                "you have made an offer since the last move");
}

}  // namespace

absl::StatusOr<Change> DecideUndo(const GameState& state, Seat seat,
                                  const action::Undo& undo) {
  const UndoPolicy policy = state.settings().undo_policy;
  if (policy == UndoPolicy::kDisabled) {
    return Refuse(reason::kUndoNotAllowed, "undo is disabled in this game");
  }
  if (state.is_out(seat)) {
    return Refuse(reason::kUndoNotAllowed, "you are out of the game");
  }
  ASSIGN_OR_RETURN(const int target, UndoTarget(state, seat, undo));
  if (target < state.initial_move_count()) {
    return Refuse(reason::kUndoNotAllowed,
                  "the game was created with its first ",
                  state.initial_move_count(), " moves");
  }
  if (target < state.game.undo_floor()) {
    return Refuse(
        reason::kUndoNotAllowed,
        "an undo cannot bring back the player who went out after move ",
        state.game.undo_floor());
  }
  if (policy == UndoPolicy::kLastMover) {
    RETURN_IF_ERROR(CheckOwnMoves(state, seat, target));
  } else if (!state.OtherPeople(seat).empty()) {  // Bots always consent.
    return MakeOffer(state, seat, {OfferKind::kUndo, target});
  }
  return event::Undone{.to_move_count = target, .spares_an_increment = true};
}

absl::StatusOr<Change> DecideDrawOffer(const GameState& state, Seat seat) {
  if (state.is_out(seat)) {
    return Refuse(reason::kOfferNotAllowed, "you are out of the game");
  }
  for (const Seat other : state.seats()) {
    if (state.is_bot(other)) {
      return Refuse(reason::kOfferNotAllowed, state.player_id(other),
                    " is a bot, and bots take no draws");
    }
  }
  return MakeOffer(state, seat, {OfferKind::kDraw});
}

absl::StatusOr<Change> DecideAnswer(const GameState& state, Seat seat,
                                    const action::Answer& answer) {
  if (!state.offer) return Refuse(reason::kNoSuchOffer, "no offer is open");
  const Offer& offer = *state.offer;
  if (offer.version != answer.offer_version) {
    return Refuse(reason::kNoSuchOffer, "the open offer has version ",
                  offer.version);
  }
  if (!offer.awaited.contains(seat)) {
    return Refuse(reason::kNoSuchOffer, "the offer does not await your answer");
  }
  if (answer.accept && offer.terms.kind == OfferKind::kUndo &&
      offer.awaited.size() == 1) {
    return event::Undone{offer.terms.to_move_count, offer.version,
                         /*spares_an_increment=*/true};
  }
  return event::Answered{offer.version, answer.accept};
}

}  // namespace tictactoe
