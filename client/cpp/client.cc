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
#include "base/status_macros.h"
#include "client/cpp/connection.h"

namespace tictactoe::client {
namespace {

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
  // every five seconds. An idle connection needs them too, or its next call
  // could go to a server that froze long ago.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 5'500);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 3'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 3'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(64 << 20);
  // gRPC's default, 30 s, is longer than a call's deadline.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1'000);
  if (IsLoopback(options.server))
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return Client(std::make_shared<const Connection>(
      options,
      grpc::CreateCustomChannel(options.server, credentials, arguments)));
}

absl::StatusOr<v1::CreateGameResponse> Client::CreateGame(
    v1::CreateGameRequest request) const {
  return connection_->Write(&Stub::CreateGame, request);
}

absl::StatusOr<v1::MoveResponse> Client::Move(v1::MoveRequest request) const {
  return connection_->Write(&Stub::Move, request);
}

absl::StatusOr<v1::GetStateResponse> Client::GetState(
    const v1::GetStateRequest& request) const {
  return connection_->Read(&Stub::GetState, request);
}

absl::StatusOr<v1::UndoResponse> Client::Undo(v1::UndoRequest request) const {
  return connection_->Write(&Stub::Undo, request);
}

absl::StatusOr<v1::JoinGameResponse> Client::JoinGame(
    v1::JoinGameRequest request) const {
  return connection_->Write(&Stub::JoinGame, request);
}

absl::StatusOr<v1::JoinOrCreateGameResponse> Client::JoinOrCreateGame(
    v1::JoinOrCreateGameRequest request) const {
  return connection_->Write(&Stub::JoinOrCreateGame, request);
}

absl::StatusOr<v1::LeaveGameResponse> Client::LeaveGame(
    v1::LeaveGameRequest request) const {
  return connection_->Write(&Stub::LeaveGame, request);
}

absl::StatusOr<v1::ResignResponse> Client::Resign(
    v1::ResignRequest request) const {
  return connection_->Write(&Stub::Resign, request);
}

absl::StatusOr<v1::OfferDrawResponse> Client::OfferDraw(
    v1::OfferDrawRequest request) const {
  return connection_->Write(&Stub::OfferDraw, request);
}

absl::StatusOr<v1::AnswerOfferResponse> Client::AnswerOffer(
    v1::AnswerOfferRequest request) const {
  return connection_->Write(&Stub::AnswerOffer, request);
}

absl::StatusOr<v1::EndGameResponse> Client::EndGame(
    v1::EndGameRequest request) const {
  return connection_->Write(&Stub::EndGame, request);
}

absl::StatusOr<v1::AdjustClockResponse> Client::AdjustClock(
    v1::AdjustClockRequest request) const {
  return connection_->Write(&Stub::AdjustClock, request);
}

absl::StatusOr<v1::ListGamesResponse> Client::ListGames(
    const v1::ListGamesRequest& request) const {
  return connection_->Read(&Stub::ListGames, request);
}

absl::StatusOr<v1::ListResultsResponse> Client::ListResults(
    const v1::ListResultsRequest& request) const {
  return connection_->Read(&Stub::ListResults, request);
}

absl::StatusOr<v1::ListEventsResponse> Client::ListEvents(
    const v1::ListEventsRequest& request) const {
  return connection_->Read(&Stub::ListEvents, request);
}

absl::StatusOr<v1::CreateMatchResponse> Client::CreateMatch(
    v1::CreateMatchRequest request) const {
  return connection_->Write(&Stub::CreateMatch, request);
}

absl::StatusOr<v1::GetMatchResponse> Client::GetMatch(
    const v1::GetMatchRequest& request) const {
  return connection_->Read(&Stub::GetMatch, request);
}

absl::StatusOr<v1::GetSeatTokenResponse> Client::GetSeatToken(
    const v1::GetSeatTokenRequest& request) const {
  return connection_->Read(&Stub::GetSeatToken, request);
}

absl::StatusOr<v1::RevokeTokensResponse> Client::RevokeTokens(
    v1::RevokeTokensRequest request) const {
  return connection_->Write(&Stub::RevokeTokens, request);
}

absl::StatusOr<v1::AnalyzeResponse> Client::Analyze(
    const v1::AnalyzeRequest& request) const {
  return connection_->Read(&Stub::Analyze, request);
}

absl::Status Client::DeleteGame(const v1::DeleteGameRequest& request) const {
  return connection_->Delete(
      &Stub::DeleteGame, request,
      [&](Attempts& attempts) -> absl::StatusOr<std::string> {
        v1::GetStateRequest lookup;
        lookup.set_game_id(request.game_id());
        ASSIGN_OR_RETURN(const auto state,
                         connection_->Call(&Stub::GetState, lookup, attempts));
        return state.game().uid();
      });
}

absl::Status Client::DeleteMatch(const v1::DeleteMatchRequest& request) const {
  return connection_->Delete(
      &Stub::DeleteMatch, request,
      [&](Attempts& attempts) -> absl::StatusOr<std::string> {
        v1::GetMatchRequest lookup;
        lookup.set_match_id(request.match_id());
        ASSIGN_OR_RETURN(const auto found,
                         connection_->Call(&Stub::GetMatch, lookup, attempts));
        return found.match().uid();
      });
}

std::string NewRequestId() {
  return absl::StrFormat("%016x%016x", absl::Uniform<uint64_t>(Random()),
                         absl::Uniform<uint64_t>(Random()));
}

}  // namespace tictactoe::client
