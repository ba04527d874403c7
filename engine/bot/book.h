#ifndef ENGINE_BOT_BOOK_H_
#define ENGINE_BOT_BOOK_H_

#include <optional>

#include "engine/game.h"

namespace tictactoe::bot {

// A proven winning move for the first player of Connect Four, in the openings
// that take the solver too long. //engine/bot:make_book writes the list.
std::optional<engine::Cell> BookMove(const engine::Game& game);

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_BOOK_H_
