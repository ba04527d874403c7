#ifndef CLIENT_CLI_JSON_FILE_H_
#define CLIENT_CLI_JSON_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tictactoe/v1/game_service.pb.h"

// Games as `ttt export --format json` writes them.
namespace tictactoe::cli {

bool OpensJson(const std::vector<std::string>& lines);

// The `wanted` one of the file's games, from 1. It is fit for FileOf, but its
// moves have yet to be judged.
absl::StatusOr<v1::GetStateResponse> ReadJson(
    const std::vector<std::string>& lines, std::optional<int> wanted);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_JSON_FILE_H_
