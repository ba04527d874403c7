#ifndef TESTS_SERVICE_LIVE_MEDDLED_STORE_H_
#define TESTS_SERVICE_LIVE_MEDDLED_STORE_H_

#include <atomic>

#include "service/async/signal.h"
#include "service/store/memory_store.h"

namespace tictactoe::test {

// The memory store, which the test can hold up, spoil or call shared.
class MeddledStore final : public Store {
 public:
  Task<absl::Status> Append(const Write& write, const Write* sequel) override {
    if (write.game_id == held_id) co_await release;
    const absl::Status status = co_await real_->Append(write, sequel);
    co_return lose_answers ? absl::UnavailableError("the answer was lost")
                           : status;
  }
  Task<absl::StatusOr<StoredGame>> Load(std::string_view id,
                                        LogEnd known) override {
    absl::StatusOr<StoredGame> game = co_await real_->Load(id, known);
    ++loads;
    if (hold_next_load.exchange(false)) co_await release;
    co_return game;
  }
  Task<absl::StatusOr<std::vector<LogEnd>>> LogEnds(
      std::span<const std::string> ids) override {
    return real_->LogEnds(ids);
  }
  Task<absl::StatusOr<std::vector<StoredGame>>> List(
      const ListQuery& query) override {
    return real_->List(query);
  }
  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    return real_->Due(after, limit);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Untouched(absl::Time cutoff,
                                                           int limit) override {
    return real_->Untouched(cutoff, limit);
  }
  Task<absl::StatusOr<int>> Count(const IdRange& range) override {
    return real_->Count(range);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Delete(
      const IdRange& range, absl::Time cutoff) override {
    return real_->Delete(range, cutoff);
  }
  std::string_view secret() const override { return real_->secret(); }
  bool shared() const override { return is_shared; }

  bool is_shared = false;
  std::atomic<int> loads = 0;
  // The next load's answer, and appends to this game, wait for `release`.
  std::atomic<bool> hold_next_load = false;
  std::string held_id;
  Signal release;
  bool lose_answers = false;

 private:
  std::unique_ptr<Store> real_ = NewMemoryStore(10'000);
};

}  // namespace tictactoe::test

#endif  // TESTS_SERVICE_LIVE_MEDDLED_STORE_H_
