#include "service/store/postgres/schema.h"

#include <array>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "service/store/store.h"

namespace tictactoe {
namespace {

// docs/storage.md describes the formats.
constexpr std::array kMigrations = {
#include "service/store/postgres/migrations/format1.inc"
    ,
#include "service/store/postgres/migrations/format2.inc"
    ,
#include "service/store/postgres/migrations/format3.inc"
    ,
#include "service/store/postgres/migrations/format4.inc"
    ,
#include "service/store/postgres/migrations/format5.inc"
};

constexpr char kFunctions[] =
#include "service/store/postgres/functions.inc"
    ;

// Building an index takes as long as the table is large.
constexpr absl::Duration kMigrationTimeout = absl::Hours(1);

// A migration gives up on a lock that it cannot get, and then tries again.
constexpr int kAttempts = 5;
constexpr absl::Duration kRetryPause = absl::Seconds(1);

// Formats 2 to 4 kept their number in a column `migrated`.
constexpr char kFormat[] =
    "SELECT coalesce((to_jsonb(meta) ->> 'migrated')::bigint, format) FROM "
    "tictactoe.meta";

// The placeholders take kFormat, the last format, the steps and the functions.
constexpr char kMigrate[] = R"sql(
  SET LOCAL statement_timeout = 0;
  SET LOCAL enable_seqscan = on;
  SELECT pg_advisory_xact_lock(1416189025);
  DO $migrate$ DECLARE has bigint := 0; object text; BEGIN
    IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'tictactoe' AND tablename = 'meta') THEN
      has := (%1$s);
    END IF;
    IF has >= %2$d THEN RETURN; END IF;
    -- This lock makes autovacuum give way.
    SET LOCAL lock_timeout = '1min';
    FOR object IN SELECT tablename FROM pg_tables WHERE schemaname = 'tictactoe' LOOP
      EXECUTE 'LOCK tictactoe.' || quote_ident(object) || ' IN SHARE UPDATE EXCLUSIVE MODE';
    END LOOP;
    SET LOCAL lock_timeout = '1s';
    %3$s
    object := (SELECT string_agg(oid::regprocedure::text, ',') FROM pg_proc
               WHERE pronamespace = 'tictactoe'::regnamespace);
    IF object IS NOT NULL THEN EXECUTE 'DROP FUNCTION ' || object; END IF;
    %4$s
    UPDATE tictactoe.meta SET format = %2$d;
  END $migrate$
)sql";

// 0 for an empty database.
absl::StatusOr<int64_t> ReadFormat(PostgresConnection& db) {
  ASSIGN_OR_RETURN(PostgresRows rows,
                   db.Run("SELECT FROM pg_tables WHERE schemaname = "
                          "'tictactoe' AND tablename = 'meta'"));
  if (rows.size() == 0) return 0;
  ASSIGN_OR_RETURN(rows, db.Run(kFormat));
  if (rows.size() != 1) return absl::DataLossError("tictactoe.meta is damaged");
  return rows.Int(0, 0);
}

}  // namespace

std::span<const char* const> PostgresMigrations() { return kMigrations; }

absl::Status Migrate(PostgresConnection& db,
                     std::span<const char* const> migrations) {
  const int64_t known = std::ssize(migrations);
  ASSIGN_OR_RETURN(const int64_t found, ReadFormat(db));
  if (found == known) return absl::OkStatus();
  if (found > known) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the database has format ", found,
        ", from a newer release; this one reads up to format ", known));
  }
  LOG(INFO) << "bringing the database from format " << found << " to " << known
            << ", or waiting for another server that is doing so";
  std::string steps;
  for (int64_t format = 1; format <= known; ++format) {
    absl::StrAppend(&steps, "IF has < ", format, " THEN ",
                    migrations[format - 1], " END IF;");
  }
  const std::string script =
      absl::StrFormat(kMigrate, kFormat, known, steps, kFunctions);
  absl::Status status = db.RunScript(script, kMigrationTimeout);
  for (int attempt = 1; attempt < kAttempts && absl::IsAborted(status);
       ++attempt) {
    absl::SleepFor(kRetryPause);
    status = db.RunScript(script, kMigrationTimeout);
  }
  if (status.ok()) return status;
  return {status.code(), absl::StrCat("cannot bring the database to format ",
                                      known, ": ", status.message())};
}

absl::StatusOr<std::string> PreparePostgres(PostgresConnection& db,
                                            std::string_view wanted_secret) {
  RETURN_IF_ERROR(Migrate(db, PostgresMigrations()));
  const bool replace = !wanted_secret.empty();
  // An ordinary start writes nothing, and so needs no standby.
  ASSIGN_OR_RETURN(const PostgresRows kept,
                   db.Run("SELECT secret FROM tictactoe.meta"));
  if (!replace && !kept.Bytes(0, 0).empty())
    return std::string(kept.Bytes(0, 0));
  const std::string secret =
      replace ? std::string(wanted_secret) : RandomBytes(kSecretBytes);
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      db.Run("UPDATE tictactoe.meta SET secret = CASE"
             " WHEN secret IS NULL OR ($2 AND NOT EXISTS "
             "(SELECT FROM tictactoe.games))"
             " THEN $1 ELSE secret END RETURNING secret",
             {PostgresArray::ByteaText(secret), BoolText(replace)}));
  if (replace && rows.Bytes(0, 0) != secret) {
    return absl::FailedPreconditionError(
        "the database holds another store's games; copy into an empty one");
  }
  return std::string(rows.Bytes(0, 0));
}

}  // namespace tictactoe
