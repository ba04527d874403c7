#include "client/client.h"

#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "client/cpp/connection.h"

namespace tictactoe::client {
namespace {

template <typename Request>
Request& WithId(Request& request) {
  if (request.request_id().empty()) request.set_request_id(NewRequestId());
  return request;
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const Options& options) {
  if (options.cert_file.empty() != options.key_file.empty()) {
    return absl::InvalidArgumentError(
        "a client certificate needs its key, and a key its certificate");
  }
  const bool has_files = !options.ca_file.empty() || !options.cert_file.empty();
  if (!options.tls && !has_files) return grpc::InsecureChannelCredentials();
  for (const std::string& path :
       {options.ca_file, options.cert_file, options.key_file}) {
    if (!path.empty() && access(path.c_str(), R_OK) != 0) {
      return absl::ErrnoToStatus(errno, "cannot read " + path);
    }
  }
  grpc::experimental::TlsChannelCredentialsOptions tls;
  if (has_files) {
    const auto files =
        std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
            options.key_file, options.cert_file, options.ca_file,
            /*refresh_interval_sec=*/1);
    if (!options.ca_file.empty()) tls.set_root_certificate_provider(files);
    if (!options.cert_file.empty())
      tls.set_identity_certificate_provider(files);
  }
  return grpc::experimental::TlsCredentials(tls);
}

// Whether a gRPC target, such as "localhost:1" or
// "ipv4:127.0.0.1:1,127.0.0.1:2", starts on this machine.
bool IsLoopback(std::string_view target) {
  for (const std::string_view scheme : {"dns:///", "dns:", "ipv4:", "ipv6:"})
    absl::ConsumePrefix(&target, scheme);
  const std::string host =
      absl::AsciiStrToLower(target.substr(0, target.find(':')));
  return host == "localhost" || target.starts_with("[::1]") ||
         (host.starts_with("127.") &&
          host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace

absl::StatusOr<Client> Client::Create(const Options& options) {
  if (!std::ranges::all_of(options.credential, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        "a key or token is printable ASCII, without spaces");
  }
  ASSIGN_OR_RETURN(const auto credentials, Credentials(options));
  grpc::ChannelArguments arguments;
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // Pings find a frozen server. It drops a client that pings more often than
  // every five seconds.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 6'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 5'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(64 << 20);
  // gRPC's default, 30 s, is longer than a call's deadline.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1'000);
  if (IsLoopback(options.server))
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return Client(std::make_shared<const Connection>(Connection{
      options,
      grpc::CreateCustomChannel(options.server, credentials, arguments)}));
}

absl::StatusOr<v1::CreateGameResponse> Client::CreateGame(
    v1::CreateGameRequest request) const {
  return connection_->Call(&Stub::CreateGame, WithId(request));
}

absl::StatusOr<v1::MoveResponse> Client::Move(v1::MoveRequest request) const {
  return connection_->Call(&Stub::Move, WithId(request));
}

absl::StatusOr<v1::GetStateResponse> Client::GetState(
    const v1::GetStateRequest& request) const {
  return connection_->Call(&Stub::GetState, request);
}

absl::StatusOr<v1::UndoResponse> Client::Undo(v1::UndoRequest request) const {
  return connection_->Call(&Stub::Undo, WithId(request));
}

absl::StatusOr<v1::JoinGameResponse> Client::JoinGame(
    v1::JoinGameRequest request) const {
  return connection_->Call(&Stub::JoinGame, WithId(request));
}

absl::StatusOr<v1::JoinOrCreateGameResponse> Client::JoinOrCreateGame(
    v1::JoinOrCreateGameRequest request) const {
  return connection_->Call(&Stub::JoinOrCreateGame, WithId(request));
}

absl::StatusOr<v1::LeaveGameResponse> Client::LeaveGame(
    v1::LeaveGameRequest request) const {
  return connection_->Call(&Stub::LeaveGame, WithId(request));
}

absl::StatusOr<v1::ResignResponse> Client::Resign(
    v1::ResignRequest request) const {
  return connection_->Call(&Stub::Resign, WithId(request));
}

absl::StatusOr<v1::OfferDrawResponse> Client::OfferDraw(
    v1::OfferDrawRequest request) const {
  return connection_->Call(&Stub::OfferDraw, WithId(request));
}

absl::StatusOr<v1::AnswerOfferResponse> Client::AnswerOffer(
    v1::AnswerOfferRequest request) const {
  return connection_->Call(&Stub::AnswerOffer, WithId(request));
}

absl::StatusOr<v1::EndGameResponse> Client::EndGame(
    v1::EndGameRequest request) const {
  return connection_->Call(&Stub::EndGame, WithId(request));
}

absl::StatusOr<v1::AdjustClockResponse> Client::AdjustClock(
    v1::AdjustClockRequest request) const {
  return connection_->Call(&Stub::AdjustClock, WithId(request));
}

absl::StatusOr<v1::ListGamesResponse> Client::ListGames(
    const v1::ListGamesRequest& request) const {
  return connection_->Call(&Stub::ListGames, request);
}

absl::StatusOr<v1::ListResultsResponse> Client::ListResults(
    const v1::ListResultsRequest& request) const {
  return connection_->Call(
      &Stub::ListResults, request,
      request.has_wait() ? TimeFor(request.wait()) : absl::ZeroDuration());
}

absl::StatusOr<v1::ListEventsResponse> Client::ListEvents(
    const v1::ListEventsRequest& request) const {
  return connection_->Call(
      &Stub::ListEvents, request,
      request.has_wait() ? TimeFor(request.wait()) : absl::ZeroDuration());
}

absl::StatusOr<v1::CreateMatchResponse> Client::CreateMatch(
    v1::CreateMatchRequest request) const {
  return connection_->Call(&Stub::CreateMatch, WithId(request));
}

absl::StatusOr<v1::GetMatchResponse> Client::GetMatch(
    const v1::GetMatchRequest& request) const {
  return connection_->Call(&Stub::GetMatch, request);
}

absl::StatusOr<v1::GetSeatTokenResponse> Client::GetSeatToken(
    const v1::GetSeatTokenRequest& request) const {
  return connection_->Call(&Stub::GetSeatToken, request);
}

absl::StatusOr<v1::RevokeTokensResponse> Client::RevokeTokens(
    v1::RevokeTokensRequest request) const {
  return connection_->Call(&Stub::RevokeTokens, WithId(request));
}

absl::StatusOr<v1::AnalyzeResponse> Client::Analyze(
    const v1::AnalyzeRequest& request) const {
  return connection_->Call(&Stub::Analyze, request,
                           TimeFor(request.time_limit()));
}

absl::Status Client::DeleteGame(const v1::DeleteGameRequest& request) const {
  return connection_->Delete(
      &Stub::DeleteGame, request, [&]() -> absl::StatusOr<std::string> {
        v1::GetStateRequest lookup;
        lookup.set_game_id(request.game_id());
        ASSIGN_OR_RETURN(const auto state, GetState(lookup));
        return state.game().uid();
      });
}

absl::Status Client::DeleteMatch(const v1::DeleteMatchRequest& request) const {
  return connection_->Delete(
      &Stub::DeleteMatch, request, [&]() -> absl::StatusOr<std::string> {
        v1::GetMatchRequest lookup;
        lookup.set_match_id(request.match_id());
        ASSIGN_OR_RETURN(const auto found, GetMatch(lookup));
        return found.match().uid();
      });
}

absl::StatusOr<v1::BatchMoveResponse> Client::BatchMove(
    v1::BatchMoveRequest request) const {
  for (v1::MoveRequest& move : *request.mutable_moves()) WithId(move);
  const absl::Time start = absl::Now();
  Backoff backoff(connection_->options);
  ASSIGN_OR_RETURN(v1::BatchMoveResponse response,
                   connection_->Call(&Stub::BatchMove, request));
  while (true) {
    v1::BatchMoveRequest again;
    std::vector<int> places;
    for (int i = 0; i < std::min(response.results_size(), request.moves_size());
         ++i) {
      const int code = response.results(i).refusal().code();
      if (code != grpc::UNAVAILABLE && code != grpc::RESOURCE_EXHAUSTED)
        continue;
      *again.add_moves() = request.moves(i);
      places.push_back(i);
    }
    if (places.empty() || !backoff.Retries(absl::UnavailableError("")))
      return response;
    auto retried = connection_->Call(&Stub::BatchMove, again,
                                     /*extra_time=*/start - absl::Now());
    if (!retried.ok() || retried->results_size() != again.moves_size())
      return response;
    for (int i = 0; i < again.moves_size(); ++i) {
      response.mutable_results(places[i])->Swap(retried->mutable_results(i));
    }
  }
}

std::string NewRequestId() {
  return absl::StrFormat("%016x%016x", absl::Uniform<uint64_t>(Random()),
                         absl::Uniform<uint64_t>(Random()));
}

}  // namespace tictactoe::client
