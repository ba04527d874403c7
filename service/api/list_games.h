#ifndef SERVICE_API_LIST_GAMES_H_
#define SERVICE_API_LIST_GAMES_H_

#include "service/store/store.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// Answers from the store, past the registry, so that paging unloads nothing.
// An unreadable game is left out.
Task<absl::Status> ListGames(Store& store, const v1::ListGamesRequest& request,
                             v1::ListGamesResponse& response);

}  // namespace tictactoe

#endif  // SERVICE_API_LIST_GAMES_H_
