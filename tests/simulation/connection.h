#ifndef TESTS_SIMULATION_CONNECTION_H_
#define TESTS_SIMULATION_CONNECTION_H_

#include <map>
#include <memory>
#include <string>

#include "service/store/memory/store.h"
#include "tests/service/live/forwarding_store.h"
#include "tests/simulation/history.h"
#include "tests/simulation/timeline.h"

namespace tictactoe::test {

// What outlasts the servers.
struct World {
  const Scenario scenario;
  Timeline timeline;
  std::shared_ptr<Store> store = NewMemoryStore(100);
  std::map<std::string, GameHistory> games;

  // The memory store keeps one server's report. These are kept as PostgreSQL
  // keeps them.
  std::map<ServerId, ServerReport> reports;
};

// The store as one run of one server sees it, with the scenario's delays and
// failures. It notes in the world's histories what is stored.
class Connection final : public ForwardingStore {
 public:
  Connection(World& world, int server, const Clock& clock)
      : ForwardingStore(world.store),
        world_(world),
        server_(server),
        server_clock_(clock) {}

  // From now on every call fails. One that is on its way may still be stored.
  void Kill() { killed_ = true; }
  bool killed() const { return killed_; }

  // Ends when the server is not frozen.
  Task<> Thaw();

  Task<absl::Status> Append(const Write& write) override;
  Task<absl::StatusOr<StoredGame>> Load(std::string_view id,
                                        LogEnd known) override;
  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override;
  Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) override;
  bool healthy() const override;
  bool shared() const override { return world_.scenario.shared; }

 private:
  // `work` is what the store does once the call has reached it.
  template <typename Result>
  Task<Result> Call(StoreCall call, std::string_view game_id,
                    Task<Result> work);

  Task<absl::Status> AppendAndNote(const Write& write,
                                   absl::Duration clock_error);
  Task<absl::StatusOr<HeartbeatAnswer>> BeatAndNote(const Heartbeat& beat);

  World& world_;
  const int server_;
  const Clock& server_clock_;
  bool killed_ = false;
};

}  // namespace tictactoe::test

#endif  // TESTS_SIMULATION_CONNECTION_H_
