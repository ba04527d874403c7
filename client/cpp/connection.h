// Private to the library: one call, with its retries.

#ifndef CLIENT_CPP_CONNECTION_H_
#define CLIENT_CPP_CONNECTION_H_

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/random/random.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "client/client.h"
#include "client/cpp/throttle.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::client {

using Stub = v1::GameService::Stub;

absl::BitGen& Random();

absl::Status ToStatus(const grpc::Status& given);

// Whether the server refused for having too much to do just now.
bool IsBusy(const absl::Status& status);

// A refusal of the library's own.
absl::Status Refused(grpc::StatusCode code, std::string_view reason,
                     std::string_view why);
const absl::Status& NotSent();

// Calls that are slow by their nature, and so say nothing of strain.
inline bool Waits(const google::protobuf::Message& /*request*/) {
  return false;
}
inline bool Waits(const v1::AnalyzeRequest& /*request*/) { return true; }
inline bool Waits(const v1::ListResultsRequest& request) {
  return request.has_wait();
}
inline bool Waits(const v1::ListEventsRequest& request) {
  return request.has_wait();
}
inline bool Waits(const v1::MoveRequest& request) {
  return request.wait_for_bots();
}

template <typename Request>
Request ForARetry(const Request& request) {
  return request;
}
// The deadline has no room for a second wait, and an empty page is an answer.
inline v1::ListResultsRequest ForARetry(v1::ListResultsRequest request) {
  request.clear_wait();
  return request;
}

// For a call's deadline, so rounded up.
inline absl::Duration TimeFor(const google::protobuf::Duration& duration) {
  return absl::Seconds(std::max<int64_t>(duration.seconds(), 0)) +
         absl::Seconds(1);
}

// The pauses between attempts: random, and doubling up to half a second.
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
                         absl::IsCancelled(status) ||
                         absl::IsInternal(status) || absl::IsUnknown(status);
    if (!retry_ || !(passing || IsBusy(status)) || FactOf(status, "damaged"))
      return false;
    const absl::Duration pause = longest_ * absl::Uniform(Random(), 0.5, 1.0);
    longest_ = std::min(2 * longest_, absl::Milliseconds(500));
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
      absl::Duration extra_time = absl::ZeroDuration(),
      const std::stop_token& stop = {}) const {
    constexpr bool kDeletes = std::is_same_v<Request, v1::DeleteGameRequest> ||
                              std::is_same_v<Request, v1::DeleteMatchRequest>;
    Backoff backoff(options, extra_time);
    // Of the last attempt that may have had its effect.
    absl::Status doubt;
    for (bool first = true;; first = false) {
      Response response;
      absl::Status status =
          first ? Attempt(method, request, response, backoff.deadline(), stop)
                : Attempt(method, ForARetry(request), response,
                          backoff.deadline(), stop, /*in_doubt=*/!doubt.ok());
      if (status.ok()) return response;
      if (stop.stop_requested()) return status;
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
      if (FactOf(uid.status(), "damaged")) {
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
                       Response& response, absl::Time deadline,
                       const std::stop_token& stop = {},
                       bool in_doubt = false) const {
    const auto send = [&] {
      grpc::ClientContext context;
      Authorize(context);
      context.set_deadline(absl::ToChronoTime(deadline));
      const std::stop_callback on_stop(stop, [&] { context.TryCancel(); });
      return ToStatus((*stub.*method)(&context, request, &response));
    };
    const absl::Time called = absl::Now();
    if (Waits(request) || deadline <= called) return send();
    // What is sent has half its time left, and should need a quarter.
    if (!throttle->Enter(called, deadline - called, in_doubt)) return NotSent();
    const absl::Time sent = absl::Now();
    absl::Status status = send();
    const absl::Time now = absl::Now();
    throttle->Leave(sent, now,
                    IsBusy(status) || now - sent > options.deadline / 4);
    return status;
  }

  // Reads streams, opening the next when one breaks, until `read` returns
  // false. `open` is given a context, and may go by what was read before.
  template <typename Response, typename Open>
  absl::Status Stream(Open open, absl::FunctionRef<bool(const Response&)> read,
                      const std::stop_token& stop) const {
    // An opening comes again with each stream, and so is no progress.
    constexpr bool kHasOpening = requires(Response one) { one.caught_up(); };
    std::optional<Backoff> backoff;
    while (true) {
      grpc::ClientContext context;
      Authorize(context);
      const std::stop_callback on_stop(stop, [&] { context.TryCancel(); });
      const auto stream = open(context);
      stream->WaitForInitialMetadata();
      const absl::Time opened = absl::Now();

      Response message;
      bool heard = false;
      bool wanted = true;
      bool worked = false;
      while (wanted && stream->Read(&message)) {
        heard = true;
        if constexpr (kHasOpening) worked |= message.caught_up();
        wanted = read(message);
      }
      if (!wanted) context.TryCancel();
      absl::Status status = ToStatus(stream->Finish());
      if (!wanted) return absl::OkStatus();
      if (stop.stop_requested())
        return absl::CancelledError("the watch was stopped");
      // A stream that worked for a while starts the deadline afresh.
      if (!kHasOpening)
        worked = heard || absl::Now() - opened > absl::Seconds(1);
      if (worked || !backoff) backoff.emplace(options);
      // One that fell behind is at no limit that it would meet again.
      const bool behind = ReasonOf(status) == v1::REASON_LIMIT_REACHED && heard;
      if (!backoff->Retries(behind ? absl::UnavailableError("") : status))
        return status;
    }
  }

  // Gives `on_page` every page of a feed, and waits for more at its end.
  template <typename Request, typename Response, typename OnPage>
  absl::Status Follow(Method<Request, Response> method, Request& request,
                      OnPage on_page, const std::stop_token& stop) const {
    // Short of the minute after which proxies give up.
    if (request.wait().seconds() == 0 && request.wait().nanos() == 0)
      request.mutable_wait()->set_seconds(20);
    while (true) {
      const auto page = Call(method, request, TimeFor(request.wait()), stop);
      if (stop.stop_requested())
        return absl::CancelledError("the following was stopped");
      if (!page.ok()) return page.status();
      if (!on_page(*page)) return absl::OkStatus();
      request.set_cursor(page->next_cursor());
    }
  }

  Options options;
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<Throttle> throttle = std::make_unique<Throttle>();
  std::unique_ptr<Stub> stub = v1::GameService::NewStub(channel);
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_CONNECTION_H_
