#include "client/client.h"

#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "client/throttle.h"
#include "google/rpc/status.pb.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::client {
namespace {

using Stub = v1::GameService::Stub;

absl::BitGen& Random() {
  thread_local absl::BitGen random;
  return random;
}

absl::Status ToStatus(const grpc::Status& given) {
  absl::Status status(static_cast<absl::StatusCode>(given.error_code()),
                      given.error_message());
  google::rpc::Status details;
  if (!given.ok() && details.ParseFromString(given.error_details())) {
    for (const auto& detail : details.details()) {
      status.SetPayload(detail.type_url(), absl::Cord(detail.value()));
    }
  }
  return status;
}

// Whether the server refused for having too much to do just now.
bool IsBusy(const absl::Status& status) {
  if (!absl::IsResourceExhausted(status)) return false;
  const std::optional<std::string> limit = FactOf(status, "limit");
  return limit == "max_calls" || limit == "max_queued_writes";
}

absl::Status Refused(grpc::StatusCode code, std::string_view reason,
                     std::string_view why) {
  v1::Refusal refusal;
  refusal.set_code(code);
  refusal.set_reason(reason);
  refusal.set_message(absl::StrCat(reason, ": ", why));
  return client::ToStatus(refusal);
}

const absl::Status& NotSent() {
  static const absl::NoDestructor<absl::Status> kStatus(
      Refused(grpc::RESOURCE_EXHAUSTED, "LIMIT_REACHED",
              "the service is too busy, so the call was not sent"));
  return *kStatus;
}

// Calls that are slow by their nature, and so say nothing of strain.
bool Waits(const google::protobuf::Message& /*request*/) { return false; }
bool Waits(const v1::AnalyzeRequest& /*request*/) { return true; }
bool Waits(const v1::MoveRequest& request) { return request.wait_for_bots(); }

// The pauses between attempts: random, and doubling up to a second.
class Backoff {
 public:
  explicit Backoff(const Options& options,
                   absl::Duration extra_time = absl::ZeroDuration())
      : retry_(options.retry),
        deadline_(absl::Now() + options.deadline + extra_time) {}

  absl::Time deadline() const { return deadline_; }

  // Whether to try again after `status`. If so, it has paused.
  bool Retries(const absl::Status& status) {
    // A connection or a proxy that goes away in mid-call shows as any of these.
    // The service itself gives only the first.
    const bool passing = absl::IsUnavailable(status) ||
                         absl::IsCancelled(status) || absl::IsInternal(status);
    if (!retry_ || !(passing || IsBusy(status)) || FactOf(status, "damaged"))
      return false;
    const absl::Duration pause = longest_ * absl::Uniform(Random(), 0.5, 1.0);
    longest_ = std::min(2 * longest_, absl::Seconds(1));
    if (absl::Now() + pause + kShortest >= deadline_) return false;
    absl::SleepFor(pause);
    return true;
  }

 private:
  static constexpr absl::Duration kShortest = absl::Milliseconds(20);

  bool retry_;
  absl::Time deadline_;
  absl::Duration longest_ = kShortest;
};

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

}  // namespace

struct Client::Connection {
  template <typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&,
                                        Response*);

  void Authorize(grpc::ClientContext& context) const {
    if (options.credential.empty()) return;
    context.AddMetadata("authorization", "Bearer " + options.credential);
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(
      Method<Request, Response> method, const Request& request,
      absl::Duration extra_time = absl::ZeroDuration()) const {
    constexpr bool kDeletes = std::is_same_v<Request, v1::DeleteGameRequest> ||
                              std::is_same_v<Request, v1::DeleteMatchRequest>;
    Backoff backoff(options, extra_time);
    // Of the last attempt that may have had its effect.
    absl::Status doubt;
    while (true) {
      Response response;
      absl::Status status =
          Attempt(method, request, response, backoff.deadline());
      if (status.ok()) return response;
      // These say that nothing was changed, which after a doubt may be untrue.
      if (status == NotSent()) return doubt.ok() ? status : doubt;
      if (!backoff.Retries(status)) {
        if (kDeletes && !doubt.ok() && absl::IsNotFound(status))
          return response;
        return !doubt.ok() && IsBusy(status) ? doubt : status;
      }
      if (!IsBusy(status)) doubt = status;
    }
  }

  // `find_uid` gives the uid of what has the request's id now.
  template <typename Request, typename Response>
  absl::Status Delete(
      Method<Request, Response> method, Request request,
      absl::FunctionRef<absl::StatusOr<std::string>()> find_uid) const {
    const absl::Time start = absl::Now();
    if (options.retry && request.uid().empty()) {
      const absl::StatusOr<std::string> uid = find_uid();
      if (FactOf(uid.status(), "damaged") ||
          ReasonOf(uid.status()) == v1::REASON_NEEDS_NEWER_RELEASE) {
        Response response;
        return Attempt(method, request, response,
                       absl::Now() + options.deadline);
      }
      RETURN_IF_ERROR(uid.status());
      request.set_uid(*uid);
    }
    return Call(method, request, /*extra_time=*/start - absl::Now()).status();
  }

  template <typename Request, typename Response>
  absl::Status Attempt(Method<Request, Response> method, const Request& request,
                       Response& response, absl::Time deadline) const {
    const auto send = [&] {
      grpc::ClientContext context;
      Authorize(context);
      context.set_deadline(absl::ToChronoTime(deadline));
      return ToStatus((*stub.*method)(&context, request, &response));
    };
    const absl::Time called = absl::Now();
    if (Waits(request) || deadline <= called) return send();
    // What is sent has half its time left, and should need a quarter.
    if (!throttle->Enter(called, deadline - called)) return NotSent();
    const absl::Time sent = absl::Now();
    absl::Status status = send();
    const absl::Time now = absl::Now();
    throttle->Leave(sent, now,
                    IsBusy(status) || now - sent > options.deadline / 4);
    return status;
  }

  Options options;
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<Throttle> throttle = std::make_unique<Throttle>();
  std::unique_ptr<Stub> stub = v1::GameService::NewStub(channel);
};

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
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(64 << 20);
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

absl::StatusOr<v1::ListGamesResponse> Client::ListGames(
    const v1::ListGamesRequest& request) const {
  return connection_->Call(&Stub::ListGames, request);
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
  const int64_t seconds = std::max<int64_t>(request.time_limit().seconds(), 0);
  return connection_->Call(&Stub::Analyze, request,
                           absl::Seconds(seconds) + absl::Seconds(1));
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
      if (response.results(i).refusal().code() != grpc::UNAVAILABLE) continue;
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

std::string NewRequestId() {
  return absl::StrFormat("%016x%016x", absl::Uniform<uint64_t>(Random()),
                         absl::Uniform<uint64_t>(Random()));
}

}  // namespace tictactoe::client
