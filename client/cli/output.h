#ifndef CLIENT_CLI_OUTPUT_H_
#define CLIENT_CLI_OUTPUT_H_

#include <string_view>

#include "client/cli/board.h"
#include "client/cli/commands.h"
#include "client/cli/fetch.h"
#include "client/client.h"

// What the commands print.
namespace tictactoe::cli {

// Fails if the text could not be written whole, as on a full disk.
absl::Status PrintAll(std::string_view text);

// As Protobuf JSON, on one line.
absl::Status PrintJson(const google::protobuf::Message& message);

// The title, the board and the status.
void PrintGame(const v1::Game& game, const Notation& notation,
               const Notes& notes = {});

// For any response that has a game.
template <typename Response>
absl::Status Print(const absl::StatusOr<Response>& response,
                   const client::Client& client, const Arguments& arguments) {
  if (!response.ok()) return response.status();
  if (arguments.json) return PrintJson(*response);
  PrintGame(response->game(), arguments.notation,
            FetchNotes(client, response->game()));
  return absl::OkStatus();
}

// "ttt: " and the text, made Printable, on standard error.
void Tell(std::string_view text);

// A line on standard error that rewrites itself, if that is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view what) : what_(what) {}
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine();

  // Without a total, only that the work is under way.
  void Show(int64_t done = 0, int64_t total = 0) const;

 private:
  std::string_view what_;
};

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_OUTPUT_H_
