#include "service/store/sqlite/store.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "service/async/ticker.h"
#include "service/store/group_commit.h"
#include "service/store/health.h"
#include "service/store/sqlite/file.h"

namespace tictactoe {
namespace {

using Blob = SqliteConnection::Blob;
using Row = SqliteConnection::Row;

constexpr int kReaders = 2;
constexpr absl::Duration kProbeInterval = absl::Milliseconds(250);

SortKey KeyOf(const Row& row) {
  return {absl::FromUnixMicros(row.Int(0)), std::string(row.Bytes(1))};
}

// False, having changed nothing, if the write does not follow the log's end.
absl::StatusOr<bool> Put(SqliteConnection& db, const Write& write) {
  RETURN_IF_ERROR(
      db.Run(write.version == 1
                 ? "INSERT OR IGNORE INTO games VALUES (NULL, ?1, ?2, ?3, ?4, "
                   "?5, ?6, ?7)"
                 : "UPDATE games SET version = ?3, touched = ?5, due = ?6, "
                   "bot_host = ?7"
                   " WHERE game_id = ?1 AND uid = ?2 AND version = ?3 - 1",
             {write.game_id, Blob{BytesOf(write.uid)}, write.version,
              Micros(write.create_time), Micros(write.touched),
              Micros(write.due), write.bot_host}));
  if (!db.Changed()) return false;
  ASSIGN_OR_RETURN(
      const int64_t id,
      db.Int("SELECT id FROM games WHERE game_id = ?", {write.game_id}));
  absl::Status status = db.Run("INSERT INTO events VALUES (?, ?, ?)",
                               {id, write.version, Blob{write.record}});
  if (write.listing) {
    // A game only ever gains filters, so no row has to go.
    write.listing->ForEachFilter([&](auto player_id, auto label) {
      if (!status.ok()) return;
      status =
          db.Run("REPLACE INTO listings VALUES (?, ?, ?, ?, ?, ?)",
                 {id, player_id, label, static_cast<int>(write.listing->phase),
                  Micros(write.create_time), write.game_id});
    });
  }
  RETURN_IF_ERROR(status);
  return true;
}

absl::Status PutAll(SqliteConnection& db, GroupCommit::Batch batch) {
  for (PendingWrite* pending : batch) {
    ASSIGN_OR_RETURN(const bool stored, Put(db, pending->write));
    pending->result =
        stored ? absl::OkStatus() : absl::AbortedError("the log has moved on");
    if (stored && pending->sequel != nullptr) {
      RETURN_IF_ERROR(Put(db, *pending->sequel).status());
    }
  }
  return absl::OkStatus();
}

absl::Status Get(SqliteConnection& db, LogEnd known, StoredGame& game) {
  int64_t id = 0;
  RETURN_IF_ERROR(
      db.Run("SELECT create_time, game_id, id, uid, version FROM games WHERE "
             "game_id = ?",
             {std::string(game.key.game_id)}, [&](const Row& row) {
               game.key = KeyOf(row);
               id = row.Int(2);
               game.log_end = {UidOf(row.Bytes(3)), row.Int(4)};
             }));
  if (id == 0) return absl::NotFoundError("no such game");
  if (known.uid == game.log_end.uid) game.first_version = known.version + 1;
  return db.Run(
      "SELECT record FROM events WHERE game = ? AND version >= ? ORDER BY "
      "version",
      {id, game.first_version},
      [&](const Row& row) { game.records += row.Bytes(0); });
}

absl::Status GetPage(SqliteConnection& db, const ListQuery& query,
                     StoredPage& page) {
  std::vector<SortKey> keys;
  for (const Phase phase : query.phases) {
    RETURN_IF_ERROR(
        db.Run("SELECT create_time, game_id FROM listings"
               " WHERE player_id = ? AND label = ? AND phase = ?"
               " AND (create_time, game_id) > (?, ?)"
               " ORDER BY create_time, game_id LIMIT ?",
               {query.player_id, query.label, static_cast<int>(phase),
                Micros(query.after.time), query.after.game_id, query.limit + 1},
               [&](const Row& row) { keys.push_back(KeyOf(row)); }));
  }
  std::sort(keys.begin(), keys.end());
  int64_t events = 0;
  for (SortKey& key : keys) {
    page.more =
        std::ssize(page.games) == query.limit || events >= query.enough_events;
    if (page.more) break;
    StoredGame& game = page.games.emplace_back(std::move(key));
    // A damaged game keeps its place, with records that will not replay.
    const absl::Status status = Get(db, {}, game);
    if (absl::IsUnavailable(status)) return status;
    events += game.log_end.version;
  }
  return absl::OkStatus();
}

absl::Status Erase(SqliteConnection& db, const IdRange& range,
                   absl::Time cutoff, std::vector<std::string>& game_ids) {
  ASSIGN_OR_RETURN(const int64_t recent,
                   db.Int("SELECT count(*) FROM games"
                          " WHERE game_id BETWEEN ? AND ? AND +touched >= ?",
                          {range.first, range.last, Micros(cutoff)}));
  if (recent > 0) return absl::OkStatus();
  std::vector<int64_t> ids;
  RETURN_IF_ERROR(db.Run(
      "DELETE FROM games WHERE game_id BETWEEN ? AND ? RETURNING id, game_id",
      {range.first, range.last}, [&](const Row& row) {
        ids.push_back(row.Int(0));
        game_ids.emplace_back(row.Bytes(1));
      }));
  for (const int64_t id : ids) {
    RETURN_IF_ERROR(db.Run("DELETE FROM events WHERE game = ?", {id}));
    RETURN_IF_ERROR(db.Run("DELETE FROM listings WHERE game = ?", {id}));
  }
  return absl::OkStatus();
}

absl::Status PutSign(SqliteConnection& db, const SignOfLife& sign,
                     Countersign& answer) {
  ASSIGN_OR_RETURN(
      answer.needed,
      db.Int("SELECT EXISTS (SELECT 1 FROM games WHERE due IS NOT NULL)"
             " OR EXISTS (SELECT 1 FROM games WHERE bot_host IS NOT NULL)"));
  // Without a WHERE it would write even to an empty table.
  if (!answer.needed) return db.Run("DELETE FROM outages WHERE end_time > 0");
  ASSIGN_OR_RETURN(const int64_t stored,
                   db.Int("SELECT value FROM meta WHERE name = 'alive'"));
  if (const std::optional<Outage> outage =
          OutageBefore(sign, absl::FromUnixMicros(stored))) {
    RETURN_IF_ERROR(db.Run("REPLACE INTO outages VALUES (?, ?)",
                           {Micros(outage->end), Micros(outage->start)}));
  }
  RETURN_IF_ERROR(
      db.Run("INSERT INTO meta VALUES ('alive', ?1) ON CONFLICT DO UPDATE SET "
             "value = ?1",
             {Micros(sign.time)}));
  return db.Run(
      "SELECT start_time, end_time FROM outages WHERE end_time > ? ORDER BY "
      "end_time",
      {Micros(sign.knows_until)}, [&](const Row& row) {
        answer.outages.push_back({absl::FromUnixMicros(row.Int(0)),
                                  absl::FromUnixMicros(row.Int(1))});
      });
}

class SqliteStore final : public Store {
 public:
  SqliteStore(SqliteFile file, std::vector<SqliteConnection> readers,
              CommitObserver observer)
      : file_(std::move(file)),
        connections_(std::move(readers)),
        commits_([this](GroupCommit::Batch batch) { Commit(batch); },
                 std::move(observer)) {}

