#ifndef SERVICE_STORE_SQLITE_EXPORT_H_
#define SERVICE_STORE_SQLITE_EXPORT_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace tictactoe {

// Reads all that a store holds apart from its games and outages, for
// PostgresImport. It calls `take` with one JSON object after another, each of
// which has some rows under the name of their table.
absl::Status ExportFromSqlite(
    const std::string& path,
    absl::FunctionRef<absl::Status(const std::string& rows)> take);

}  // namespace tictactoe

#endif  // SERVICE_STORE_SQLITE_EXPORT_H_
