#ifndef SERVICE_STORE_POSTGRES_IMPORT_H_
#define SERVICE_STORE_POSTGRES_IMPORT_H_

#include <string>

#include "service/store/postgres/connection.h"

namespace tictactoe {

// Stores what ExportFromSqlite gives, so that cursors stay good. It goes before
// the copying of the games, and can be done again after a break.
class PostgresImport {
 public:
  explicit PostgresImport(const std::string& url) : db_(url) {}

  absl::Status Begin();
  absl::Status Add(const std::string& rows);

 private:
  PostgresConnection db_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_IMPORT_H_