  Task<absl::Status> Append(const Write& write, const Write* sequel) override {
    return commits_.Append(write, sequel);
  }

  Task<absl::StatusOr<StoredGame>> Load(std::string_view game_id,
                                        LogEnd known) override {
    return Read<StoredGame>([=](auto& db, StoredGame& game) {
      game.key.game_id = game_id;
      return Get(db, known, game);
    });
  }

  Task<absl::StatusOr<std::vector<LogEnd>>> LogEnds(
      std::span<const std::string> game_ids) override {
    return Read<std::vector<LogEnd>>([=](SqliteConnection& db, auto& log_ends) {
      for (const std::string& game_id : game_ids) {
        LogEnd& log_end = log_ends.emplace_back();
        RETURN_IF_ERROR(
            db.Run("SELECT uid, version FROM games WHERE game_id = ?",
                   {game_id}, [&](const Row& row) {
                     log_end = {UidOf(row.Bytes(0)), row.Int(1)};
                   }));
      }
      return absl::OkStatus();
    });
  }

  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    return Read<StoredPage>(
        [&](auto& db, auto& page) { return GetPage(db, query, page); });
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

  Task<absl::StatusOr<Countersign>> Sign(const SignOfLife& sign) override {
    // So small a write may fit where a move would not.
    if (!healthy())
      co_return absl::UnavailableError("the store takes no writes");
    Countersign answer;
    CO_RETURN_IF_ERROR(
        co_await Change([&] { return PutSign(file_.writer, sign, answer); }));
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
    return Read<std::vector<std::string>>([=](SqliteConnection& db, auto& ids) {
      return db.Run(
          "SELECT game_id FROM games WHERE touched < ? ORDER BY touched LIMIT "
          "?",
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
      std::span<const IdRange> ranges, absl::Time cutoff) override {
    std::vector<std::string> game_ids;
    CO_RETURN_IF_ERROR(co_await Change([&] {
      for (const IdRange& range : ranges)
        RETURN_IF_ERROR(Erase(file_.writer, range, cutoff, game_ids));
      return absl::OkStatus();
    }));
    co_return game_ids;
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

  void Commit(GroupCommit::Batch batch) {
    const absl::Status status = Noted(
        file_.writer.Transaction([&] { return PutAll(file_.writer, batch); }));
    if (status.ok()) return;
    for (PendingWrite* const& pending : batch) {
      pending->result = status;
      // Damage under one game must not fail the others.
      if (absl::IsDataLoss(status) && batch.size() > 1) Commit({&pending, 1});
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

  SqliteFile file_;
  std::vector<SqliteConnection> connections_;  // One for each of readers_.
  Health health_;
  ThreadPool readers_{"store-reader", kReaders};
  GroupCommit commits_;
  Ticker prober_{"store-prober", absl::InfiniteDuration(),
                 [this] { return Probe(); }};
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(
    const std::string& path, CommitObserver observer) {
  ASSIGN_OR_RETURN(SqliteFile file, SqliteFile::Open(path));
  std::vector<SqliteConnection> readers(kReaders);
  for (SqliteConnection& reader : readers) {
    ASSIGN_OR_RETURN(reader, SqliteConnection::Open(
                                 file.path, SqliteConnection::Mode::kRead));
  }
  return std::make_unique<SqliteStore>(std::move(file), std::move(readers),
                                       std::move(observer));
}

}  // namespace tictactoe
