#ifndef CLIENT_CLI_CONVERT_H_
#define CLIENT_CLI_CONVERT_H_

#include <cmath>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/cli/records/notation.h"
#include "engine/rules.h"
#include "tictactoe/v1/game_service.pb.h"

// Between the engine's values and the protos.
namespace tictactoe::cli {

inline engine::Rules RulesOf(const v1::Game& game) {
  const v1::Rules& rules = game.rules();
  return {rules.rows(),
          rules.cols(),
          rules.win_length(),
          rules.gravity(),
          rules.exact_length(),
          game.players_size(),
          static_cast<engine::Variant>(rules.variant())};
}

inline v1::Rules ToProto(const engine::Rules& rules) {
  v1::Rules proto;
  proto.set_rows(rules.rows);
  proto.set_cols(rules.cols);
  proto.set_win_length(rules.win_length);
  proto.set_gravity(rules.gravity);
  proto.set_exact_length(rules.exact_length);
  proto.set_variant(static_cast<v1::Variant>(rules.variant));
  return proto;
}

// For any message with a row and a column.
template <typename Message>
engine::Cell CellOf(const Message& message) {
  return {message.row(), message.col()};
}

template <typename Message>
void SetSpot(Spot spot, Message& message) {
  if (spot.row) message.set_row(*spot.row);
  message.set_col(spot.col);
}

template <typename Message>
void SetCell(engine::Cell cell, Message& message) {
  SetSpot({cell.row, cell.col}, message);
}

inline void SetSeconds(double seconds, google::protobuf::Duration& duration) {
  const int64_t micros = std::llround(seconds * 1e6);
  duration.set_seconds(micros / 1'000'000);
  duration.set_nanos(static_cast<int>(micros % 1'000'000) * 1000);
}

// The name of an enum's value, from its prefix and a word such as "last-mover".
inline std::string EnumName(std::string_view prefix, std::string_view word) {
  return absl::StrCat(
      prefix, absl::StrReplaceAll(absl::AsciiStrToUpper(word), {{"-", "_"}}));
}

// A request about a game, and for a write its player.
template <typename Request>
Request About(std::string_view game_id) {
  Request request;
  request.set_game_id(game_id);
  return request;
}

template <typename Request>
Request By(std::string_view game_id, std::string_view player_id) {
  auto request = About<Request>(game_id);
  request.set_player_id(player_id);
  return request;
}

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_CONVERT_H_
