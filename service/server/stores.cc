#include "service/server/stores.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "service/server/copy.h"
#include "service/store/memory/store.h"
#include "service/store/postgres/import.h"
#include "service/store/postgres/store.h"
#include "service/store/sqlite/export.h"
#include "service/store/sqlite/file.h"
#include "service/store/sqlite/store.h"

namespace tictactoe {
namespace {

bool IsPostgres(std::string_view store) {
  return store.starts_with("postgresql://") || store.starts_with("postgres://");
}

// The flag is never quoted: it may hold a password.
absl::StatusOr<std::string> SqlitePath(std::string_view store) {
  if (store.empty()) {
    const char* state = std::getenv("XDG_STATE_HOME");
    if (state != nullptr && state[0] == '/')
      return std::string(state) + "/tictactoe/games.db";
    const char* home = std::getenv("HOME");
    if (home != nullptr && home[0] == '/') {
      return std::string(home) + "/.local/state/tictactoe/games.db";
    }
    return absl::InvalidArgumentError(
        "give --store, or set HOME or XDG_STATE_HOME");
  }
  if (store == "memory" || IsPostgres(store)) {
    return absl::InvalidArgumentError(
        "backup and copy need --store=sqlite:PATH");
  }
  if (absl::ConsumePrefix(&store, "sqlite:") && !store.empty())
    return std::string(store);
  return absl::InvalidArgumentError(
      "--store must be memory, sqlite:PATH or postgresql://...");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenStore(const Options& options,
                                                 CommitObserver observer,
                                                 std::string& where) {
  if (options.store == "memory") {
    where = "memory, and lost when the server stops";
    return NewMemoryStore(options.max_games);
  }
  if (IsPostgres(options.store)) {
    where = "PostgreSQL";
    return OpenPostgresStore(options.store, std::move(observer));
  }
  ASSIGN_OR_RETURN(where, SqlitePath(options.store));
  return OpenSqliteStore(where, std::move(observer));
}

absl::Status RunBackup(const Options& options) {
  ASSIGN_OR_RETURN(const std::string path, SqlitePath(options.store));
  RETURN_IF_ERROR(BackUpSqlite(path, options.to));
  std::cout << "backed up " << path << " to " << options.to << '\n';
  return absl::OkStatus();
}

absl::Status RunCopy(const Options& options) {
  ASSIGN_OR_RETURN(const std::string path, SqlitePath(options.store));
  if (!IsPostgres(options.to)) {
    return absl::InvalidArgumentError("copy needs --to=postgresql://...");
  }
  // Check first, because opening a missing file would create it.
  if (access(path.c_str(), F_OK) != 0)
    return absl::NotFoundError(path + ": no such file");
  ASSIGN_OR_RETURN(const auto from, OpenSqliteStore(path));
  ASSIGN_OR_RETURN(const auto to,
                   OpenPostgresStore(options.to, {}, from->secret()));
  PostgresImport feeds(options.to);
  RETURN_IF_ERROR(feeds.Begin());
  RETURN_IF_ERROR(ExportFromSqlite(
      path, [&](const std::string& rows) { return feeds.Add(rows); }));
  int64_t copied = 0;
  RETURN_IF_ERROR(CopyGames(*from, *to, [&](int64_t games) {
    copied = games;
    LOG_EVERY_N_SEC(INFO, 1) << games << " games so far";
  }));
  std::cout << "copied " << copied << " games\n";
  return absl::OkStatus();
}

}  // namespace tictactoe
