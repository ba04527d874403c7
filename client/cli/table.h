#ifndef CLIENT_CLI_TABLE_H_
#define CLIENT_CLI_TABLE_H_

#include <memory>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/records/notation.h"

namespace tictactoe::cli {

// Where `ttt play` plays: on the engine, or on a server.
class Table {
 public:
  virtual ~Table() = default;

  // The game as it stands. Fails if it can no longer be followed.
  virtual absl::StatusOr<v1::Game> Look() = 0;

  // Readable when Look may have something new; -1 if only we change the game.
  virtual int changes() const { return -1; }

  virtual absl::Status Move(const std::string& player_id, Spot spot) = 0;
  virtual absl::Status Undo(const std::string& player_id) = 0;
  virtual absl::Status Resign(const std::string& player_id) = 0;
  virtual absl::Status Answer(const std::string& player_id,
                              int64_t offer_version, bool accept) = 0;
  virtual absl::StatusOr<v1::Evaluation> Hint() = 0;
};

// `setup` has its players, and its rules resolved.
absl::StatusOr<std::unique_ptr<Table>> NewLocalTable(
    const v1::CreateGameRequest& setup);

std::unique_ptr<Table> NewRemoteTable(client::Client client, v1::Game game);

// Talks to the people with `our_ids` on the standard streams, until the game or
// the input ends.
absl::Status PlayAt(Table& table, const std::vector<std::string>& our_ids);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_TABLE_H_
