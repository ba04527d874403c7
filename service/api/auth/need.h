#ifndef SERVICE_API_AUTH_NEED_H_
#define SERVICE_API_AUTH_NEED_H_

#include <optional>
#include <string_view>
#include <type_traits>

#include "absl/status/status.h"
#include "service/referee/tokens.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// What a request asks of its caller's credential. The views are of the request.
struct Need {
  enum class Kind : uint8_t {
    kBackendWrite,  // Only for a key that may write.
    kBackendRead,   // For any key.
    kPlay,          // A player acts in one game.
    kLook,          // It reads one game or match.
    kList,          // It reads the games of a player or a label.
  };
  bool writes() const {
    return kind == Kind::kBackendWrite || kind == Kind::kPlay;
  }

  Kind kind = Kind::kBackendWrite;
  std::string_view game_id;
  std::string_view match_id;
  std::string_view player_id;
  std::string_view next_player_id;
  std::string_view label;
};

template <typename T, typename... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

// A request that is not listed here needs a key that may write.
template <typename Request>
Need NeedOf(const Request& request) {
  using enum Need::Kind;
  if constexpr (OneOf<Request, v1::MoveRequest, v1::UndoRequest,
                      v1::ResignRequest, v1::OfferDrawRequest,
                      v1::AnswerOfferRequest, v1::LeaveGameRequest>) {
    return {.kind = kPlay,
            .game_id = request.game_id(),
            .player_id = request.player_id()};
  } else if constexpr (OneOf<Request, v1::GetStateRequest,
                             v1::WatchGameRequest>) {
    return {.kind = kLook, .game_id = request.game_id()};
  } else if constexpr (OneOf<Request, v1::GetMatchRequest>) {
    return {.kind = kLook, .match_id = request.match_id()};
  } else if constexpr (OneOf<Request, v1::ListGamesRequest>) {
    return {.kind = kList,
            .player_id = request.player_id(),
            .next_player_id = request.next_player_id(),
            .label = request.label()};
  } else if constexpr (OneOf<Request, v1::WatchGamesRequest>) {
    return {.kind = kList,
            .player_id = request.player_id(),
            .label = request.label()};
  } else if constexpr (OneOf<Request, v1::ListResultsRequest>) {
    return {.kind = kList, .label = request.label()};
  } else if constexpr (OneOf<Request, v1::ListEventsRequest,
                             v1::AnalyzeRequest>) {
    return {.kind = kBackendRead};
  } else {
    return {};
  }
}

// WRONG_SEAT if the request alone shows that the token does not allow it. The
// keeper checks the rest against the game. A list for one label narrows a token
// for all games to that label.
absl::Status FitToNeed(Grant& grant, const Need& need);

}  // namespace tictactoe

#endif  // SERVICE_API_AUTH_NEED_H_
