#ifndef CLIENT_RECORDS_TITLES_H_
#define CLIENT_RECORDS_TITLES_H_

#include <string_view>

#include "engine/rules.h"

// Which lines above the moves may be skipped. In doubt, none: a refusal costs a
// "#", and a skipped move or header gives a wrong game.
namespace tictactoe::cli {

// Whether skipping the line could lose a move.
bool MayHoldMove(std::string_view line, const engine::Rules& rules);

// It has words, and cannot hold a move.
bool IsTitle(std::string_view line, const engine::Rules& rules);

// Whether a title or a comment could say what the numbers of `first_moves` are,
// other than a row and then a column.
bool MayBeHeader(std::string_view line, std::string_view first_moves);

}  // namespace tictactoe::cli

#endif  // CLIENT_RECORDS_TITLES_H_
