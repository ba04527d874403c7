#include "service/store/sqlite/statements.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "service/store/sqlite/feed.h"

namespace tictactoe {
namespace {

using Blob = SqliteConnection::Blob;
using Row = SqliteConnection::Row;

// The revocations of a row of `games`.
#define REVOCATIONS                                                            \
  "iif(head IS NULL, revocations, coalesce((SELECT revocations FROM games AS " \
  "first WHERE first.game_id = games.head), x''))"

constexpr char kAllResults[] = R"sql(
  SELECT create_time, game_id, version, epoch, number
  FROM results CROSS JOIN games ON games.id = game
  WHERE number > ?2 ORDER BY number LIMIT ?3
)sql";
constexpr char kLabelledResults[] = R"sql(
  SELECT create_time, game_id, version, epoch, number
  FROM results INDEXED BY results_by_label CROSS JOIN games ON games.id = game
  WHERE label = ?1 AND label <> '' AND number > ?2 ORDER BY number LIMIT ?3
)sql";

constexpr char kLaterKeys[] = R"sql(
  SELECT create_time, game_id FROM listings
  WHERE player_id = ? AND label = ? AND phase = ? AND (create_time, game_id) > (?, ?)
  ORDER BY create_time, game_id LIMIT ?
)sql";
constexpr char kEarlierKeys[] = R"sql(
  SELECT create_time, game_id FROM listings
  WHERE player_id = ? AND label = ? AND phase = ? AND (create_time, game_id) < (?, ?)
  ORDER BY create_time DESC, game_id DESC LIMIT ?
)sql";

absl::Status UpdateGame(SqliteConnection& db, int64_t id, const Write& write) {
  return db.Run(
      "UPDATE games SET version = ?, touched = ?2, retouched = ?2, due = ?,"
      " bot_host = ? WHERE id = ?",
      {write.version, Micros(write.touched), Micros(write.due), write.bot_host,
       id});
}

// These two give the id of the game's row, or 0 if the write does not fit.
absl::StatusOr<int64_t> InsertGame(SqliteConnection& db, const Write& write) {
  RETURN_IF_ERROR(db.Run(
      "INSERT OR IGNORE INTO games VALUES (NULL, ?, ?, 1, ?, ?4, ?, ?, x'', "
      "?4, nullif(?, ''))",
      {write.game_id, Blob{BytesOf(write.uid)}, Micros(write.create_time),
       Micros(write.touched), Micros(write.due), write.bot_host, write.head}));
  if (!db.Changed()) return 0;
  return db.Int("SELECT last_insert_rowid()");
}

absl::StatusOr<int64_t> AdvanceGame(SqliteConnection& db, const Write& write) {
  int64_t id = 0;
  bool same_keys = false;
  RETURN_IF_ERROR(db.Run(
      "SELECT id, (touched IS ?1 OR touched < ?1) AND (due, bot_host) IS (?, "
      "?) FROM games"
      " WHERE game_id = ? AND uid = ? AND version = ? AND length(" REVOCATIONS
      ") = ?",
      {Micros(write.touched), Micros(write.due), write.bot_host, write.game_id,
       Blob{BytesOf(write.uid)}, write.version - 1, write.revocation_bytes},
      [&](const Row& row) {
        id = row.Int(0);
        same_keys = row.Int(1) != 0;
      }));
  if (id == 0) return 0;
  // SQLite rewrites the index of each column that is set, changed or not. So a
  // move only sets `retouched`, and `touched` catches up when retention gets to
  // it.
  RETURN_IF_ERROR(
      same_keys
          ? db.Run("UPDATE games SET version = ?, retouched = ? WHERE id = ?",
                   {write.version, Micros(write.touched), id})
          : UpdateGame(db, id, write));
  return id;
}

// Stores all of the write but what goes into the game's own row.
absl::Status PutEvent(SqliteConnection& db, FeedWriter& feed, int64_t id,
                      const Write& write) {
  absl::Status status = db.Run("INSERT INTO events VALUES (?, ?, ?)",
                               {id, write.version, Blob{write.record}});
  if (write.listing) {
    // A player can leave a game only while it waits, so only then do rows go.
    if (status.ok() && write.version > 1 &&
        write.listing->phase == Phase::kWaiting) {
      status = db.Run("DELETE FROM listings WHERE game = ?", {id});
    }
    write.listing->ForEachFilter([&](auto player_id, auto label) {
      if (!status.ok()) return;
      status =
          db.Run("REPLACE INTO listings VALUES (?, ?, ?, ?, ?, ?)",
                 {id, player_id, label, static_cast<int>(write.listing->phase),
                  Micros(write.create_time), write.game_id});
    });
  }
  RETURN_IF_ERROR(status);
  for (const std::string& claim : write.claims)
    RETURN_IF_ERROR(
        db.Run("INSERT INTO claims VALUES (?, ?, NULL)", {claim, id}));
  if (!write.gives_up.empty()) {
    RETURN_IF_ERROR(db.Run("DELETE FROM claims WHERE name = ? AND game = ?",
                           {write.gives_up, id}));
  }
  ASSIGN_OR_RETURN(const FeedPlace place,
                   feed.Add(NoticeOf(write), write.time));
  if (write.gives_result()) {
    RETURN_IF_ERROR(db.Run("INSERT INTO results VALUES (?, ?, ?, ?)",
                           {place.number, id, write.label, place.epoch}));
  }
  return absl::OkStatus();
}

