#include "client/cpp/connection.h"

#include "absl/base/no_destructor.h"
#include "absl/strings/cord.h"
#include "google/rpc/status.pb.h"

namespace tictactoe::client {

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

}  // namespace tictactoe::client
