#ifndef SERVICE_STORE_POSTGRES_SCHEMA_H_
#define SERVICE_STORE_POSTGRES_SCHEMA_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// The PL/pgSQL that leads from an empty database to format 1, from there to
// format 2, and so on. Only ever add one at the end. A step changes only
// tables, and the functions are made anew after the last, so a change to them
// needs a new format too. A server of an earlier release may still be running,
// so the new format must make each of its writes fail.
std::span<const char* const> PostgresMigrations();

// Runs the migrations that the database lacks, once however many servers ask.
// They are one transaction, so an interruption changes nothing.
absl::Status Migrate(PostgresConnection& db,
                     std::span<const char* const> migrations);

// Migrates, and returns the store's secret. A `wanted_secret` that is not empty
// replaces the secret of a store without games; with games and another secret
// it is an error.
absl::StatusOr<std::string> PreparePostgres(PostgresConnection& db,
                                            std::string_view wanted_secret);

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_SCHEMA_H_
