#include "client/refusal.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "client/cpp/error_info.h"

namespace tictactoe::client {
namespace {

constexpr std::string_view kErrorInfoUrl =
    "type.googleapis.com/google.rpc.ErrorInfo";

}  // namespace

google::rpc::ErrorInfo InfoOf(const absl::Status& status) {
  google::rpc::ErrorInfo info;
  const auto payload = status.GetPayload(kErrorInfoUrl);
  if (!payload || !info.ParseFromString(std::string(*payload)) ||
      info.domain() != "tictactoe") {
    info.Clear();
  }
  return info;
}

v1::Reason ReasonOf(const absl::Status& status) {
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  const std::string name = absl::StrCat("REASON_", InfoOf(status).reason());
  return v1::Reason_Parse(name, &reason) ? reason : v1::REASON_UNSPECIFIED;
}

std::optional<std::string> FactOf(const absl::Status& status,
                                  std::string_view name) {
  const google::rpc::ErrorInfo info = InfoOf(status);
  const auto fact = info.metadata().find(name);
  if (fact == info.metadata().end()) return std::nullopt;
  return fact->second;
}

absl::Status ToStatus(const v1::Refusal& refusal) {
  google::rpc::ErrorInfo info;
  info.set_domain("tictactoe");
  info.set_reason(refusal.reason());
  *info.mutable_metadata() = refusal.facts();
  absl::Status status(static_cast<absl::StatusCode>(refusal.code()),
                      refusal.message());
  status.SetPayload(kErrorInfoUrl, absl::Cord(info.SerializeAsString()));
  return status;
}

}  // namespace tictactoe::client
