#include "service/store/sqlite/store.h"

#include <utility>

#include "base/random.h"
#include "base/status_macros.h"
#include "service/async/ticker.h"
#include "service/store/group_commit.h"
#include "service/store/health.h"
#include "service/store/sqlite/feed.h"
#include "service/store/sqlite/file.h"
#include "service/store/sqlite/heartbeats.h"
#include "service/store/sqlite/statements.h"

namespace tictactoe {
namespace {

using Row = SqliteConnection::Row;

constexpr int kReaders = 2;
constexpr absl::Duration kScrubDelay = absl::Milliseconds(500);
constexpr absl::Duration kProbeInterval = absl::Milliseconds(250);

class SqliteStore final : public Store {
 public:
  SqliteStore(SqliteFile file, std::vector<SqliteConnection> readers,
              CommitObserver observer)
      : file_(std::move(file)),
        connections_(std::move(readers)),
        commits_([this](GroupCommit::Batch batch) { Commit(batch); },
                 std::move(observer)) {}

  ~SqliteStore() override {
    Wait(commits_.Between([&] {
      if (has_deleted_) file_.RewriteIfSmall();
      return has_deleted_;
    }));
  }

  Task<absl::Status> Append(const Write& write) override {
    return commits_.Append(write);
  }

  Task<absl::StatusOr<StoredGame>> Load(std::string_view game_id,
                                        LogEnd known) override {
    return Read<StoredGame>([=](auto& db, StoredGame& game) {
      game.key.game_id = game_id;
      return Get(db, known, game);
    });
  }

  Task<absl::StatusOr<std::vector<std::string>>> Holders(
      std::span<const std::string> claims) override {
    return Read<std::vector<std::string>>(
        [=](SqliteConnection& db, auto& game_ids) {
          for (const std::string& claim : claims) {
            std::string& holder = game_ids.emplace_back();
            RETURN_IF_ERROR(
                db.Run("SELECT iif(game = 0, ?, (SELECT game_id FROM games "
                       "WHERE id = game)) FROM claims WHERE name = ?",
                       {kDeletedGame, claim},
                       [&](const Row& row) { holder = row.Bytes(0); }));
          }
          return absl::OkStatus();
        });
  }

  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    return Read<StoredPage>(
        [&](auto& db, auto& page) { return GetPage(db, query, page); });
  }

  Task<absl::StatusOr<StoredResults>> ListResults(
      const FeedQuery& query) override {
    return Read<StoredResults>([&](auto& db, auto& results) {
      return GetResults(db, query, results);
    });
  }

  Task<absl::StatusOr<FeedPart>> ReadFeed(FeedPlace after, int most) override {
    return Read<FeedPart>(
        [=](auto& db, auto& part) { return GetFeed(db, after, most, part); });
  }

  Task<absl::StatusOr<std::vector<StoredGame>>> LoadAll(
      std::span<const GameAt> games) override {
    return Read<std::vector<StoredGame>>(
        [=](auto& db, auto& found) { return GetAll(db, games, found); });
  }

  Task<absl::StatusOr<bool>> Forget(absl::Time cutoff) override {
    bool more = false;
    CO_RETURN_IF_ERROR(co_await Change([&] {
      RETURN_IF_ERROR(ForgetEntries(file_.writer, cutoff, more));
      RETURN_IF_ERROR(file_.writer.Run(
          "DELETE FROM claims WHERE name IN"
          " (SELECT name FROM claims WHERE time < ? LIMIT 2000)",
          {Micros(cutoff)}));
      more |= file_.writer.Changed();
      return absl::OkStatus();
    }));
    co_return more;
  }

  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    return Read<std::vector<SortKey>>(
        [&after, limit](SqliteConnection& db, auto& due) {
          return db.Run(
              "SELECT due, game_id FROM games WHERE due IS NOT NULL"
              " AND (due, game_id) > (?, ?) ORDER BY due, game_id LIMIT ?",
              {Micros(after.time), after.game_id, limit},
              [&](const Row& row) { due.push_back(KeyOf(row)); });
        });
  }

  Task<absl::StatusOr<HeartbeatAnswer>> Beat(const Heartbeat& beat) override {
    HeartbeatAnswer answer;
    CO_RETURN_IF_ERROR(co_await Change(
        [&] { return PutHeartbeat(file_.writer, beat, answer); }));
    co_return answer;
  }

