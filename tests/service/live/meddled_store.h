#ifndef TESTS_SERVICE_LIVE_MEDDLED_STORE_H_
#define TESTS_SERVICE_LIVE_MEDDLED_STORE_H_

#include <atomic>

#include "service/async/signal.h"
#include "service/store/memory/store.h"
#include "tests/service/live/forwarding_store.h"

namespace tictactoe::test {

// The memory store, which the test can hold up, spoil or call shared.
class MeddledStore final : public ForwardingStore {
 public:
  MeddledStore() : ForwardingStore(NewMemoryStore(10'000)) {}

  Task<absl::Status> Append(const Write& write) override {
    ++appends;
    if (away) co_return absl::UnavailableError("the store is away");
    if (full_once.exchange(false))
      co_return absl::ResourceExhaustedError("no room");
    if (locked) co_return absl::FailedPreconditionError("the game is locked");
    if (write.game_id == held_id) co_await release;
    const absl::Status status = co_await ForwardingStore::Append(write);
    co_return lose_answers ? absl::UnavailableError("the answer was lost")
                           : status;
  }
  Task<absl::StatusOr<StoredGame>> Load(std::string_view id,
                                        LogEnd known) override {
    if (unreadable) co_return absl::UnavailableError("the read failed");
    absl::StatusOr<StoredGame> game = co_await ForwardingStore::Load(id, known);
    ++loads;
    if (hold_next_load.exchange(false)) co_await release;
    co_return game;
  }
  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    ++lists;
    if (hold_next_list.exchange(false)) co_await release;
    co_return co_await ForwardingStore::List(query);
  }
  Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) override {
    if (away) co_return absl::UnavailableError("the store is away");
    HeartbeatAnswer answer = (co_await ForwardingStore::Beat(beat)).value();
    last_beat = beat;
    if (is_shared) {
      answer.servers = {beat.report};
      if (other_server) answer.servers.push_back(*other_server);
    }
    co_return answer;
  }
  bool shared() const override { return is_shared; }

  bool is_shared = false;
  std::atomic<bool> away = false;
  std::atomic<bool> unreadable = false;
  bool locked = false;
  std::atomic<bool> full_once = false;
  Heartbeat last_beat;
  std::optional<ServerReport> other_server;
  std::atomic<int> appends = 0;
  std::atomic<int> loads = 0;
  std::atomic<int> lists = 0;
  // The next load's answer, the next list, and appends to this game, wait for
  // `release`.
  std::atomic<bool> hold_next_load = false;
  std::atomic<bool> hold_next_list = false;
  std::string held_id;
  Signal release;
  std::atomic<bool> lose_answers = false;
};

}  // namespace tictactoe::test

#endif  // TESTS_SERVICE_LIVE_MEDDLED_STORE_H_
