#include "tests/support/api.h"

#include <memory>

#include "absl/log/check.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "google/protobuf/text_format.h"
#include "google/protobuf/util/message_differencer.h"

namespace tictactoe::test {

using google::protobuf::util::MessageDifferencer;

void Text::ParseInto(google::protobuf::Message& message) const {
  CHECK(google::protobuf::TextFormat::ParseFromString(text_, &message))
      << text_;
}

std::string Mismatch(const google::protobuf::Message& message,
                     std::string_view expected) {
  const std::unique_ptr<google::protobuf::Message> wanted(message.New());
  Text(expected).ParseInto(*wanted);
  MessageDifferencer differencer;
  differencer.set_scope(MessageDifferencer::PARTIAL);
  if (differencer.Compare(*wanted, message)) return "";
  return absl::StrCat("wanted ", wanted->ShortDebugString(), " in ",
                      message.ShortDebugString());
}

client::Client Connect(const std::string& address, client::Options options) {
  options.server = address;
  return client::Client::Create(options).value();
}

absl::StatusOr<v1::MoveResponse> Play(const client::Client& client,
                                      std::string_view game_id,
                                      std::string_view player_id, int row,
                                      int col) {
  v1::MoveRequest request;
  request.set_game_id(game_id);
  request.set_player_id(player_id);
  request.set_row(row);
  request.set_col(col);
  return client.Move(request);
}

absl::StatusOr<v1::MoveResponse> PlayAll(const client::Client& client,
                                         std::string_view game_id,
                                         std::string_view cells) {
  ASSIGN_OR_RETURN(const auto state,
                   client.GetState(Text("game_id: '", game_id, "'")));
  v1::MoveResponse last;
  *last.mutable_game() = state.game();
  for (const std::string_view cell : absl::StrSplit(cells, ' ')) {
    ASSIGN_OR_RETURN(last, Play(client, game_id, last.game().next_player_id(),
                                cell[0] - '0', cell[1] - '0'));
  }
  return last;
}

absl::StatusOr<v1::Game> FinalGame(const client::Client& client,
                                   std::string_view game_id) {
  v1::Game game;
  RETURN_IF_ERROR(client.WatchGame(Text("game_id: '", game_id, "'"),
                                   [&](const auto& message) {
                                     game = message.game();
                                     return true;
                                   }));
  return game;
}

v1::ListGamesResponse Listed(const client::Client& client,
                             v1::ListGamesRequest request) {
  v1::ListGamesResponse all;
  do {
    const v1::ListGamesResponse page = client.ListGames(request).value();
    all.MergeFrom(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

std::vector<std::string> ListedIds(const client::Client& client,
                                   v1::ListGamesRequest request) {
  return IdsOf(Listed(client, std::move(request)));
}

}  // namespace tictactoe::test
