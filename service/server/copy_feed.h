#ifndef SERVICE_SERVER_COPY_FEED_H_
#define SERVICE_SERVER_COPY_FEED_H_

#include <string>

#include "absl/status/status.h"

namespace tictactoe {

// Gives a PostgreSQL store the numbers and epochs of a SQLite store's results,
// so that cursors stay good. It runs before the games are copied, whose results
// then have their places already. It can be run again.
absl::Status CopyFeed(const std::string& sqlite_path,
                      const std::string& postgres_url);

}  // namespace tictactoe

#endif  // SERVICE_SERVER_COPY_FEED_H_
