#ifndef SERVICE_GAMES_UNDO_AND_OFFERS_H_
#define SERVICE_GAMES_UNDO_AND_OFFERS_H_

#include "absl/status/statusor.h"
#include "service/games/command.h"
#include "service/games/event.h"
#include "service/games/game_state.h"

// The referee's judgement of undos, offers and answers. Decide has checked the
// player, the version and the stage of the game.
namespace tictactoe {

absl::StatusOr<Change> DecideUndo(const GameState& state, int seat,
                                  const action::Undo& undo);

absl::StatusOr<Change> DecideDrawOffer(const GameState& state, int seat);

absl::StatusOr<Change> DecideAnswer(const GameState& state, int seat,
                                    const action::Answer& answer);

}  // namespace tictactoe

#endif  // SERVICE_GAMES_UNDO_AND_OFFERS_H_
