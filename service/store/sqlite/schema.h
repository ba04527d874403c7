#ifndef SERVICE_STORE_SQLITE_SCHEMA_H_
#define SERVICE_STORE_SQLITE_SCHEMA_H_

#include <span>

#include "service/store/sqlite/connection.h"

namespace tictactoe {

// The scripts that lead from an empty file to format 1, from there to format 2,
// and so on. Only ever add one at the end.
std::span<const char* const> SqliteMigrations();

// Runs those that the file lacks. Each is one transaction with its format's
// number, so an interruption leaves a whole format to go on from.
absl::Status Migrate(
    SqliteConnection& db,
    std::span<const char* const> migrations = SqliteMigrations());

}  // namespace tictactoe

#endif  // SERVICE_STORE_SQLITE_SCHEMA_H_
