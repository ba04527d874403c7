#ifndef CLIENT_RECORDS_GAME_FILE_H_
#define CLIENT_RECORDS_GAME_FILE_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/game.h"

namespace tictactoe::cli {

// A game as `ttt export` writes it and `ttt import` reads it.
struct GameFile {
  // A move, or without a cell the player going out.
  struct Step {
    int seat = 0;
    std::optional<engine::Cell> cell;

    friend bool operator==(const Step&, const Step&) = default;
  };

  // Reads what Write wrote, and plain move lists. `given` are the rules that
  // the user named, if any. The game that comes back is legal; an error names
  // the line and the cause.
  static absl::StatusOr<GameFile> Read(
      std::span<const std::string> texts,
      const std::optional<engine::Rules>& given);
  std::string Write() const;

  friend bool operator==(const GameFile&, const GameFile&) = default;

  engine::Rules rules;
  std::vector<std::string> player_ids;  // Empty for an open seat.
  std::string label;
  std::vector<Step> steps;
  bool draw_agreed = false;
};

}  // namespace tictactoe::cli

#endif  // CLIENT_RECORDS_GAME_FILE_H_
