#include "service/store/postgres/store.h"

#include <algorithm>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "service/async/clock.h"
#include "service/store/postgres/appends.h"
#include "service/store/postgres/heartbeats.h"
#include "service/store/postgres/lock_waits.h"
#include "service/store/postgres/monitor.h"
#include "service/store/postgres/news.h"
#include "service/store/postgres/numbering.h"
#include "service/store/postgres/reads.h"
#include "service/store/postgres/schema.h"

namespace tictactoe {
namespace {

using Ids = std::vector<std::string>;

// Two of each, so that one slow read holds up no other.
constexpr int kLoaders = 2;
constexpr int kReaders = 2;
// The others are for writes, chores, heartbeats, the monitor and the news.
constexpr int kConnections = kLoaders + kReaders + 5;
// Keeps one statement well within its timeout.
constexpr size_t kMostAtOnce = 2048;
// How long a server may be silent before its bots' turns go to another.
constexpr absl::Duration kHostGrace = absl::Seconds(2);

// libpq's own words name hosts and users, so they go only to the log.
absl::Status ForCallers(const absl::Status& error) {
  if (absl::IsDataLoss(error))
    return absl::DataLossError("its tables disagree");
  return absl::UnavailableError(absl::IsDeadlineExceeded(error)
                                    ? "the database took too long"
                                    : "the database is unavailable");
}

absl::Status DatabaseAway() { return ForCallers(absl::UnavailableError("")); }

PostgresConnection TakeOne(std::vector<PostgresConnection>& open) {
  PostgresConnection one = std::move(open.back());
  open.pop_back();
  return one;
}

// Has `run` deal with the items, which each have a `result`. If `is_own` says
// that an error may be one item's fault, they are run one by one. Once two have
// failed, the database is taken to be at fault and the rest fail too.
template <typename Item, typename Run, typename IsOwn>
void RunAll(std::span<Item* const> items, Run run, IsOwn is_own) {
  for (; !items.empty();
       items = items.subspan(std::min(items.size(), kMostAtOnce))) {
    const std::span<Item* const> some =
        items.first(std::min(items.size(), kMostAtOnce));
    const absl::Status status = run(some);
    if (status.ok()) continue;
    int failures = some.size() > 1 && is_own(status) ? 0 : 2;
    for (Item* const& item : some) {
      const absl::Status alone =
          failures < 2 ? run(std::span(&item, 1)) : status;
      if (alone.ok()) continue;
      item->result = ForCallers(alone);
      ++failures;
    }
  }
}

class PostgresStore final : public Store {
 public:
  PostgresStore(std::vector<PostgresConnection> open, std::string secret,
                absl::Time now, CommitObserver observer)
      : secret_(std::move(secret)),
        writer_(TakeOne(open)),
        chores_(TakeOne(open)),
        heartbeats_(TakeOne(open)),
        loaders_{TakeOne(open), TakeOne(open)},
        readers_{TakeOne(open), TakeOne(open)},
        monitor_(TakeOne(open), clock(),
                 [this] {
                   return Wait(
                       commits_.Between([&] { return Probe(/*alone=*/true); }));
                 }),
        loads_("store-loader", kLoaders,
               [this](auto batch) { RunLoads(batch); }),
        news_(
            TakeOne(open), notices(), [this] { Notify(); },
            [this](const std::string& snapshot) {
              Wait(Chore("SELECT * FROM tictactoe.drop_news($1, $2)", snapshot))
                  .IgnoreError();
            }),
        commits_([this](GroupCommit::Batch batch) { Commit(batch); },
                 std::move(observer)) {
    clock().Set(now);
    monitor_.Start();
  }
  ~PostgresStore() override { monitor_.Stop(); }

  Task<absl::Status> Append(const Write& write) override {
    const absl::Time start = SteadyNow();
    while (healthy()) {
      const absl::Status status = co_await commits_.Append(write);
      if (status.ok() && write.version > 0)
        notices().Tell({Notice::Kind::kAppendedHere,
                        write.game_id,
                        {write.uid, write.version}});
      if (!absl::IsFailedPrecondition(status) ||
          !co_await lock_waits_.Pause(write.game_id, start))
        co_return status;
    }
    co_return DatabaseAway();
  }

