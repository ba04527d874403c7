#ifndef CLIENT_CLI_VIEW_H_
#define CLIENT_CLI_VIEW_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "client/cli/records/notation.h"
#include "tictactoe/v1/game_service.pb.h"

// Games in words for people. Whatever came from others is made Printable.
namespace tictactoe::cli {

// Who is to move, or who has won and how; and the offer, if one is open.
std::string StatusText(const v1::Game& game);

inline constexpr const char* kDeadlineMoved =
    "An outage has moved the deadline.";

// A line for each person, if the game limits their total time or illegal moves.
std::string AllowancesText(const v1::Game& game);

// One line: the id, the rules and the players.
std::string TitleText(const v1::Game& game);

// Such as "3. ann plays b2."
std::string EventText(const v1::Event& event, const v1::Game& game,
                      const Notation& notation);

int Percent(double points);

// Such as "b2 wins in 3 moves".
std::string EvaluationText(const v1::Evaluation& evaluation,
                           const v1::Game& game, const Notation& notation);

// If a column was typed as a number that the board does not show, which column
// that is. Otherwise empty.
std::string NumberedColumnText(std::string_view typed, const v1::Game& game,
                               const Notation& notation);

// An error in a player's terms. It has yet to be made Printable.
struct ErrorText {
  std::string reason;  // A refusal's, such as "CELL_OCCUPIED".
  std::string words;
};
ErrorText TextOf(const absl::Status& error);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_VIEW_H_
