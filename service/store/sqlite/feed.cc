#include "service/store/sqlite/feed.h"

#include <algorithm>

#include "base/status_macros.h"

namespace tictactoe {
namespace {

using Row = SqliteConnection::Row;

// The last run that has expired, among those of the oldest entries.
constexpr char kLastExpired[] = R"sql(
  SELECT max(last) FROM feed WHERE last < (
    SELECT coalesce((SELECT last FROM feed WHERE last > ?2 AND last < bound AND time >= ?1 ORDER BY last LIMIT 1), bound)
    FROM (SELECT min(last) + 20000 AS bound FROM feed WHERE last > ?2))
)sql";

absl::StatusOr<FeedPlace> Newest(SqliteConnection& db) {
  FeedPlace newest;
  RETURN_IF_ERROR(
      db.Run("SELECT epoch, last FROM feed ORDER BY last DESC LIMIT 1", {},
             [&](const Row& row) { newest = {row.Int(0), row.Int(1)}; }));
  return newest;
}

absl::StatusOr<int64_t> Forgotten(SqliteConnection& db) {
  return db.Int("SELECT min(last) FROM feed");
}

}  // namespace

absl::StatusOr<FeedPlace> FeedWriter::Add(const Notice& entry,
                                          absl::Time time) {
  if (lines_.empty()) {
    ASSIGN_OR_RETURN(const FeedPlace newest, Newest(db_));
    end_.number = newest.number;
    // An epoch gets its row only when it ends, which saves each commit a page.
    if (newest.epoch != end_.epoch) {
      RETURN_IF_ERROR(db_.Run("REPLACE INTO epochs VALUES (?, ?)",
                              {newest.epoch, newest.number}));
    }
  }
  AppendLine(entry, lines_);
  time_ = std::max(time_, time);
  ++end_.number;
  return end_;
}

absl::Status FeedWriter::Finish() {
  if (lines_.empty()) return absl::OkStatus();
  return db_.Run("INSERT INTO feed VALUES (?, ?, ?, ?)",
                 {end_.number, end_.epoch, Micros(time_), lines_});
}

absl::StatusOr<bool> KnowsPlace(SqliteConnection& db, FeedPlace place) {
  ASSIGN_OR_RETURN(const FeedPlace newest, Newest(db));
  if (place.epoch == newest.epoch) return place.number <= newest.number;
  ASSIGN_OR_RETURN(
      const int64_t last,
      db.Int("SELECT last FROM epochs WHERE id = ?", {place.epoch}));
  return place.number <= last;
}

absl::Status GetFeed(SqliteConnection& db, FeedPlace after, int most,
                     FeedPart& part) {
  ASSIGN_OR_RETURN(part.knows_place, KnowsPlace(db, after));
  ASSIGN_OR_RETURN(part.forgotten, Forgotten(db));
  ASSIGN_OR_RETURN(part.newest, Newest(db));
  const int64_t from = std::max(after.number, part.forgotten);
  return db.Run(
      "SELECT epoch, last, lines FROM feed WHERE last > ?"
      " AND last <= (SELECT min(last) FROM feed WHERE last >= ?) ORDER BY last",
      {from, std::min(from + most, part.newest.number)}, [&](const Row& row) {
        part.runs.push_back(
            {{row.Int(0), row.Int(1)}, std::string(row.Bytes(2))});
      });
}

absl::Status ForgetEntries(SqliteConnection& db, absl::Time cutoff,
                           bool& more) {
  ASSIGN_OR_RETURN(const int64_t forgotten, Forgotten(db));
  ASSIGN_OR_RETURN(const int64_t expired,
                   db.Int(kLastExpired, {Micros(cutoff), forgotten}));
  more = expired > forgotten;
  if (!more) return absl::OkStatus();
  RETURN_IF_ERROR(db.Run("DELETE FROM feed WHERE last < ?", {expired}));
  return db.Run("UPDATE feed SET lines = '' WHERE last = ?", {expired});
}

}  // namespace tictactoe
