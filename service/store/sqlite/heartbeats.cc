#include "service/store/sqlite/heartbeats.h"

#include "base/status_macros.h"
#include "service/store/store.h"

namespace tictactoe {
namespace {

using Row = SqliteConnection::Row;

absl::Status PutReport(SqliteConnection& db, const Heartbeat& beat,
                       HeartbeatAnswer& answer) {
  ServerReport& before = answer.servers.emplace_back();
  RETURN_IF_ERROR(
      db.Run("SELECT time, up_until, (SELECT time FROM feed ORDER BY last DESC "
             "LIMIT 1) FROM heartbeat",
             {}, [&](const Row& row) {
               answer.last_write = absl::FromUnixMicros(row.Int(2));
               before = {absl::FromUnixMicros(row.Int(0)),
                         absl::FromUnixMicros(row.Int(1))};
             }));
  if (answer.quiet && beat.routine) return absl::OkStatus();
  const ServerReport kept = ReportAfter(before, beat.report);
  return db.Run("UPDATE heartbeat SET time = ?, up_until = ?",
                {Micros(kept.time), Micros(kept.up_until)});
}

}  // namespace

absl::Status PutHeartbeat(SqliteConnection& db, const Heartbeat& beat,
                          HeartbeatAnswer& answer) {
  RETURN_IF_ERROR(db.Run(
      "SELECT soonest IS NULL, coalesce(soonest >= ?, TRUE) FROM (SELECT iif("
      " EXISTS (SELECT 1 FROM games WHERE bot_host IS NOT NULL), 0,"
      " (SELECT min(due) FROM games WHERE due IS NOT NULL)) AS soonest)",
      {Micros(beat.report.time + kNear)}, [&](const Row& row) {
        answer.idle = row.Int(0) != 0;
        answer.quiet = row.Int(1) != 0;
      }));
  // Without a WHERE it would write even to an empty table.
  if (answer.idle) return db.Run("DELETE FROM outages WHERE end_time > 0");
  RETURN_IF_ERROR(PutReport(db, beat, answer));

  const auto add = [&](const Row& row) {
    answer.outages.push_back(
        {std::string(row.Bytes(0)), absl::FromUnixMicros(row.Int(1)),
         absl::FromUnixMicros(row.Int(2)), absl::Microseconds(row.Int(3))});
  };
  for (const Outage& outage : beat.outages) {
    RETURN_IF_ERROR(
        db.Run("INSERT INTO outages SELECT ?1, ?2, ?3, ?4 WHERE ?1 = ''"
               " OR (SELECT due FROM games WHERE game_id = ?1) IS NOT NULL"
               " ON CONFLICT DO UPDATE SET end_time = max(end_time, ?3),"
               " grace = max(grace, ?4) RETURNING *",
               {outage.game_id, Micros(outage.start), Micros(outage.end),
                absl::ToInt64Microseconds(outage.grace)},
               add));
  }
  // Nobody else writes here.
  if (beat.knows_until) return absl::OkStatus();
  RETURN_IF_ERROR(db.Run(
      "DELETE FROM outages WHERE game_id <> '' AND"
      " (SELECT due FROM games WHERE game_id = outages.game_id) IS NULL"));
  answer.outages.clear();
  return db.Run("SELECT * FROM outages", {}, add);
}

}  // namespace tictactoe
