#ifndef CLIENT_CLIENT_H_
#define CLIENT_CLIENT_H_

#include <memory>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/refusal.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::client {

struct Options {
  // HOST:PORT. Calls are spread over all the host's addresses.
  std::string server = "localhost:50051";
  // An API key or a seat token.
  std::string credential;

  // Any of the files turns TLS on too. They are PEM, and read again every
  // second.
  bool tls = false;
  std::string ca_file;    // Left out, the system's authorities are trusted.
  std::string cert_file;  // With key_file, for mutual TLS.
  std::string key_file;

  // For a call with all its retries. The time for which the server may hold the
  // reply back, such as a request's `wait`, is added.
  absl::Duration deadline = absl::Seconds(10);
  // Try again, with back-off, while the service is UNAVAILABLE or too busy.
  bool retry = true;
};

// A blocking client of GameService; game_service.proto describes the calls.
// Thread-safe, and cheap to copy: copies share the connection.
//
// A write without a request_id is given one, so its retries are safe. If it
// still ends in UNAVAILABLE or DEADLINE_EXCEEDED, it may or may not have
// happened. To try again later, choose the id yourself (NewRequestId).
//
// A watch waits out any outage. Only if the client has never reached the
// service does it give up, after the deadline.
//
// Under overload it sends fewer calls at once. One that cannot be sent with
// half its deadline left is not sent at all, and ends as LIMIT_REACHED.
//
//   auto moved = client.Move(request);
//   if (ReasonOf(moved.status()) == v1::REASON_NOT_YOUR_TURN) ...
class Client {
 public:
  // Connects on first use. Fails only for unusable options.
  static absl::StatusOr<Client> Create(const Options& options);

  absl::StatusOr<v1::CreateGameResponse> CreateGame(
      v1::CreateGameRequest request) const;
  absl::StatusOr<v1::MoveResponse> Move(v1::MoveRequest request) const;
  absl::StatusOr<v1::GetStateResponse> GetState(
      const v1::GetStateRequest& request) const;
  absl::StatusOr<v1::UndoResponse> Undo(v1::UndoRequest request) const;
  absl::StatusOr<v1::JoinGameResponse> JoinGame(
      v1::JoinGameRequest request) const;
  absl::StatusOr<v1::JoinOrCreateGameResponse> JoinOrCreateGame(
      v1::JoinOrCreateGameRequest request) const;
  absl::StatusOr<v1::LeaveGameResponse> LeaveGame(
      v1::LeaveGameRequest request) const;
  absl::StatusOr<v1::ResignResponse> Resign(v1::ResignRequest request) const;
  absl::StatusOr<v1::OfferDrawResponse> OfferDraw(
      v1::OfferDrawRequest request) const;
  absl::StatusOr<v1::AnswerOfferResponse> AnswerOffer(
      v1::AnswerOfferRequest request) const;
  absl::StatusOr<v1::EndGameResponse> EndGame(v1::EndGameRequest request) const;
  absl::StatusOr<v1::AdjustClockResponse> AdjustClock(
      v1::AdjustClockRequest request) const;
  absl::StatusOr<v1::ListGamesResponse> ListGames(
      const v1::ListGamesRequest& request) const;
  absl::StatusOr<v1::ListResultsResponse> ListResults(
      const v1::ListResultsRequest& request) const;
  absl::StatusOr<v1::ListEventsResponse> ListEvents(
      const v1::ListEventsRequest& request) const;
  absl::StatusOr<v1::CreateMatchResponse> CreateMatch(
      v1::CreateMatchRequest request) const;
  absl::StatusOr<v1::GetMatchResponse> GetMatch(
      const v1::GetMatchRequest& request) const;
  absl::StatusOr<v1::GetSeatTokenResponse> GetSeatToken(
      const v1::GetSeatTokenRequest& request) const;
  absl::StatusOr<v1::RevokeTokensResponse> RevokeTokens(
      v1::RevokeTokensRequest request) const;
  absl::StatusOr<v1::AnalyzeResponse> Analyze(
      const v1::AnalyzeRequest& request) const;

  // A retry that finds nothing left to delete counts as a success. So that it
  // cannot hit a later game, a `uid` that was left out is looked up first; a
  // game that cannot be read gets one attempt.
  absl::Status DeleteGame(const v1::DeleteGameRequest& request) const;
  absl::Status DeleteMatch(const v1::DeleteMatchRequest& request) const;

  // Moves that the service could not take just then are sent again, in their
  // order. One that may have been played ends as UNAVAILABLE.
  absl::StatusOr<v1::BatchMoveResponse> BatchMove(
      v1::BatchMoveRequest request) const;

  // Gives `on_message` each message once and in order, resuming a broken stream
  // where it broke. OK when the result is final or `on_message` returns false;
  // CANCELLED on `stop`. A version comes twice only with `report_deadlines`.
  absl::Status WatchGame(
      v1::WatchGameRequest request,
      absl::FunctionRef<bool(const v1::WatchGameResponse&)> on_message,
      const std::stop_token& stop = {}) const;

  // Gives `on_message` the stream's messages, and opens it again when it
  // breaks. A game's versions still rise, unless the database has lost some:
  // after a break come the games that have changed or ended meanwhile, those
  // that were deleted if the request has `report_deletions`, and another
  // `caught_up`. Only a game that both began and ended in the break is missed.
  // Ends as FollowResults does.
  absl::Status WatchGames(
      const v1::WatchGamesRequest& request,
      absl::FunctionRef<bool(const v1::WatchGamesResponse&)> on_message,
      const std::stop_token& stop = {}) const;

  // Gives `on_page` each page of results after the request's cursor, waiting
  // for more when it has caught up. No page is empty. OK when `on_page` returns
  // false; CANCELLED on `stop`.
  absl::Status FollowResults(
      v1::ListResultsRequest request,
      absl::FunctionRef<bool(const v1::ListResultsResponse&)> on_page,
      const std::stop_token& stop = {}) const;

  // The same for the feed of events, except that a page is empty if only the
  // cursor has moved. Save that cursor too, or it could expire.
  absl::Status FollowEvents(
      v1::ListEventsRequest request,
      absl::FunctionRef<bool(const v1::ListEventsResponse&)> on_page,
      const std::stop_token& stop = {}) const;

 private:
  class Connection;
  explicit Client(std::shared_ptr<const Connection> connection)
      : connection_(std::move(connection)) {}

  std::shared_ptr<const Connection> connection_;
};

// 128 random bits, in hexadecimal.
std::string NewRequestId();

}  // namespace tictactoe::client

#endif  // CLIENT_CLIENT_H_