// Gives the id of the game's row, or 0, having changed nothing, if the write is
// to be ABORTED.
absl::StatusOr<int64_t> Put(SqliteConnection& db, FeedWriter& feed,
                            const Write& write) {
  for (const auto* names : {&write.claims, &write.needs_free}) {
    for (const std::string& name : *names) {
      ASSIGN_OR_RETURN(const int64_t taken,
                       db.Int("SELECT 1 FROM claims WHERE name = ?", {name}));
      if (taken != 0) return 0;
    }
  }
  ASSIGN_OR_RETURN(const int64_t id, write.version == 1
                                         ? InsertGame(db, write)
                                         : AdvanceGame(db, write));
  if (id != 0) RETURN_IF_ERROR(PutEvent(db, feed, id, write));
  return id;
}

// However many events follow in the game that has the row `id`, that row
// changes once.
absl::Status PutSequels(SqliteConnection& db, FeedWriter& feed, int64_t id,
                        const Write& write) {
  const Write* last = nullptr;
  for (const Write& sequel : write.sequels) {
    if (sequel.game_id == write.game_id) {
      RETURN_IF_ERROR(PutEvent(db, feed, id, sequel));
      last = &sequel;
    } else {
      RETURN_IF_ERROR(Put(db, feed, sequel).status());
    }
  }
  return last == nullptr ? absl::OkStatus() : UpdateGame(db, id, *last);
}

absl::Status EraseRange(SqliteConnection& db, const IdRange& range,
                        absl::Time cutoff, std::vector<Erased>& erased) {
  ASSIGN_OR_RETURN(const int64_t recent,
                   db.Int("SELECT count(*) FROM games"
                          " WHERE game_id BETWEEN ? AND ?"
                          " AND iif(due IS NULL, coalesce(retouched, touched), "
                          "0x7ffffffffffffffe) >= ?",
                          {range.first, range.last, Micros(cutoff)}));
  if (recent > 0) return absl::OkStatus();
  std::vector<int64_t> ids;
  RETURN_IF_ERROR(db.Run(
      "DELETE FROM games WHERE game_id BETWEEN ? AND ?"
      " RETURNING id, game_id, uid, version,"
      " (SELECT max(label) FROM listings WHERE game = id AND player_id = '')",
      {range.first, range.last}, [&](const Row& row) {
        ids.push_back(row.Int(0));
        erased.push_back({std::string(row.Bytes(1)),
                          {UidOf(row.Bytes(2)), row.Int(3)},
                          std::string(row.Bytes(4))});
      }));
  for (const int64_t id : ids) {
    RETURN_IF_ERROR(db.Run("DELETE FROM events WHERE game = ?", {id}));
    RETURN_IF_ERROR(db.Run("DELETE FROM listings WHERE game = ?", {id}));
    RETURN_IF_ERROR(db.Run("DELETE FROM results WHERE game = ?", {id}));
    RETURN_IF_ERROR(db.Run("DELETE FROM claims WHERE game = ?", {id}));
  }
  return absl::OkStatus();
}

}  // namespace

SortKey KeyOf(const Row& row) {
  return {absl::FromUnixMicros(row.Int(0)), std::string(row.Bytes(1))};
}

absl::Status PutAll(SqliteConnection& db, int64_t epoch,
                    GroupCommit::Batch batch) {
  FeedWriter feed(db, epoch);
  for (PendingWrite* pending : batch) {
    ASSIGN_OR_RETURN(const int64_t id, Put(db, feed, pending->write));
    pending->result =
        id != 0 ? absl::OkStatus() : absl::AbortedError("the log has moved on");
    if (id != 0) RETURN_IF_ERROR(PutSequels(db, feed, id, pending->write));
  }
  return feed.Finish();
}

absl::Status Get(SqliteConnection& db, LogEnd known, StoredGame& game) {
  int64_t id = 0;
  RETURN_IF_ERROR(
      db.Run("SELECT create_time, game_id, id, uid, version, " REVOCATIONS
             " FROM games WHERE game_id = ?",
             {std::string(game.key.game_id)}, [&](const Row& row) {
               game.key = KeyOf(row);
               id = row.Int(2);
               game.log_end = {UidOf(row.Bytes(3)), row.Int(4)};
               game.revocations = row.Bytes(5);
             }));
  if (id == 0) return absl::NotFoundError("no such game");
  if (known.uid == game.log_end.uid) game.first_version = known.version + 1;
  return db.Run(
      "SELECT record FROM events WHERE game = ? AND version >= ? ORDER BY "
      "version",
      {id, game.first_version},
      [&](const Row& row) { game.records += row.Bytes(0); });
}

