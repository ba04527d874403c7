#include "tests/simulation/connection.h"

#include <algorithm>

#include "service/live/log/game_log.h"

namespace tictactoe::test {

using enum Fault::Kind;

Task<> Connection::Thaw() {
  while (const Fault* freeze =
             world_.scenario.Find(kFreeze, server_, world_.timeline.now()))
    co_await world_.timeline.Until(freeze->end);
}

template <typename Result>
Task<Result> Connection::Call(StoreCall call, std::string_view game_id,
                              Task<Result> work) {
  const absl::Status failure = absl::UnavailableError("a simulated failure");
  if (killed_) co_return failure;
  Timeline& timeline = world_.timeline;
  const Fault* failing = nullptr;
  absl::Duration delay;
  for (const Fault& fault : world_.scenario.faults) {
    if (!fault.On(server_) || !fault.Overlaps(timeline.now(), timeline.now()) ||
        fault.call.value_or(call) != call ||
        (fault.game && *fault.game != game_id))
      continue;
    if (fault.fails_calls()) failing = &fault;
    if (fault.kind == kSlow) delay = std::max(delay, fault.amount);
  }
  co_await timeline.Sleep(world_.scenario.round_trip / 2);
  Result result = failure;
  if (failing == nullptr || failing->kind == kLoseAnswer)
    result = co_await work;
  co_await timeline.Sleep(world_.scenario.round_trip / 2 +
                          (failing != nullptr ? failing->amount : delay));
  co_await Thaw();
  if (failing != nullptr || killed_) co_return failure;
  co_return result;
}

Task<absl::Status> Connection::Append(const Write& write) {
  const absl::Duration clock_error =
      server_clock_.Now() - world_.timeline.now();
  const absl::Status status = co_await Call(StoreCall::kAppend, write.game_id,
                                            AppendAndNote(write, clock_error));
  if (status.ok())
    world_.games[write.game_id].steps[write.version - 1].answered =
        world_.timeline.now();
  co_return status;
}

Task<absl::Status> Connection::AppendAndNote(const Write& write,
                                             absl::Duration clock_error) {
  const absl::Status status = co_await ForwardingStore::Append(write);
  if (!status.ok()) co_return status;
  const GameLog log =
      GameLog::Replay(
          (co_await ForwardingStore::Load(write.game_id, {})).value())
          .value();
  const absl::Time now = world_.timeline.now();
  const absl::Time arrived =
      std::min(log.state().update_time - clock_error, now);
  world_.games[write.game_id].steps.push_back(
      {log.EventAt(write.version), log.state(), arrived, now, arrived});
  co_return status;
}

Task<absl::StatusOr<StoredGame>> Connection::Load(std::string_view id,
                                                  LogEnd known) {
  return Call(StoreCall::kLoad, id, ForwardingStore::Load(id, known));
}

Task<absl::StatusOr<std::vector<SortKey>>> Connection::Due(const SortKey& after,
                                                           int limit) {
  return Call(StoreCall::kDue, "", ForwardingStore::Due(after, limit));
}

Task<absl::StatusOr<HeartbeatAnswer>> Connection::Beat(const Heartbeat& beat) {
  return Call(StoreCall::kBeat, "", BeatAndNote(beat));
}

Task<absl::StatusOr<HeartbeatAnswer>> Connection::BeatAndNote(
    const Heartbeat& beat) {
  HeartbeatAnswer answer = (co_await ForwardingStore::Beat(beat)).value();
  if (!shared()) co_return answer;
  const absl::Time now = world_.timeline.now();
  absl::Time latest = beat.report.time;
  for (const auto& [id, report] : world_.reports)
    latest = std::max(latest, report.time);
  answer.quiet &=
      latest < now + world_.scenario.ClockError(now) + absl::Seconds(1);
  if (!answer.quiet || !beat.routine)
    (world_.reports[beat.server] = beat.report).quiet = answer.quiet;
  answer.servers.clear();
  for (const auto& [id, report] : world_.reports)
    answer.servers.push_back(report);
  // Servers' ids are random, and a seed must always give the same history.
  std::ranges::sort(answer.servers, {}, &ServerReport::time);
  co_return answer;
}

bool Connection::healthy() const {
  const absl::Time now = world_.timeline.now();
  return std::ranges::none_of(world_.scenario.faults, [&](const Fault& fault) {
    return fault.shows_in_health && fault.On(server_) &&
           fault.Overlaps(now - fault.amount, now - fault.amount) &&
           now < fault.end;
  });
}

}  // namespace tictactoe::test
