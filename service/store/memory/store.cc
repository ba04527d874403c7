#include "service/store/memory/store.h"

#include <algorithm>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "service/store/memory/claims.h"
#include "service/store/memory/feed.h"
#include "service/store/memory/lists.h"
#include "service/store/memory/revocations.h"

namespace tictactoe {
namespace {

using memory::Entry, memory::Index, memory::Key, memory::kNever, memory::Row;

class MemoryStore final : public Store {
 public:
  MemoryStore(int max_games, int max_entries)
      : max_games_(max_games), feed_(max_entries), claims_(max_entries) {}

  Task<absl::Status> Append(const Write& write) override {
    MutexLock lock(mu_);
    Row* row = Find(write.game_id);
    const bool follows =
        row == nullptr
            ? write.version == 1
            : row->log_end == LogEnd{write.uid, write.version - 1} &&
                  std::ssize(row->Revocations()) == write.revocation_bytes;
    if (!follows || !claims_.Allow(write))
      co_return absl::AbortedError("the log has moved on");
    if (row == nullptr && std::ssize(rows_) >= max_games_) {
      co_return absl::ResourceExhaustedError(absl::StrCat(
          "the server holds ", max_games_, " games (--max_games)"));
    }
    Put(row, write);
    for (const Write& sequel : write.sequels) {
      Row* const same = Find(sequel.game_id);
      if (same == nullptr || sequel.version > 1) Put(same, sequel);
    }
    co_return absl::OkStatus();
  }

  Task<absl::StatusOr<StoredGame>> Load(std::string_view game_id,
                                        LogEnd /*known*/) override {
    MutexLock lock(mu_);
    const Row* row = Find(game_id);
    if (row == nullptr) co_return absl::NotFoundError("no such game");
    co_return row->Copy();
  }

  Task<absl::StatusOr<std::vector<std::string>>> Holders(
      std::span<const std::string> claims) override {
    MutexLock lock(mu_);
    std::vector<std::string> game_ids;
    game_ids.reserve(claims.size());
    for (const std::string& claim : claims)
      game_ids.emplace_back(claims_.HolderOf(claim));
    co_return game_ids;
  }

  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    MutexLock lock(mu_);
    co_return lists_.Page(query);
  }

  Task<absl::StatusOr<StoredResults>> ListResults(
      const FeedQuery& query) override {
    MutexLock lock(mu_);
    if (!feed_.Knows(query.after)) co_return std::nullopt;
    co_return lists_.Results(query);
  }

  Task<absl::StatusOr<FeedPart>> ReadFeed(FeedPlace after, int most) override {
    MutexLock lock(mu_);
    co_return feed_.Read(after, most);
  }

  Task<absl::StatusOr<std::vector<StoredGame>>> LoadAll(
      std::span<const GameAt> games) override {
    MutexLock lock(mu_);
    std::vector<StoredGame> found;
    for (const auto& [game_id, log_end] : games) {
      const Row* row = Find(game_id);
      const bool kept = row != nullptr && row->log_end.uid == log_end.uid;
      found.push_back(kept ? row->Copy() : StoredGame());
    }
    co_return found;
  }

