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
    if (away) co_return absl::UnavailableError("the store is away");
    if (locked) co_return absl::FailedPreconditionError("the game is locked");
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
  Task<absl::StatusOr<std::vector<std::string>>> Holders(
      std::span<const std::string> claims) override {
    return real_->Holders(claims);
  }
  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    ++lists;
    if (hold_next_list.exchange(false)) co_await release;
    co_return co_await real_->List(query);
  }
  Task<absl::StatusOr<StoredResults>> ListResults(
      const FeedQuery& query) override {
    return real_->ListResults(query);
  }
  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    return real_->Due(after, limit);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Untouched(absl::Time cutoff,
                                                           int limit) override {
    return real_->Untouched(cutoff, limit);
  }
  Task<absl::StatusOr<Countersign>> Sign(const SignOfLife& sign) override {
    if (away) co_return absl::UnavailableError("the store is away");
    Countersign answer = (co_await real_->Sign(sign)).value();
    last_sign = sign;
    answer.others_settled = others_settled;
    co_return answer;
  }
  Task<absl::StatusOr<std::vector<std::string>>> AdoptBotTurns(
      ServerId server, absl::Time now, int limit) override {
    return real_->AdoptBotTurns(server, now, limit);
  }
  Task<absl::StatusOr<int>> Count(const IdRange& range) override {
    return real_->Count(range);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Delete(
      const Deletion& deletion) override {
    return real_->Delete(deletion);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Revoke(
      const Revoking& revoking) override {
    return real_->Revoke(revoking);
  }
  std::string_view secret() const override { return real_->secret(); }
  bool shared() const override { return is_shared; }
  Notices& notices() override { return real_->notices(); }

  bool is_shared = false;
  std::atomic<bool> away = false;
  bool locked = false;
  SignOfLife last_sign;
  absl::Time others_settled = absl::InfiniteFuture();
  std::atomic<int> loads = 0;
  std::atomic<int> lists = 0;
  // The next load's answer, the next list, and appends to this game, wait for
  // `release`.
  std::atomic<bool> hold_next_load = false;
  std::atomic<bool> hold_next_list = false;
  std::string held_id;
  Signal release;
  std::atomic<bool> lose_answers = false;

 private:
  std::unique_ptr<Store> real_ = NewMemoryStore(10'000);
};

}  // namespace tictactoe::test

#endif  // TESTS_SERVICE_LIVE_MEDDLED_STORE_H_
