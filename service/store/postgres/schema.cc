#include "service/store/postgres/schema.h"

#include <array>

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
};

constexpr char kFunctions[] =
#include "service/store/postgres/functions.inc"
    ;

// Building an index takes as long as the table is large.
constexpr absl::Duration kMigrationTimeout = absl::Hours(1);

// After a migration has given up on a lock, calls get a pause to catch up.
constexpr int kAttempts = 5;
constexpr absl::Duration kPause = absl::Seconds(1);

// The first release knew no `migrated`, so a row is read as JSON. It takes the
// same advisory lock to create the schema.
constexpr char kMigrate[] = R"sql(
  SET LOCAL statement_timeout = 0;
  SELECT pg_advisory_xact_lock(1416189025);
  DO $migrate$ DECLARE has bigint := 0; name text; BEGIN
    IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'tictactoe' AND tablename = 'meta') THEN
      SELECT coalesce((to_jsonb(meta) ->> 'migrated')::bigint, 1) INTO has FROM tictactoe.meta;
    END IF;
    IF has >= %1$d THEN RETURN; END IF;
    -- This lock makes autovacuum give way, and no call waits behind it.
    SET LOCAL lock_timeout = '1min';
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'tictactoe' LOOP
      EXECUTE 'LOCK tictactoe.' || quote_ident(name) || ' IN SHARE UPDATE EXCLUSIVE MODE';
    END LOOP;
    -- Every call does wait behind a statement that waits to alter a table.
    SET LOCAL lock_timeout = '1s';
    BEGIN %2$s END;
    IF %1$d > 1 THEN %3$s END IF;
    ALTER TABLE tictactoe.meta ADD IF NOT EXISTS migrated bigint;
    UPDATE tictactoe.meta SET migrated = %1$d;
  END $migrate$
)sql";

struct Formats {
  int64_t oldest = 0;  // That a server may know and still work here.
  int64_t migrated = 0;
};

absl::StatusOr<Formats> ReadFormats(PostgresConnection& db) {
  ASSIGN_OR_RETURN(PostgresRows rows,
                   db.Run("SELECT FROM pg_tables WHERE schemaname = "
                          "'tictactoe' AND tablename = 'meta'"));
  if (rows.size() == 0) return Formats();
  ASSIGN_OR_RETURN(rows, db.Run("SELECT format, coalesce((to_jsonb(meta) ->> "
                                "'migrated')::bigint, 1) FROM tictactoe.meta"));
  if (rows.size() != 1) return absl::DataLossError("tictactoe.meta is damaged");
  return Formats{rows.Int(0, 0), rows.Int(0, 1)};
}

}  // namespace

std::span<const char* const> PostgresMigrations() { return kMigrations; }

absl::Status Migrate(PostgresConnection& db,
                     std::span<const char* const> migrations) {
  ASSIGN_OR_RETURN(const Formats found, ReadFormats(db));
  if (found.oldest > std::ssize(migrations)) {
    return absl::FailedPreconditionError(
        absl::StrCat("the database needs format ", found.oldest,
                     ", from a newer release; this one reads up to format ",
                     migrations.size()));
  }
  for (int64_t format = found.migrated + 1; format <= std::ssize(migrations);
       ++format) {
    const std::string script =
        absl::StrFormat(kMigrate, format, migrations[format - 1], kFunctions);
    absl::Status status = db.RunScript(script, kMigrationTimeout);
    for (int attempt = 1; attempt < kAttempts && absl::IsAborted(status);
         ++attempt) {
      absl::SleepFor(kPause);
      status = db.RunScript(script, kMigrationTimeout);
    }
    if (!status.ok()) {
      return {status.code(),
              absl::StrCat("cannot bring the database to format ", format, ": ",
                           status.message())};
    }
  }
  return absl::OkStatus();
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
             {PostgresArray::ByteaText(secret), replace ? "true" : "false"}));
  if (replace && rows.Bytes(0, 0) != secret) {
    return absl::FailedPreconditionError(
        "the database holds another store's games; copy into an empty one");
  }
  return std::string(rows.Bytes(0, 0));
}

}  // namespace tictactoe
