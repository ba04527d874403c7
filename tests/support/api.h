#ifndef TESTS_SUPPORT_API_H_
#define TESTS_SUPPORT_API_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/proto_time.h"
#include "client/client.h"

// Requests and expectations in Protobuf's text format.
namespace tictactoe::test {

// Converts to any message: client.Move(Text("game_id: 'g' col: ", 3)).
class Text {
 public:
  template <typename... Pieces>
  explicit Text(const Pieces&... pieces) : text_(absl::StrCat(pieces...)) {}

  template <std::derived_from<google::protobuf::Message> Message>
  operator Message() const {  // NOLINT(google-explicit-constructor)
    Message message;
    ParseInto(message);
    return message;
  }

  void ParseInto(google::protobuf::Message& message) const;

 private:
  std::string text_;
};

// Empty if `message` has all that `expected` says; otherwise how they differ. A
// zero or false in a field without presence says nothing: check those directly.
std::string Mismatch(const google::protobuf::Message& message,
                     std::string_view expected);

template <typename Message>
std::string Mismatch(const absl::StatusOr<Message>& result,
                     std::string_view expected) {
  return result.ok() ? Mismatch(*result, expected) : result.status().ToString();
}

client::Client Connect(const std::string& address,
                       client::Options options = {});

// A move by row and column.
absl::StatusOr<v1::MoveResponse> Play(const client::Client& client,
                                      std::string_view game_id,
                                      std::string_view player_id, int row,
                                      int col);

// Plays cells such as "00 11 01" in turn, and returns the last response.
absl::StatusOr<v1::MoveResponse> PlayAll(const client::Client& client,
                                         std::string_view game_id,
                                         std::string_view cells);

// Of a page.
template <typename Response>
std::vector<std::string> IdsOf(const Response& page) {
  std::vector<std::string> game_ids;
  for (const v1::Game& game : page.games()) game_ids.push_back(game.game_id());
  return game_ids;
}

// Of all the pages.
v1::ListGamesResponse Listed(const client::Client& client,
                             v1::ListGamesRequest request);
std::vector<std::string> ListedIds(const client::Client& client,
                                   v1::ListGamesRequest request);

// The game once it is over and its result is final.
absl::StatusOr<v1::Game> FinalGame(const client::Client& client,
                                   std::string_view game_id);

}  // namespace tictactoe::test

#define EXPECT_HAS(result, expected) \
  EXPECT_EQ(::tictactoe::test::Mismatch(result, expected), "")

#endif  // TESTS_SUPPORT_API_H_
