#ifndef SERVICE_REFEREE_UNDO_AND_OFFERS_H_
#define SERVICE_REFEREE_UNDO_AND_OFFERS_H_

#include "absl/status/statusor.h"
#include "service/referee/command.h"
#include "service/referee/event.h"
#include "service/referee/game_state.h"

// The referee's judgement of undos, offers and answers. Decide has checked the
// player, the version and the stage of the game.
namespace tictactoe {

absl::StatusOr<Change> DecideUndo(const GameState& state, Seat seat,
                                  const action::Undo& undo);

absl::StatusOr<Change> DecideDrawOffer(const GameState& state, Seat seat);

absl::StatusOr<Change> DecideAnswer(const GameState& state, Seat seat,
                                    const action::Answer& answer);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_UNDO_AND_OFFERS_H_