  Task<absl::StatusOr<std::vector<std::string>>> AdoptBotTurns(
      ServerId server, absl::Time /*now*/, int limit) override {
    std::vector<std::string> game_ids;
    CO_RETURN_IF_ERROR(co_await Change([&] {
      return file_.writer.Run(
          "UPDATE games SET bot_host = ?1 WHERE id IN ("
          " SELECT id FROM games WHERE bot_host < ?1 UNION ALL"
          " SELECT id FROM games WHERE bot_host > ?1 LIMIT ?2) RETURNING "
          "game_id",
          {server, limit},
          [&](const Row& row) { game_ids.emplace_back(row.Bytes(0)); });
    }));
    co_return game_ids;
  }

  Task<absl::StatusOr<std::vector<std::string>>> Untouched(absl::Time cutoff,
                                                           int limit) override {
    // On a full disk this fails, and retention must go on.
    (co_await Change([&] {
      return file_.writer.Run(
          "UPDATE games SET touched = retouched WHERE retouched > touched AND "
          "id IN"
          " (SELECT id FROM games WHERE touched < ? ORDER BY touched LIMIT ?)",
          {Micros(cutoff), 16 * limit});
    })).IgnoreError();
    co_return co_await Read<std::vector<std::string>>(
        [=](SqliteConnection& db, auto& ids) {
          return db.Run(
              "SELECT game_id FROM games WHERE touched < ?1 AND due IS NULL"
              " AND coalesce(retouched, touched) < ?1 ORDER BY touched LIMIT ?",
              {Micros(cutoff), limit},
              [&](const Row& row) { ids.emplace_back(row.Bytes(0)); });
        });
  }

  Task<absl::StatusOr<int>> Count(const IdRange& range) override {
    return Read<int>([&](SqliteConnection& db, int& count) {
      return db.Run("SELECT count(*) FROM games WHERE game_id BETWEEN ? AND ?",
                    {range.first, range.last}, [&](const Row& row) {
                      count = static_cast<int>(row.Int(0));
                    });
    });
  }

  Task<absl::StatusOr<std::vector<std::string>>> Delete(
      const Deletion& deletion) override {
    return commits_.Between([&] { return DeleteNow(deletion); });
  }

  Task<absl::StatusOr<std::vector<std::string>>> Revoke(
      const Revoking& revoking) override {
    std::vector<std::string> game_ids;
    CO_RETURN_IF_ERROR(co_await Change(
        [&] { return PutRevocation(file_.writer, revoking, game_ids); }));
    for (const std::string& game_id : game_ids)
      notices().Tell({Notice::Kind::kRevoked, game_id});
    co_return game_ids;
  }

  Task<absl::StatusOr<NumberedRevocation>> NumberRevocation(
      const std::string& name, const std::string& subject,
      absl::Time now) override {
    NumberedRevocation stored;
    CO_RETURN_IF_ERROR(co_await Change([&] {
      RETURN_IF_ERROR(
          file_.writer.Run("INSERT INTO revocations SELECT "
                           "max(coalesce(max(number) + 1, 0), ?), ?, ?"
                           " FROM revocations WHERE true"
                           " ON CONFLICT (name) DO UPDATE SET number = "
                           "excluded.number WHERE name = subject",
                           {Micros(now), name, subject}));
      const bool repeated = !file_.writer.Changed();
      return file_.writer.Run(
          "SELECT subject, number FROM revocations WHERE name = ?", {name},
          [&](const Row& row) {
            stored = {std::string(row.Bytes(0)), row.Int(1), repeated};
          });
    }));
    co_return stored;
  }

  Task<absl::StatusOr<std::vector<NumberedRevocation>>> RevocationsAfter(
      int64_t number, int limit) override {
    return Read<std::vector<NumberedRevocation>>(
        [=](SqliteConnection& db, auto& found) {
          return db.Run(
              "SELECT subject, number FROM revocations WHERE number > ? ORDER "
              "BY number LIMIT ?",
              {number, limit}, [&](const Row& row) {
                found.push_back({std::string(row.Bytes(0)), row.Int(1)});
              });
        });
  }

  std::string_view secret() const override { return file_.secret; }
  bool healthy() const override { return health_.ok(); }