  // A commit is on the standby only when all earlier ones are.
  Task<absl::Status> Confirm() override {
    const Write nothing;
    co_return co_await Append(nothing);
  }

  Task<absl::StatusOr<StoredGame>> Load(std::string_view game_id,
                                        LogEnd known) override {
    PendingLoad load = {game_id, known};
    co_await loads_.Add(load);
    co_return std::move(load.result);
  }

  Task<absl::StatusOr<Ids>> Holders(
      std::span<const std::string> claims) override {
    return Read([=](auto& db) { return ReadHolders(db, claims); });
  }

  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    return Read([&](auto& db) { return ReadPage(db, query); });
  }

  Task<absl::StatusOr<StoredResults>> ListResults(
      const FeedQuery& query) override {
    return Read([&](auto& db) {
      return ReadResults(db, query, numbering_.confirmed().number);
    });
  }

  Task<absl::StatusOr<FeedPart>> ReadFeed(FeedPlace after, int most) override {
    return Read([=, this](auto& db) {
      return ReadRuns(db, after, most, numbering_.confirmed());
    });
  }

  Task<absl::StatusOr<std::vector<StoredGame>>> LoadAll(
      std::span<const GameAt> games) override {
    return Read([=](auto& db) { return ReadGamesUpTo(db, games); });
  }

  Task<absl::Status> NumberFeed() override { return numbering_.Run(); }

  Task<absl::StatusOr<bool>> Forget(absl::Time cutoff) override {
    CO_ASSIGN_OR_RETURN(
        const Ids more,
        co_await Chore("SELECT * FROM tictactoe.forget_before($1, $2)",
                       MicrosText(cutoff)));
    co_return !more.empty();
  }

  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    return Read(
        [&after, limit](auto& db) { return ReadDue(db, after, limit); });
  }

  Task<absl::StatusOr<int>> Count(const IdRange& range) override {
    return Read([&](auto& db) { return ReadCount(db, range); });
  }

