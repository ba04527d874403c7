#include "client/cpp/connection.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/cord.h"
#include "google/rpc/status.pb.h"

namespace tictactoe::client {
namespace {

absl::Status NotSent() {
  v1::Refusal refusal;
  refusal.set_code(grpc::RESOURCE_EXHAUSTED);
  refusal.set_reason("LIMIT_REACHED");
  refusal.set_message(
      "LIMIT_REACHED: the service is too busy, so the call was not sent");
  return ToStatus(refusal);
}

Throttle::Ending EndingOf(const absl::Status& status) {
  if (status.ok()) return Throttle::Ending::kAnswered;
  return absl::IsDeadlineExceeded(status) ? Throttle::Ending::kOutOfTime
                                          : Throttle::Ending::kFailed;
}

}  // namespace

absl::Status ToStatus(const grpc::Status& given) {
  if (given.ok()) return absl::OkStatus();
  absl::Status status(static_cast<absl::StatusCode>(given.error_code()),
                      given.error_message());
  // A connection or a proxy that goes away in mid-call shows as any of these.
  if (absl::IsCancelled(status) || absl::IsInternal(status) ||
      absl::IsUnknown(status)) {
    status = absl::UnavailableError(given.error_message());
  }
  google::rpc::Status details;
  if (details.ParseFromString(given.error_details())) {
    for (const auto& detail : details.details()) {
      status.SetPayload(detail.type_url(), absl::Cord(detail.value()));
    }
  }
  return status;
}

google::protobuf::Duration ToProto(absl::Duration duration) {
  google::protobuf::Duration proto;
  proto.set_seconds(absl::IDivDuration(duration, absl::Seconds(1), &duration));
  proto.set_nanos(static_cast<int>(absl::ToInt64Nanoseconds(duration)));
  return proto;
}

absl::Duration HeldBack(const v1::MoveRequest& request) {
  return absl::Seconds(request.wait_for_bots() ? 2 : 0);
}

absl::Duration HeldBack(const v1::AnalyzeRequest& request) {
  return std::max(DurationOf(request.time_limit()), absl::ZeroDuration()) +
         absl::Seconds(1);
}

Attempts Client::Connection::NewAttempts(absl::Duration held,
                                         bool writes) const {
  return {.end = absl::Now() + options_.deadline + held,
          .repeats = options_.retry,
          .writes = writes};
}

absl::Status Client::Connection::Repeat(
    absl::FunctionRef<absl::Status(absl::Duration, absl::Duration)> send,
    Attempts& attempts, absl::Duration held) const {
  const absl::Time began = absl::Now();
  Throttle::Slot slot;
  const absl::Cleanup release = [&] { throttle_.Release(slot); };
  absl::Duration patience =
      attempts.repeats ? absl::ZeroDuration() : absl::InfiniteDuration();
  for (absl::Time now = began;; now = absl::Now()) {
    const bool takes_slot = held == absl::ZeroDuration() && now < attempts.end;
    // What is sent has half its time left, and should need a quarter.
    if (takes_slot &&
        !throttle_.Take(slot, now, attempts.end - now, !attempts.doubt.ok()))
      return Outcome(NotSent(), attempts.doubt);
    patience = std::max(patience, throttle_.Patience());
    const absl::Duration still_held =
        std::max(held - (now - began), absl::ZeroDuration());
    absl::Status status =
        send(std::min(attempts.end - absl::Now(), still_held + patience),
             still_held);
    if (takes_slot) {
      now = absl::Now();
      throttle_.Note(slot, now, EndingOf(status),
                     IsBusy(status) || now - slot.sent > options_.deadline / 4);
    }
    if (status.ok()) return status;
    attempts.Note(status);
    if (absl::IsDeadlineExceeded(status)) patience *= 2;
    // The retry of an attempt that hung takes its place, and so adds nothing to
    // the load.
    if (now - slot.sent < absl::Seconds(1)) throttle_.Release(slot);
    if (!(IsOutage(status) || IsBusy(status)) || !attempts.Pause())
      return Outcome(status, attempts.doubt);
  }
}

absl::Status Client::Connection::Reopening(
    absl::FunctionRef<absl::Status(bool&)> follow,
    const std::stop_token& stop) const {
  Attempts attempts = NewAttempts();
  bool begun = false;
  while (!stop.stop_requested()) {
    const absl::Time opened = absl::Now();
    absl::Status status = follow(begun);
    if (status.ok()) return status;
    if (stop.stop_requested()) break;
    // A watch that had begun either fell behind, or its old stream still counts
    // as open.
    const bool crowded = begun && ReasonOf(status) == v1::REASON_LIMIT_REACHED;
    if (!IsOutage(status) && !IsBusy(status) && !crowded) return status;
    if (has_reached_service_) {
      // After a stream that lasted, the pauses start short again.
      if (absl::Now() - opened > absl::Seconds(1)) attempts = NewAttempts();
      attempts.end = absl::InfiniteFuture();
    }
    if (!attempts.Pause()) return status;
  }
  return absl::CancelledError("it was stopped");
}

bool Client::Connection::Await(grpc::CompletionQueue& queue,
                               grpc::ClientContext& context,
                               absl::Duration silence, bool& silent) {
  void* tag = nullptr;
  bool ok = false;
  if (queue.AsyncNext(&tag, &ok, absl::ToChronoTime(absl::Now() + silence)) ==
      grpc::CompletionQueue::TIMEOUT) {
    silent = true;
    context.TryCancel();
    queue.Next(&tag, &ok);
  }
  return ok;
}

void Client::Connection::Authorize(grpc::ClientContext& context) const {
  if (options_.credential.empty()) return;
  context.AddMetadata("authorization", "Bearer " + options_.credential);
}

}  // namespace tictactoe::client
