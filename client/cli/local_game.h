#ifndef CLIENT_CLI_LOCAL_GAME_H_
#define CLIENT_CLI_LOCAL_GAME_H_

#include <string_view>
#include <utility>
#include <vector>

#include "client/cli/records/game_file.h"
#include "engine/bot/bot.h"
#include "service/referee/command.h"
#include "service/referee/game_state.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::cli {

// A game without a server. The service's own referee judges it and its own
// renderer shows it, so it differs in one thing: no time passes.
class LocalGame {
 public:
  static absl::StatusOr<LocalGame> Create(const v1::CreateGameRequest& setup);

  // The setup has the file's initial moves.
  static absl::StatusOr<LocalGame> Replay(const v1::CreateGameRequest& setup,
                                          const GameFile& file);

  // For a person or for a bot. A refusal changes nothing.
  absl::Status Do(std::string_view player_id, const Action& action);
  bool Allows(std::string_view player_id, const Action& action) const;

  // Until a person is to move, or the game is over.
  absl::Status LetBotsMove(bot::Bot& bot);

  const engine::Game& position() const { return state_.game; }
  // With its moves and its legal moves.
  v1::GetStateResponse State() const;
  GameFile File() const;

 private:
  explicit LocalGame(GameState state) : state_(std::move(state)) {}

  absl::StatusOr<Event> Judge(std::string_view player_id,
                              const Action& action) const;

  GameState state_;
  std::vector<v1::Event> events_;
};

// As a server would answer. Fails unless two players are in mid-game.
absl::StatusOr<v1::AnalyzeResponse> AnalyzeLocally(bot::Bot& bot,
                                                   const engine::Game& position,
                                                   bool each_move,
                                                   double seconds);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_LOCAL_GAME_H_
