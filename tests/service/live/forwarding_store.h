#ifndef TESTS_SERVICE_LIVE_FORWARDING_STORE_H_
#define TESTS_SERVICE_LIVE_FORWARDING_STORE_H_

#include <memory>
#include <utility>

#include "service/store/store.h"

namespace tictactoe::test {

// Passes every call on to a real store. A test overrides those that it spoils.
class ForwardingStore : public Store {
 public:
  explicit ForwardingStore(std::shared_ptr<Store> real)
      : real_(std::move(real)) {}

  Task<absl::Status> Append(const Write& write) override {
    return real_->Append(write);
  }
  Task<absl::StatusOr<StoredGame>> Load(std::string_view id,
                                        LogEnd known) override {
    return real_->Load(id, known);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Holders(
      std::span<const std::string> claims) override {
    return real_->Holders(claims);
  }
  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    return real_->List(query);
  }
  Task<absl::StatusOr<StoredResults>> ListResults(
      const FeedQuery& query) override {
    return real_->ListResults(query);
  }
  Task<absl::StatusOr<FeedPart>> ReadFeed(FeedPlace after, int most) override {
    return real_->ReadFeed(after, most);
  }
  Task<absl::StatusOr<std::vector<StoredGame>>> LoadAll(
      std::span<const GameAt> games) override {
    return real_->LoadAll(games);
  }
  Task<absl::StatusOr<bool>> Forget(absl::Time cutoff) override {
    return real_->Forget(cutoff);
  }
  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    return real_->Due(after, limit);
  }
  Task<absl::StatusOr<std::vector<std::string>>> Untouched(absl::Time cutoff,
                                                           int limit) override {
    return real_->Untouched(cutoff, limit);
  }
  Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) override {
    return real_->Beat(beat);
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
  Task<absl::StatusOr<NumberedRevocation>> NumberRevocation(
      const std::string& name, const std::string& subject,
      absl::Time now) override {
    return real_->NumberRevocation(name, subject, now);
  }
  Task<absl::StatusOr<std::vector<NumberedRevocation>>> RevocationsAfter(
      int64_t number, int limit) override {
    return real_->RevocationsAfter(number, limit);
  }
  std::string_view secret() const override { return real_->secret(); }
  Notices& notices() override { return real_->notices(); }

 private:
  const std::shared_ptr<Store> real_;
};

}  // namespace tictactoe::test

#endif  // TESTS_SERVICE_LIVE_FORWARDING_STORE_H_
