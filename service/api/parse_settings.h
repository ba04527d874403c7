#ifndef SERVICE_API_PARSE_SETTINGS_H_
#define SERVICE_API_PARSE_SETTINGS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "engine/game.h"
#include "service/referee/settings.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// Settings and positions, from requests. As in parse.h, what passes is valid.

absl::StatusOr<Settings> ParseSettings(const v1::CreateGameRequest& request);
absl::StatusOr<Settings> ParseSettings(const v1::CreateMatchRequest& request);
absl::StatusOr<Settings> ParseSettings(
    const v1::JoinOrCreateGameRequest& request);
absl::StatusOr<std::vector<Cells>> ParseOpenings(
    const v1::CreateMatchRequest& request, const engine::Rules& rules);

// The position that `rules` and `moves` describe. An illegal move has the
// reason that Move would give.
absl::StatusOr<engine::Game> ParsePosition(const v1::AnalyzeRequest& request);

}  // namespace tictactoe

#endif  // SERVICE_API_PARSE_SETTINGS_H_
