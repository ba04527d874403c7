#ifndef SERVICE_REFEREE_COMMAND_H_
#define SERVICE_REFEREE_COMMAND_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

namespace tictactoe {
namespace action {

struct Join {};
struct Move {
  std::optional<int> row;  // May be left out under gravity.
  int col = 0;
};
struct Undo {
  std::optional<int> to_move_count;
};
struct OfferDraw {};
struct Answer {
  int64_t offer_version = 0;
  bool accept = false;
};
struct Resign {};

}  // namespace action

using Action = std::variant<action::Join, action::Move, action::Undo,
                            action::OfferDraw, action::Answer, action::Resign>;

// What a player asks of a game. The views are of the request.
struct Command {
  std::string_view player_id;
  Action action;
  std::string_view request_id;
  int64_t expected_version = 0;  // 0 for any.
  bool from_bot = false;  // The server's own bots set this; callers cannot.
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_COMMAND_H_
