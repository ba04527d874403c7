// Private to the library: one call with its retries, and one stream that is
// opened again when it breaks.

#ifndef CLIENT_CPP_CONNECTION_H_
#define CLIENT_CPP_CONNECTION_H_

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "base/proto_time.h"
#include "base/status_macros.h"
#include "client/client.h"
#include "client/cpp/attempts.h"
#include "client/cpp/throttle.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::client {

using Stub = v1::GameService::Stub;

absl::Status ToStatus(const grpc::Status& given);
google::protobuf::Duration ToProto(absl::Duration duration);

template <typename Request>
concept CanWait = requires(Request request) { request.wait(); };

// The time for which the server may hold the reply back on purpose.
template <typename Request>
absl::Duration HeldBack(const Request& request) {
  if constexpr (CanWait<Request>)
    return std::max(DurationOf(request.wait()), absl::ZeroDuration());
  return absl::ZeroDuration();
}
absl::Duration HeldBack(const v1::MoveRequest& request);
absl::Duration HeldBack(const v1::AnalyzeRequest& request);

class Client::Connection {
 public:
  template <typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&,
                                        Response*);

  Connection(Options options, const std::shared_ptr<grpc::Channel>& channel)
      : options_(std::move(options)), stub_(channel) {}

  Attempts NewAttempts(absl::Duration held = absl::ZeroDuration(),
                       bool writes = false) const;

  template <typename Request, typename Response>
  absl::StatusOr<Response> Read(Method<Request, Response> method,
                                const Request& request) const {
    Attempts attempts = NewAttempts(HeldBack(request));
    return Call(method, request, attempts);
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Write(Method<Request, Response> method,
                                 Request& request) const {
    if (request.request_id().empty()) request.set_request_id(NewRequestId());
    Attempts attempts = NewAttempts(HeldBack(request), /*writes=*/true);
    return Call(method, request, attempts);
  }

  // `find_uid` gives the uid of what has the request's id now.
  template <typename Request, typename Response>
  absl::Status Delete(Method<Request, Response> method, Request request,
                      absl::FunctionRef<absl::StatusOr<std::string>(Attempts&)>
                          find_uid) const {
    Attempts attempts = NewAttempts();
    if (attempts.repeats && request.uid().empty()) {
      const absl::StatusOr<std::string> uid = find_uid(attempts);
      if (!uid.ok() && !FactOf(uid.status(), "damaged")) return uid.status();
      // A game that cannot be read can still be deleted, but not safely twice.
      attempts.repeats = uid.ok();
      request.set_uid(uid.value_or(""));
    }
    attempts.writes = true;
    const absl::Status status = Call(method, request, attempts).status();
    const bool done_before = !attempts.doubt.ok() && absl::IsNotFound(status);
    return done_before ? absl::OkStatus() : status;
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(Method<Request, Response> method,
                                const Request& request,
                                Attempts& attempts) const {
    const absl::Duration held = HeldBack(request);
    Response response;
    const auto send = [&](absl::Duration time, absl::Duration still_held) {
      if constexpr (CanWait<Request>) {
        // A retry waits only for what is left of the request's `wait`.
        if (still_held < held) {
          Request shorter = request;
          *shorter.mutable_wait() = ToProto(still_held);
          return Send(method, shorter, response, time);
        }
      }
      return Send(method, request, response, time);
    };
    RETURN_IF_ERROR(Repeat(send, attempts, held));
    return response;
  }

  // One attempt, which takes no slot.
  template <typename Request, typename Response>
  absl::Status Send(Method<Request, Response> method, const Request& request,
                    Response& response, absl::Duration time,
                    const std::stop_token& stop = {}) const {
    grpc::ClientContext context;
    Authorize(context);
    context.set_deadline(absl::ToChronoTime(absl::Now() + time));
    const std::stop_callback on_stop(stop, [&] { context.TryCancel(); });
    const grpc::Status status = (stub_.*method)(&context, request, &response);
    if (status.ok()) has_reached_service_ = true;
    return ToStatus(status);
  }

  // Reads one stream, until it ends, `on_message` returns false, or the server
  // says nothing for the time of `silence`.
  template <typename Request, typename Response, typename OnMessage>
  absl::Status Stream(std::unique_ptr<grpc::ClientAsyncReader<Response>> (
                          Stub::*prepare)(grpc::ClientContext*, const Request&,
                                          grpc::CompletionQueue*),
                      const Request& request, absl::Duration silence,
                      OnMessage on_message, const std::stop_token& stop) const {
    grpc::CompletionQueue queue;
    grpc::ClientContext context;
    Authorize(context);
    const std::stop_callback on_stop(stop, [&] { context.TryCancel(); });
    const auto stream = (stub_.*prepare)(&context, request, &queue);
    bool silent = false;
    const auto done = [&] { return Await(queue, context, silence, silent); };

    bool wanted = true;
    stream->StartCall(&queue);
    for (bool open = done(); open && wanted;) {
      Response message;
      stream->Read(&message, &queue);
      open = done();
      if (open) has_reached_service_ = true;
      if (open) wanted = on_message(message);
    }
    if (!wanted) context.TryCancel();
    grpc::Status status;
    stream->Finish(&status, &queue);
    done();
    if (!wanted) return absl::OkStatus();
    if (silent)
      return absl::UnavailableError("the server has stopped answering");
    return ToStatus(status);
  }

  // Calls `follow` again whenever it fails for a cause that will pass. `follow`
  // sets its argument once it has had a message.
  absl::Status Reopening(absl::FunctionRef<absl::Status(bool&)> follow,
                         const std::stop_token& stop) const;

  // Reads a game with one attempt.
  absl::StatusOr<v1::Game> LookUp(const std::string& game_id,
                                  const std::stop_token& stop) const;

  // Gives `on_page` every page of a feed, and waits for more at its end.
  template <typename Request, typename Response, typename OnPage>
  absl::Status Follow(Method<Request, Response> method, Request& request,
                      OnPage on_page, const std::stop_token& stop) const;

 private:
  // Waits for a stream's one operation, and returns whether it succeeded.
  static bool Await(grpc::CompletionQueue& queue, grpc::ClientContext& context,
                    absl::Duration silence, bool& silent);

  void Authorize(grpc::ClientContext& context) const;

  // Calls `send` with the time for the attempt, and with what is left of
  // `held`. A call that may be held back takes no slot.
  absl::Status Repeat(
      absl::FunctionRef<absl::Status(absl::Duration, absl::Duration)> send,
      Attempts& attempts, absl::Duration held) const;

  const Options options_;
  mutable Stub stub_;
  mutable Throttle throttle_;
  // Whether the service has ever answered, which shows that the address is
  // right.
  mutable std::atomic<bool> has_reached_service_ = false;
};

}  // namespace tictactoe::client

#endif  // CLIENT_CPP_CONNECTION_H_