absl::Status GetAll(SqliteConnection& db, std::span<const GameAt> games,
                    std::vector<StoredGame>& found) {
  for (const auto& [game_id, log_end] : games) {
    StoredGame& game = found.emplace_back(SortKey{.game_id = game_id});
    ASSIGN_OR_RETURN(
        const int64_t id,
        db.Int("SELECT id FROM games WHERE game_id = ? AND uid = ?",
               {game_id, Blob{BytesOf(log_end.uid)}}));
    if (id == 0) continue;
    game.log_end = log_end;
    // A damaged game keeps its place, with records that will not replay.
    absl::Status status = db.Run(
        "SELECT record FROM events WHERE game = ? AND version <= ? ORDER BY "
        "version",
        {id, log_end.version},
        [&](const Row& row) { game.records += row.Bytes(0); });
    if (absl::IsUnavailable(status)) return status;
  }
  return absl::OkStatus();
}

absl::Status GetPage(SqliteConnection& db, const ListQuery& query,
                     StoredPage& page) {
  std::vector<SortKey> keys;
  for (const Phase phase : query.phases) {
    RETURN_IF_ERROR(
        db.Run(query.newest_first ? kEarlierKeys : kLaterKeys,
               {query.player_id, query.label, static_cast<int>(phase),
                Micros(query.after.time), query.after.game_id, query.limit + 1},
               [&](const Row& row) { keys.push_back(KeyOf(row)); }));
  }
  std::sort(keys.begin(), keys.end());
  if (query.newest_first) std::ranges::reverse(keys);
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

absl::Status GetResults(SqliteConnection& db, const FeedQuery& query,
                        StoredResults& results) {
  ASSIGN_OR_RETURN(const bool known, KnowsPlace(db, query.after));
  if (!known) return absl::OkStatus();
  results.emplace();
  int64_t events = 0;
  RETURN_IF_ERROR(db.Run(
      query.label.empty() ? kAllResults : kLabelledResults,
      {query.label, query.after.number, query.limit}, [&](const Row& row) {
        if (events >= query.enough_events) return;
        results->push_back({{KeyOf(row)}, {row.Int(3), row.Int(4)}});
        events += row.Int(2);
      }));
  for (StoredResult& result : *results) {
    const absl::Status status = Get(db, {}, result.game);
    if (absl::IsUnavailable(status)) return status;
  }
  return absl::OkStatus();
}

absl::StatusOr<LogEnd> GetLogEnd(SqliteConnection& db,
                                 std::string_view game_id) {
  LogEnd log_end;
  RETURN_IF_ERROR(db.Run(
      "SELECT uid, version FROM games WHERE game_id = ?", {game_id},
      [&](const Row& row) { log_end = {UidOf(row.Bytes(0)), row.Int(1)}; }));
  return log_end;
}

absl::Status Erase(SqliteConnection& db, int64_t epoch,
                   const Deletion& deletion, std::vector<Erased>& erased) {
  erased.clear();
  if (deletion.guard) {
    ASSIGN_OR_RETURN(const LogEnd found,
                     GetLogEnd(db, deletion.guard->game_id));
    if (!deletion.guard->HoldsFor(found)) return absl::OkStatus();
  }
  for (size_t range = 0; range < deletion.ranges.size(); ++range) {
    const size_t before = erased.size();
    RETURN_IF_ERROR(
        EraseRange(db, deletion.ranges[range], deletion.cutoff, erased));
    if (erased.size() == before) continue;
    for (const std::string& claim : deletion.leaves[range]) {
      RETURN_IF_ERROR(db.Run("REPLACE INTO claims VALUES (?, 0, ?)",
                             {claim, Micros(deletion.time)}));
    }
  }
  FeedWriter feed(db, epoch);
  for (const Erased& game : erased)
    RETURN_IF_ERROR(feed.Add(game.notice(), deletion.time).status());
  return feed.Finish();
}

absl::Status PutRevocation(SqliteConnection& db, const Revoking& revoking,
                           std::vector<std::string>& game_ids) {
  const auto& [first, last] = revoking.range;
  ASSIGN_OR_RETURN(const LogEnd found, GetLogEnd(db, revoking.guard.game_id));
  if (!revoking.guard.HoldsFor(found)) return absl::OkStatus();
  RETURN_IF_ERROR(
      db.Run("UPDATE games SET revocations = CAST(revocations || ? AS BLOB)"
             " WHERE game_id = (SELECT min(game_id) FROM games WHERE game_id "
             "BETWEEN ? AND ?)"
             " AND length(revocations) = ?",
             {Blob{revoking.record}, first, last, revoking.known_bytes}));
  if (!db.Changed()) return absl::OkStatus();
  return db.Run("SELECT game_id FROM games WHERE game_id BETWEEN ? AND ?",
                {first, last},
                [&](const Row& row) { game_ids.emplace_back(row.Bytes(0)); });
}

}  // namespace tictactoe