  // On a connection of its own, so that it does not queue behind moves, and
  // can report those that are stuck.
  Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) override {
    co_await heartbeat_thread_.Enter();
    absl::StatusOr<HeartbeatAnswer> answer = RunHeartbeat(heartbeats_, beat);
    if (answer.ok()) co_return answer;
    monitor_.WriteFailed(answer.status());
    co_return ForCallers(answer.status());
  }

  Task<absl::StatusOr<Ids>> AdoptBotTurns(ServerId server, absl::Time now,
                                          int limit) override {
    return Chore("SELECT * FROM tictactoe.adopt_turns($1, $2, $3, $4, $5)",
                 server, MicrosText(now), MicrosText(kHostGrace), limit);
  }

  Task<absl::StatusOr<Ids>> Untouched(absl::Time cutoff, int limit) override {
    return Chore("SELECT * FROM tictactoe.untouched_games($1, $2, $3)",
                 MicrosText(cutoff), limit);
  }

  Task<absl::StatusOr<Ids>> Delete(const Deletion& deletion) override {
    PostgresArray firsts;
    PostgresArray lasts;
    for (const IdRange& range : deletion.ranges) {
      firsts.AddText(range.first);
      lasts.AddText(range.last);
    }
    PostgresArray leaves;
    for (const std::vector<std::string>& claims : deletion.leaves)
      leaves.AddText(absl::StrJoin(claims, "\n"));
    const Guard guard = deletion.guard.value_or(Guard());
    return ChangeRanges(deletion.ranges.front().first,
                        "SELECT * FROM tictactoe.delete_games($1, $2, $3, $4, "
                        "$5, $6, $7, $8, $9)",
                        MicrosText(deletion.time), firsts.Text(), lasts.Text(),
                        leaves.Text(), MicrosText(deletion.cutoff),
                        guard.game_id,
                        PostgresArray::ByteaText(BytesOf(guard.log_end.uid)),
                        guard.log_end.version);
  }

  Task<absl::StatusOr<Ids>> Revoke(const Revoking& revoking) override {
    return ChangeRanges(
        revoking.range.first,
        "SELECT * FROM tictactoe.revoke_tokens($1, $2, $3, $4, $5, $6, $7)",
        revoking.range.first, revoking.range.last, revoking.guard.game_id,
        PostgresArray::ByteaText(BytesOf(revoking.guard.log_end.uid)),
        revoking.known_bytes, PostgresArray::ByteaText(revoking.record));
  }

  Task<absl::StatusOr<NumberedRevocation>> NumberRevocation(
      const std::string& name, const std::string& subject,
      absl::Time now) override {
    co_await chore_thread_.Enter();
    CO_ASSIGN_OR_RETURN(
        const PostgresRows rows,
        Change(chores_,
               "SELECT * FROM tictactoe.number_revocation($1, $2, $3, $4)",
               name, subject, MicrosText(now)));
    co_return NumberedRevocation{std::string(rows.Bytes(0, 0)), rows.Int(0, 1),
                                 rows.Int(0, 2) != 0};
  }

  // Moves may be waiting for this, so it must not queue behind lists.
  Task<absl::StatusOr<std::vector<NumberedRevocation>>> RevocationsAfter(
      int64_t number, int limit) override {
    co_await heartbeat_thread_.Enter();
    if (!monitor_.answers()) co_return DatabaseAway();
    auto found = ReadRevocations(heartbeats_, number, limit);
    if (found.ok()) co_return found;
    co_return ForCallers(found.status());
  }

  std::string_view secret() const override { return secret_; }
  bool healthy() const override { return monitor_.writable(); }
  bool shared() const override { return true; }

 private:
  // Runs `read(connection)` on a reader's thread. A failure is its own.
  template <typename Reader>
  Task<std::invoke_result_t<Reader, PostgresConnection&>> Read(Reader read) {
    co_await reader_threads_.Enter();
    if (!monitor_.answers()) co_return DatabaseAway();
    auto result = read(readers_[ThreadPool::ThreadIndex()]);
    if (result.ok()) co_return result;
    monitor_.ReadFailed();
    co_return ForCallers(result.status());
  }

  void RunLoads(std::span<PendingLoad* const> loads) {
    RunAll(
        loads,
        [&](std::span<PendingLoad* const> some) {
          if (!monitor_.answers()) return DatabaseAway();
          absl::Status status =
              ReadGames(loaders_[ThreadPool::ThreadIndex()], some);
          if (!status.ok()) monitor_.ReadFailed();
          return status;
        },
        absl::IsDeadlineExceeded);
  }

  void Notify() {
    Wait(Read([&](PostgresConnection& db) {
      return db.Run("SELECT pg_notify('tictactoe', '')");
    })).IgnoreError();
  }

  // Runs a function that writes, and whose first argument is the writer's id.
  template <typename... Values>
  absl::StatusOr<PostgresRows> Change(PostgresConnection& db, const char* sql,
                                      const Values&... values) {
    if (!healthy()) return DatabaseAway();
    absl::StatusOr<PostgresRows> rows =
        db.Run(sql, {absl::StrCat(id_), absl::StrCat(values)...});
    if (rows.ok()) return rows;
    // A chore may be too large, or forbidden, while moves go through.
    const bool its_own =
        &db == &chores_ && (absl::IsDeadlineExceeded(rows.status()) ||
                            absl::IsPermissionDenied(rows.status()));
    if (its_own) {
      LOG_EVERY_N_SEC(ERROR, 60)
          << "a chore failed: " << rows.status().message();
    } else {
      monitor_.WriteFailed(rows.status());
    }
    return ForCallers(rows.status());
  }

  // A Change that returns ids, and that moves need not wait for.
  template <typename... Values>
  Task<absl::StatusOr<Ids>> Chore(const char* sql, Values... values) {
    co_await chore_thread_.Enter();
    CO_ASSIGN_OR_RETURN(const PostgresRows rows,
                        Change(chores_, sql, values...));
    co_return rows.Map(
        [&](int row) { return std::string(rows.Bytes(row, 0)); });
  }

  // A Chore whose result has an empty id for each range that is locked.
  template <typename... Values>
  Task<absl::StatusOr<Ids>> ChangeRanges(std::string first_id, const char* sql,
                                         Values... values) {
    const absl::Time start = SteadyNow();
    do {
      CO_ASSIGN_OR_RETURN(Ids game_ids, co_await Chore(sql, values...));
      const bool locked = std::erase(game_ids, "") > 0;
      if (!game_ids.empty()) news_.Ring();
      if (!locked || !game_ids.empty()) co_return game_ids;
    } while (co_await lock_waits_.Pause(first_id, start));
    co_return RowIsLocked();
  }

  void Commit(GroupCommit::Batch batch) {
    std::vector<PendingWrite*> writes;
    std::vector<PendingWrite*> confirmations;
    for (PendingWrite* pending : batch)
      (pending->write.version > 0 ? writes : confirmations).push_back(pending);
    // All servers create games in the same order, so that they cannot deadlock.
    std::ranges::sort(writes, [](const auto* a, const auto* b) {
      return a->write.game_id < b->write.game_id;
    });
    const auto noted = [&](auto write) {
      return [=, this](GroupCommit::Batch some) {
        if (!healthy()) return DatabaseAway();
        absl::Status status = write(some);
        if (!status.ok() && !absl::IsDataLoss(status))
          monitor_.WriteFailed(status);
        return status;
      };
    };
    RunAll<PendingWrite>(writes, noted([&](auto some) {
                           return RunAppends(writer_, id_, some);
                         }),
                         absl::IsDataLoss);
    RunAll<PendingWrite>(confirmations,
                         noted([&](auto) { return Probe(/*alone=*/false); }),
                         absl::IsDataLoss);
    if (!writes.empty()) news_.Ring();
  }

  absl::Status Probe(bool alone) {
    ASSIGN_OR_RETURN(const PostgresRows rows,
                     writer_.Run("SELECT tictactoe.probe_writes($1, $2)",
                                 {absl::StrCat(id_), BoolText(alone)}));
    if (rows.Int(0, 0) == 1) return absl::OkStatus();
    return absl::UnavailableError("an earlier write is still waiting");
  }

  const std::string secret_;
  const int64_t id_ = RandomId();
  PostgresConnection writer_;
  PostgresConnection chores_;
  PostgresConnection heartbeats_;
  std::array<PostgresConnection, kLoaders> loaders_;
  std::array<PostgresConnection, kReaders> readers_;
  PostgresMonitor monitor_;
  ThreadPool reader_threads_{"store-reader", kReaders};
  ThreadPool chore_thread_{"store-chores", 1};
  ThreadPool heartbeat_thread_{"store-heartbeat", 1};
  Numbering numbering_{
      chore_thread_, [this, gaps = int64_t{0}](
                         int most, const Numbering::Progress& last) mutable {
        // After a backend's crash, the same era may use transaction ids again.
        const int64_t before = std::exchange(gaps, notices().gaps());
        auto rows = Change(
            chores_,
            "SELECT * FROM tictactoe.number_feed($1, $2, $3, $4, $5, "
            "$6, $7, $8)",
            most, last.newest.epoch, last.newest.number, last.own.epoch,
            last.own.number, gaps == before ? last.era : "", last.cleared);
        if (rows.ok() && rows->Int(0, 7) != 0) {
          ReportLoss("the newest entries of the feed of events");
          notices().Tell({Notice::Kind::kGap});
        }
        return rows;
      }};
  LockWaits lock_waits_;
  Batcher<PendingLoad> loads_;
  News news_;
  GroupCommit commits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(
    const std::string& url, CommitObserver observer,
    std::string_view wanted_secret) {
  RETURN_IF_ERROR(PostgresConnection::CheckUrl(url));
  std::vector<PostgresConnection> open;
  while (open.size() < kConnections) {
    const absl::Status connected = open.emplace_back(url).Connect();
    if (connected.ok()) continue;
    const std::string shortage = absl::StrCat(
        "each server needs ", kConnections,
        " connections, and this one got only ", open.size() - 1, ": ");
    return absl::UnavailableError(absl::StrCat(
        "PostgreSQL: ", open.size() > 1 ? shortage : "", connected.message()));
  }
  absl::StatusOr<std::string> secret = PreparePostgres(open[0], wanted_secret);
  if (!secret.ok()) {
    return absl::Status(
        secret.status().code(),
        absl::StrCat("PostgreSQL: ", secret.status().message()));
  }
  // The machine's own time must never be used: it may be far off.
  ASSIGN_OR_RETURN(const absl::Time now, ReadClock(open[0]));
  return std::make_unique<PostgresStore>(std::move(open), *std::move(secret),
                                         now, std::move(observer));
}

}  // namespace tictactoe