 private:
  // Has `read(connection, result)` fill in a T, from one snapshot.
  template <typename T, typename Reader>
  Task<absl::StatusOr<T>> Read(Reader read) {
    co_await readers_.Enter();
    SqliteConnection& db = connections_[ThreadPool::ThreadIndex()];
    T result = {};
    CO_RETURN_IF_ERROR(Noted(db.Transaction([&] { return read(db, result); })));
    co_return result;
  }

  // Runs a transaction on the writer thread, between two group commits.
  Task<absl::Status> Change(absl::FunctionRef<absl::Status()> body) {
    return commits_.Between(
        [this, body] { return Noted(file_.writer.Transaction(body)); });
  }

  absl::StatusOr<std::vector<std::string>> DeleteNow(const Deletion& deletion) {
    std::vector<Erased> erased;
    const auto erase = [&] {
      return Noted(file_.writer.Transaction(
          [&] { return Erase(file_.writer, epoch_, deletion, erased); }));
    };
    absl::Status status = erase();
    if (absl::IsUnavailable(status) && file_.ReleaseRoom()) {
      file_.writer.EmptyTheLog();
      status = erase();
      // Reserve the room again now, before another write can take it.
      file_.writer.EmptyTheLog();
      file_.ReserveRoom();
    }
    RETURN_IF_ERROR(status);
    if (!erased.empty()) {
      has_deleted_ = true;
      scrubber_.TickWithin(kScrubDelay);
    }
    std::vector<std::string> game_ids;
    for (Erased& game : erased) {
      notices().Tell(game.notice());
      game_ids.push_back(std::move(game.game_id));
    }
    return game_ids;
  }

  void Commit(GroupCommit::Batch batch) {
    const absl::Status status = Noted(file_.writer.Transaction(
        [&] { return PutAll(file_.writer, epoch_, batch); }));
    if (status.ok()) return TellOf(batch);
    for (PendingWrite* const& pending : batch) {
      pending->result = status;
      // Damage under one game must not fail the others.
      if (absl::IsDataLoss(status) && batch.size() > 1) Commit({&pending, 1});
    }
  }

  void TellOf(GroupCommit::Batch batch) {
    for (const PendingWrite* pending : batch) {
      if (!pending->result.ok()) continue;
      notices().Tell(NoticeOf(pending->write));
      for (const Write& sequel : pending->write.sequels)
        notices().Tell(NoticeOf(sequel));
    }
  }

  absl::Status Noted(absl::Status status) {
    if (absl::IsUnavailable(status)) {
      health_.Report(status);
      prober_.TickWithin(kProbeInterval);
    }
    return status;
  }

  // A balancer sends an unhealthy server nothing, so the store has to find out
  // by itself that the disk is back.
  absl::Duration Probe() {
    health_.Report(Wait(Change([&] {
      return file_.writer.Run(
          "REPLACE INTO meta VALUES ('probe', randomblob(65536))");
    })));
    return health_.ok() ? absl::InfiniteDuration() : kProbeInterval;
  }

  // The write-ahead log holds what was deleted until it is emptied.
  absl::Duration Scrub() {
    const bool done = Wait(commits_.Between([&] {
      const bool emptied = file_.writer.EmptyTheLog();
      file_.ReserveRoom();
      return emptied;
    }));
    return done ? absl::InfiniteDuration() : 2 * kScrubDelay;
  }

  const int64_t epoch_ = RandomId();
  SqliteFile file_;
  std::vector<SqliteConnection> connections_;  // One for each of readers_.
  bool has_deleted_ = false;                   // On the writer thread.
  Health health_;
  ThreadPool readers_{"store-reader", kReaders};
  GroupCommit commits_;
  Ticker prober_{"store-prober", absl::InfiniteDuration(),
                 [this] { return Probe(); }};
  Ticker scrubber_{"store-scrubber", absl::InfiniteDuration(),
                   [this] { return Scrub(); }};
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(
    const std::string& path, CommitObserver observer) {
  ASSIGN_OR_RETURN(SqliteFile file, SqliteFile::Open(path));
  file.writer.EmptyTheLog();
  file.ReserveRoom();
  std::vector<SqliteConnection> readers(kReaders);
  for (SqliteConnection& reader : readers) {
    ASSIGN_OR_RETURN(reader, SqliteConnection::Open(
                                 file.path, SqliteConnection::Mode::kRead));
  }
  return std::make_unique<SqliteStore>(std::move(file), std::move(readers),
                                       std::move(observer));
}

}  // namespace tictactoe
