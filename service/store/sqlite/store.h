#ifndef SERVICE_STORE_SQLITE_STORE_H_
#define SERVICE_STORE_SQLITE_STORE_H_

#include <memory>
#include <string>

#include "service/store/store.h"

namespace tictactoe {

// A store in one local file, for one server. An append ends after the fsync.
// Fails as SqliteFile::Open does.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(
    const std::string& path, CommitObserver observer = {});

}  // namespace tictactoe

#endif  // SERVICE_STORE_SQLITE_STORE_H_
