#ifndef CLIENT_CLI_BOARD_H_
#define CLIENT_CLI_BOARD_H_

#include <map>
#include <string>

#include "client/cli/records/notation.h"
#include "engine/move.h"
#include "tictactoe/v1/game_service.pb.h"

// Boards as text. They have colour if standard output is a terminal and
// NO_COLOR is not set.
namespace tictactoe::cli {

// What to show in free cells, and a line to explain it.
struct Notes {
  std::map<engine::Cell, std::string> cells;
  std::string legend;
};

// Where only some free cells are among the state's legal moves: those, or the
// others if they are fewer.
Notes NotesOnLegalMoves(const v1::GetStateResponse& state);

// With [X] for the last move and *X* for the winning line.
std::string BoardText(const v1::Game& game, const Notation& notation,
                      const Notes& notes = {});

std::string MarkText(const std::string& mark);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_BOARD_H_
