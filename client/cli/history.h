#ifndef CLIENT_CLI_HISTORY_H_
#define CLIENT_CLI_HISTORY_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "client/cli/records/game_file.h"
#include "service/referee/command.h"
#include "tictactoe/v1/game_service.pb.h"

// From a game to what a file holds of it, and from that to a game again.
namespace tictactoe::cli {

// `history` has the game's moves and all its events.
GameFile FileOf(const v1::GetStateResponse& history);

// The file's game with its initial moves.
v1::CreateGameRequest SetupOf(const GameFile& file);

// What takes the game from that setup to the file's end, until `act` fails. An
// ending that no player can bring about is a ruling whose note says what it
// was.
absl::Status ForEachAction(
    const GameFile& file,
    absl::FunctionRef<absl::Status(std::string_view player_id, const Action&)>
        act);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_HISTORY_H_
