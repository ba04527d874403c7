#ifndef SERVICE_STORE_POSTGRES_APPENDS_H_
#define SERVICE_STORE_POSTGRES_APPENDS_H_

#include <cstdint>

#include "service/store/group_commit.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

inline absl::Status RowIsLocked() {
  return absl::FailedPreconditionError(
      "another transaction in the database has this game locked");
}

// Runs the writes as one statement for `writer`. If that commits, each has its
// result, as Store::Append describes it.
absl::Status RunAppends(PostgresConnection& db, int64_t writer,
                        GroupCommit::Batch batch);

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_APPENDS_H_
