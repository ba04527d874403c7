// The calls that go on until they are stopped.

#include <string>

#include "client/client.h"
#include "client/connection.h"

namespace tictactoe::client {

absl::Status Client::WatchGame(
    v1::WatchGameRequest request,
    absl::FunctionRef<bool(const v1::WatchGameResponse&)> on_message,
    const std::stop_token& stop) const {
  Backoff backoff(connection_->options);
  std::string uid;
  while (true) {
    grpc::ClientContext context;
    connection_->Authorize(context);
    const std::stop_callback on_stop(stop, [&] { context.TryCancel(); });
    const auto stream = connection_->stub->WatchGame(&context, request);
    stream->WaitForInitialMetadata();
    const absl::Time opened = absl::Now();

    v1::WatchGameResponse message;
    bool heard = false;
    bool wanted = true;
    bool replaced = false;
    while (wanted && stream->Read(&message)) {
      if (!message.heartbeat()) {
        replaced = !uid.empty() && uid != message.game().uid();
        uid = message.game().uid();
        request.set_after_version(message.game().version());
      }
      heard = true;
      wanted = !replaced && on_message(message);
    }
    if (!wanted) context.TryCancel();
    absl::Status status = ToStatus(stream->Finish());
    // While we were away the game was deleted, and another took its id.
    if (replaced ||
        (!uid.empty() && ReasonOf(status) == v1::REASON_VERSION_NOT_REACHED)) {
      return Refused(grpc::NOT_FOUND, "GAME_NOT_FOUND", "the game was deleted");
    }
    if (!wanted) return absl::OkStatus();
    if (stop.stop_requested())
      return absl::CancelledError("the watch was stopped");
    // A stream that worked for a while starts the deadline afresh.
    if (heard || absl::Now() - opened > absl::Seconds(1))
      backoff = Backoff(connection_->options);
    if (!backoff.Retries(status)) return status;
  }
}

absl::Status Client::FollowResults(
    v1::ListResultsRequest request,
    absl::FunctionRef<bool(const v1::ListResultsResponse&)> on_page,
    const std::stop_token& stop) const {
  // Short of the minute after which proxies give up.
  if (request.wait().seconds() == 0 && request.wait().nanos() == 0)
    request.mutable_wait()->set_seconds(20);
  while (true) {
    const auto page = connection_->Call(&Stub::ListResults, request,
                                        TimeFor(request.wait()), stop);
    if (stop.stop_requested())
      return absl::CancelledError("the following was stopped");
    if (!page.ok()) return page.status();
    if (!page->games().empty() && !on_page(*page)) return absl::OkStatus();
    request.set_cursor(page->next_cursor());
  }
}

}  // namespace tictactoe::client
