#ifndef CLIENT_CLI_VENUE_H_
#define CLIENT_CLI_VENUE_H_

#include <memory>
#include <string>
#include <tuple>

#include "client/cli/board.h"
#include "client/cli/records/game_file.h"
#include "client/client.h"
#include "service/referee/command.h"

namespace tictactoe::cli {

// It rises with each version, and within one when an outage moves the deadline.
inline auto Recency(const v1::Game& game) {
  return std::tuple(game.version(), game.deadline().seconds(),
                    game.deadline().nanos());
}

// Where `ttt play` plays: in this process, or on a server.
class Venue {
 public:
  virtual ~Venue() = default;

  // The game as it stands. Fails if it can no longer be followed.
  virtual absl::StatusOr<v1::Game> Look() = 0;

  // Readable when Look may have something new; -1 if only we change the game.
  virtual int changes() const { return -1; }

  // On the legal moves of a game that Look has just given.
  virtual Notes NotesOn(const v1::Game& game) = 0;

  // Any action that a seated player may take.
  virtual absl::Status Do(const std::string& player_id,
                          const Action& action) = 0;

  // Whether the referee would take an undo from the player now.
  virtual bool MayUndo(const std::string& player_id) = 0;

  virtual absl::StatusOr<v1::AnalyzeResponse> Hint() = 0;
  virtual absl::StatusOr<GameFile> File() = 0;
};

absl::StatusOr<std::unique_ptr<Venue>> NewLocalVenue(
    const v1::CreateGameRequest& setup);

std::unique_ptr<Venue> NewRemoteVenue(client::Client client, v1::Game game);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_VENUE_H_
