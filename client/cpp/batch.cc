// Sends a batch, and then again those of its moves that the service could not
// take.

#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "client/client.h"
#include "client/cpp/connection.h"
#include "client/cpp/error_info.h"

namespace tictactoe::client {
namespace {

v1::BatchMoveResult ResultOf(const absl::Status& status) {
  const google::rpc::ErrorInfo info = InfoOf(status);
  v1::BatchMoveResult result;
  v1::Refusal& refusal = *result.mutable_refusal();
  // Readers of a batch know a move that is in doubt by the code UNAVAILABLE.
  refusal.set_code(IsOutage(status) ? grpc::UNAVAILABLE : status.raw_code());
  refusal.set_reason(info.reason());
  refusal.set_message(status.message());
  *refusal.mutable_facts() = info.metadata();
  return result;
}

struct Pending {
  int place = 0;
  absl::Status doubt;
};

}  // namespace

absl::StatusOr<v1::BatchMoveResponse> Client::BatchMove(
    v1::BatchMoveRequest request) const {
  std::vector<Pending> pending;
  v1::BatchMoveResponse response;
  for (v1::MoveRequest& move : *request.mutable_moves()) {
    if (move.request_id().empty()) move.set_request_id(NewRequestId());
    pending.push_back({.place = response.results_size()});
    response.add_results();
  }
  Attempts attempts =
      connection_->NewAttempts(absl::ZeroDuration(), /*writes=*/true);
  auto reply = connection_->Call(&Stub::BatchMove, request, attempts);
  RETURN_IF_ERROR(reply.status());
  while (true) {
    if (reply.ok() && std::cmp_not_equal(reply->results_size(), pending.size()))
      reply = absl::UnavailableError("the reply does not match the batch");
    std::vector<Pending> again;
    for (int i = 0; auto& [place, doubt] : pending) {
      // If a resend fails, the caller still has to learn which moves were
      // played.
      v1::BatchMoveResult& result = *response.mutable_results(place);
      result = reply.ok() ? std::move(*reply->mutable_results(i++))
                          : ResultOf(reply.status());
      if (!result.has_refusal()) continue;
      const absl::Status refusal = ToStatus(result.refusal());
      if (!attempts.doubt.ok()) doubt = attempts.doubt;
      if (IsOutage(refusal)) doubt = refusal;
      result = ResultOf(Outcome(refusal, doubt));
      if (IsOutage(refusal) || IsBusy(refusal)) again.push_back({place, doubt});
    }
    if (again.empty() || !reply.ok() || !attempts.Pause()) return response;
    pending = std::move(again);
    v1::BatchMoveRequest resent;
    for (const Pending& one : pending)
      *resent.add_moves() = request.moves(one.place);
    attempts.doubt = absl::OkStatus();
    reply = connection_->Call(&Stub::BatchMove, resent, attempts);
  }
}

}  // namespace tictactoe::client
