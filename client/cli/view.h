#ifndef CLIENT_CLI_VIEW_H_
#define CLIENT_CLI_VIEW_H_

#include <map>
#include <string>

#include "engine/move.h"
#include "tictactoe/v1/game_service.pb.h"

// Games as text for people. Whatever came from others is made Printable.
namespace tictactoe::cli {

// The board, with both kinds of coordinates around it, [X] for the last move
// and *X* for the winning line. `notes` go into free cells. It has colour if
// standard output is a terminal and NO_COLOR is not set.
std::string BoardText(const v1::Game& game,
                      const std::map<engine::Cell, std::string>& notes = {});

// Who is to move, or who has won and how; and the offer, if one is open.
std::string StatusText(const v1::Game& game);

// One line: the id, the rules and the players.
std::string TitleText(const v1::Game& game);

std::string EventText(const v1::Event& event);

// Such as "b2 wins in 3 moves".
std::string EvaluationText(const v1::Evaluation& evaluation);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_VIEW_H_
