// The calls that go on until they are stopped.

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"
#include "client/client.h"
#include "client/cpp/connection.h"
#include "client/cpp/known_games.h"

namespace tictactoe::client {
namespace {

// Behind a proxy, only a message shows that the server is still there.
constexpr absl::Duration kQuiet = absl::Seconds(5);

// Asks for as many heartbeats as the library needs, and picks those that the
// caller wants.
class Heartbeats {
 public:
  explicit Heartbeats(google::protobuf::Duration& asked) {
    const absl::Duration wanted = DurationOf(asked);
    if (wanted != absl::ZeroDuration()) {
      every_ = std::max<int64_t>(1, absl::Ceil(wanted, kQuiet) / kQuiet);
      interval_ = wanted / every_;
    }
    if (every_ != 1) asked = ToProto(interval_);
  }

  absl::Duration silence() const {
    return std::max(interval_, absl::ZeroDuration()) + kSilence;
  }

  template <typename Response>
  bool IsSpare(const Response& message) {
    in_a_row_ = message.heartbeat() ? in_a_row_ + 1 : 0;
    return message.heartbeat() && (every_ == 0 || in_a_row_ % every_ != 0);
  }

 private:
  absl::Duration interval_ = kQuiet;
  int64_t every_ = 0;
  int64_t in_a_row_ = 0;
};

}  // namespace

absl::StatusOr<v1::Game> Client::Connection::LookUp(
    const std::string& game_id, const std::stop_token& stop) const {
  v1::GetStateRequest request;
  request.set_game_id(game_id);
  v1::GetStateResponse state;
  RETURN_IF_ERROR(
      Send(&Stub::GetState, request, state, kQuiet + kSilence, stop));
  return std::move(*state.mutable_game());
}

template <typename Request, typename Response, typename OnPage>
absl::Status Client::Connection::Follow(Method<Request, Response> method,
                                        Request& request, OnPage on_page,
                                        const std::stop_token& stop) const {
  const auto follow = [&](bool& begun) -> absl::Status {
    // The first call does not wait, and so shows at once that the service is
    // there.
    for (request.clear_wait();; *request.mutable_wait() = ToProto(kQuiet)) {
      Response page;
      RETURN_IF_ERROR(Send(method, request, page, kQuiet + kSilence, stop));
      begun = true;
      if (!on_page(page)) return absl::OkStatus();
      request.set_cursor(page.next_cursor());
    }
  };
  return Reopening(follow, stop);
}

absl::Status Client::WatchGame(
    v1::WatchGameRequest request,
    absl::FunctionRef<bool(const v1::WatchGameResponse&)> on_message,
    const std::stop_token& stop) const {
  Heartbeats heartbeats(*request.mutable_heartbeat());
  Known last;
  const auto follow = [&](bool& begun) -> absl::Status {
    // This stream may break before it has shown which game has the id.
    if (request.after_version() > 0 && request.uid().empty()) {
      ASSIGN_OR_RETURN(const v1::Game game,
                       connection_->LookUp(request.game_id(), stop));
      request.set_uid(game.uid());
    }
    const auto read = [&](const v1::WatchGameResponse& message) {
      begun = true;
      if (heartbeats.IsSpare(message)) return true;
      if (!message.has_game()) return on_message(message);
      const v1::Game& game = message.game();
      // A resumed stream may report a deadline that the caller has had.
      const Known before = std::exchange(last, Known::Of(game));
      if (before == last) return true;
      request.set_uid(game.uid());
      request.set_after_version(game.version());
      *request.mutable_after_time() = game.update_time();
      return on_message(message);
    };
    return connection_->Stream(&Stub::PrepareAsyncWatchGame, request,
                               heartbeats.silence(), read, stop);
  };
  return connection_->Reopening(follow, stop);
}

absl::Status Client::WatchGames(
    const v1::WatchGamesRequest& request,
    absl::FunctionRef<bool(const v1::WatchGamesResponse&)> on_message,
    const std::stop_token& stop) const {
  v1::WatchGamesRequest sent = request;
  sent.set_report_deletions(true);
  Heartbeats heartbeats(*sent.mutable_heartbeat());
  KnownGames known(request);
  bool opening = true;

  const auto pass_deletion = [&](const std::string& game_id) {
    v1::WatchGamesResponse message;
    message.set_deleted_game_id(game_id);
    known.Forget(game_id);
    return !request.report_deletions() || on_message(message);
  };
  const auto pass = [&](const v1::WatchGamesResponse& message) {
    if (!message.deleted_game_id().empty())
      return pass_deletion(message.deleted_game_id());
    if (!message.has_game()) return on_message(message);
    const v1::Game& game = message.game();
    if (!known.IsNews(game, opening)) return true;
    if (known.Replaces(game) && !pass_deletion(game.game_id())) return false;
    known.Add(game);
    return on_message(message);
  };
  // A stream opens with the games that go on. A known game that it leaves out
  // ended in the break.
  const auto follow = [&](bool& begun) {
    absl::flat_hash_set<std::string> missing;
    for (const auto& [game_id, game] : known.open()) missing.insert(game_id);
    opening = true;
    absl::Status failure;
    const auto look_up = [&](const std::string& game_id) {
      absl::StatusOr<v1::Game> game = connection_->LookUp(game_id, stop);
      if (game.ok() && !known.Replaces(*game)) {
        v1::WatchGamesResponse message;
        *message.mutable_game() = *std::move(game);
        return pass(message);
      }
      // A token is not told whether a game outside its scope exists.
      const v1::Reason reason = ReasonOf(game.status());
      if (reason != v1::REASON_GAME_NOT_FOUND &&
          reason != v1::REASON_WRONG_SEAT)
        failure = game.status();
      return failure.ok() && pass_deletion(game_id);
    };
    const auto read = [&](const v1::WatchGamesResponse& message) {
      begun = true;
      missing.erase(message.game().game_id());
      missing.erase(message.deleted_game_id());
      if (message.caught_up()) {
        if (!std::ranges::all_of(missing, look_up)) return false;
        opening = false;
      }
      return heartbeats.IsSpare(message) || pass(message);
    };
    const absl::Status status = connection_->Stream(
        &Stub::PrepareAsyncWatchGames, sent, heartbeats.silence(), read, stop);
    return failure.ok() ? status : failure;
  };
  return connection_->Reopening(follow, stop);
}

absl::Status Client::FollowResults(
    v1::ListResultsRequest request,
    absl::FunctionRef<bool(const v1::ListResultsResponse&)> on_page,
    const std::stop_token& stop) const {
  const auto pass = [&](const v1::ListResultsResponse& page) {
    return page.games().empty() || on_page(page);
  };
  return connection_->Follow(&Stub::ListResults, request, pass, stop);
}

absl::Status Client::FollowEvents(
    v1::ListEventsRequest request,
    absl::FunctionRef<bool(const v1::ListEventsResponse&)> on_page,
    const std::stop_token& stop) const {
  const auto pass = [&](const v1::ListEventsResponse& page) {
    request.clear_from_now();
    return page.next_cursor() == request.cursor() || on_page(page);
  };
  return connection_->Follow(&Stub::ListEvents, request, pass, stop);
}

}  // namespace tictactoe::client