  Task<absl::StatusOr<bool>> Forget(absl::Time cutoff) override {
    MutexLock lock(mu_);
    feed_.Forget(cutoff);
    claims_.Forget(cutoff);
    co_return false;
  }

  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    MutexLock lock(mu_);
    std::vector<SortKey> due;
    const Row probe = {after.game_id};
    for (auto entry = by_due_.upper_bound({0, Key(after.time), &probe});
         entry != by_due_.end() && std::ssize(due) < limit; ++entry) {
      due.push_back({absl::FromUnixMicros(entry->time), entry->row->game_id});
    }
    co_return due;
  }

  Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) override {
    MutexLock lock(mu_);
    if (by_due_.empty() && by_bot_host_.empty()) {
      outages_.clear();
      co_return HeartbeatAnswer{.idle = true, .quiet = true};
    }
    HeartbeatAnswer answer = {.last_write = feed_.last_time(),
                              .servers = {last_report_}};
    answer.quiet = by_bot_host_.empty() &&
                   by_due_.begin()->time >= Key(beat.report.time + kNear);
    if (!answer.quiet || !beat.routine)
      last_report_ = ReportAfter(last_report_, beat.report);
    for (const Outage& outage : beat.outages) {
      Outage& kept = outages_[{outage.game_id, outage.start}];
      kept = {outage.game_id, outage.start, std::max(kept.end, outage.end),
              std::max(kept.grace, outage.grace)};
    }
    absl::erase_if(outages_,
                   [&](const auto& entry) ABSL_NO_THREAD_SAFETY_ANALYSIS {
                     const Row* row = Find(entry.second.game_id);
                     return !entry.second.of_every_game() &&
                            (row == nullptr || row->due == kNever);
                   });
    for (const auto& [key, outage] : outages_) answer.outages.push_back(outage);
    co_return answer;
  }

  Task<absl::StatusOr<std::vector<std::string>>> AdoptBotTurns(
      ServerId server, absl::Time /*now*/, int limit) override {
    MutexLock lock(mu_);
    std::vector<std::string> game_ids;
    while (!by_bot_host_.empty() && std::ssize(game_ids) < limit) {
      // Any other host's turns sort before or after this one's.
      Row* row = by_bot_host_.begin()->second;
      if (row->bot_host == server) row = by_bot_host_.rbegin()->second;
      if (row->bot_host == server) break;
      SetBotHost(*row, server);
      game_ids.push_back(row->game_id);
    }
    co_return game_ids;
  }

  Task<absl::StatusOr<std::vector<std::string>>> Untouched(absl::Time cutoff,
                                                           int limit) override {
    MutexLock lock(mu_);
    std::vector<std::string> game_ids;
    for (const Entry& entry : by_touched_) {
      if (entry.time >= Key(cutoff) || std::ssize(game_ids) == limit) break;
      if (entry.row->due == kNever) game_ids.push_back(entry.row->game_id);
    }
    co_return game_ids;
  }

  Task<absl::StatusOr<int>> Count(const IdRange& range) override {
    MutexLock lock(mu_);
    co_return static_cast<int>(InRange(range).size());
  }

  Task<absl::StatusOr<std::vector<std::string>>> Delete(
      const Deletion& deletion) override {
    MutexLock lock(mu_);
    std::vector<std::string> game_ids;
    if (deletion.guard && !Holds(*deletion.guard)) co_return game_ids;
    const int64_t cutoff = Key(deletion.cutoff);
    for (size_t range = 0; range < deletion.ranges.size(); ++range) {
      const std::vector<Row*> rows = InRange(deletion.ranges[range]);
      if (rows.empty() || std::ranges::any_of(rows, [&](const Row* row) {
            return row->due != kNever
                       ? cutoff != kNever
                       : row->touched != kNever && row->touched >= cutoff;
          }))
        continue;
      for (const std::string& claim : deletion.leaves[range])
        claims_.Leave(claim, deletion.time);
      for (Row* row : rows) {
        Announce({Notice::Kind::kDeleted, row->game_id, row->log_end, nullptr,
                  row->listing.label},
                 deletion.time);
        game_ids.push_back(row->game_id);
        SetTimes(*row, kNever, kNever);
        SetBotHost(*row, std::nullopt);
        claims_.Remove(*row);
        lists_.Remove(*row);
        ids_.erase(game_ids.back());
        rows_.erase(game_ids.back());
      }
    }
    co_return game_ids;
  }

  Task<absl::StatusOr<std::vector<std::string>>> Revoke(
      const Revoking& revoking) override {
    MutexLock lock(mu_);
    std::vector<std::string> game_ids;
    if (!Holds(revoking.guard)) co_return game_ids;
    const std::vector<Row*> rows = InRange(revoking.range);
    std::string& revocations = rows.front()->revocations;
    if (std::ssize(revocations) != revoking.known_bytes) co_return game_ids;
    revocations += revoking.record;
    for (const Row* row : rows) {
      notices().Tell({Notice::Kind::kRevoked, row->game_id});
      game_ids.push_back(row->game_id);
    }
    co_return game_ids;
  }

  Task<absl::StatusOr<NumberedRevocation>> NumberRevocation(
      const std::string& name, const std::string& subject,
      absl::Time now) override {
    MutexLock lock(mu_);
    co_return revocations_.Add(name, subject, now);
  }

  Task<absl::StatusOr<std::vector<NumberedRevocation>>> RevocationsAfter(
      int64_t number, int limit) override {
    MutexLock lock(mu_);
    co_return revocations_.After(number, limit);
  }

  std::string_view secret() const override { return secret_; }

 private:
  Row* Find(std::string_view game_id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    const auto found = rows_.find(game_id);
    return found == rows_.end() ? nullptr : found->second.get();
  }

  bool Holds(const Guard& guard) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    const Row* row = Find(guard.game_id);
    return row != nullptr && guard.HoldsFor(row->log_end);
  }

  std::vector<Row*> InRange(const IdRange& range)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    std::vector<Row*> rows;
    for (auto id = ids_.lower_bound(range.first);
         id != ids_.end() && *id <= range.last; ++id) {
      rows.push_back(Find(*id));
    }
    return rows;
  }

  void Put(Row* row, const Write& write) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    if (row == nullptr) {
      auto created =
          std::make_unique<Row>(Row{.game_id = write.game_id,
                                    .create_time = Key(write.create_time),
                                    .head = Find(write.head)});
      row = created.get();
      ids_.insert(row->game_id);
      rows_.emplace(row->game_id, std::move(created));
    }
    row->log_end = {write.uid, write.version};
    // Growing by a quarter, not twofold, keeps a million games small.
    const size_t size = row->records.size() + write.record.size();
    if (size > row->records.capacity()) row->records.reserve(size + size / 4);
    row->records.insert(row->records.end(), write.record.begin(),
                        write.record.end());
    SetTimes(*row, Key(write.touched), Key(write.due));
    SetBotHost(*row, write.bot_host);
    claims_.Apply(write, *row);
    const int64_t number = Announce(NoticeOf(write), write.time);
    if (write.listing) lists_.Put(*row, *write.listing);
    if (write.gives_result()) lists_.AddResult(*row, number);
  }

  // Returns its number in the feed.
  int64_t Announce(const Notice& notice, absl::Time time)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    notices().Tell(notice);
    return feed_.Add(notice, time);
  }

  void SetTimes(Row& row, int64_t touched, int64_t due)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    const auto set = [&](int64_t& field, int64_t time, Index& index) {
      if (time == field) return;
      index.erase({0, std::exchange(field, time), &row});
      if (time != kNever) index.insert({0, time, &row});
    };
    set(row.touched, touched, by_touched_);
    set(row.due, due, by_due_);
  }

  void SetBotHost(Row& row, std::optional<ServerId> host)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    if (row.bot_host) by_bot_host_.erase({*row.bot_host, &row});
    row.bot_host = host;
    if (host) by_bot_host_.insert({*host, &row});
  }

  const int max_games_;
  const std::string secret_ = RandomBytes(kSecretBytes);
  Mutex mu_;
  // The keys of these two are views of the rows' own ids.
  absl::flat_hash_map<std::string_view, std::unique_ptr<Row>> rows_
      ABSL_GUARDED_BY(mu_);
  absl::btree_set<std::string_view> ids_ ABSL_GUARDED_BY(mu_);
  memory::Lists lists_ ABSL_GUARDED_BY(mu_);
  memory::Feed feed_ ABSL_GUARDED_BY(mu_);
  Index by_due_ ABSL_GUARDED_BY(mu_);
  Index by_touched_ ABSL_GUARDED_BY(mu_);
  absl::btree_set<std::pair<ServerId, Row*>> by_bot_host_ ABSL_GUARDED_BY(mu_);
  memory::Claims claims_ ABSL_GUARDED_BY(mu_);
  memory::Revocations revocations_ ABSL_GUARDED_BY(mu_);
  ServerReport last_report_ ABSL_GUARDED_BY(mu_);
  absl::btree_map<std::pair<std::string, absl::Time>, Outage> outages_
      ABSL_GUARDED_BY(mu_);
};

}  // namespace

std::unique_ptr<Store> NewMemoryStore(int max_games, int max_entries) {
  return std::make_unique<MemoryStore>(max_games, max_entries);
}

}  // namespace tictactoe
