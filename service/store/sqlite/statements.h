#ifndef SERVICE_STORE_SQLITE_STATEMENTS_H_
#define SERVICE_STORE_SQLITE_STATEMENTS_H_

#include <span>
#include <string>
#include <vector>

#include "service/store/group_commit.h"
#include "service/store/sqlite/connection.h"

// The store's steps that take several statements. Each runs within a
// transaction of its caller's, and does what Store says.
namespace tictactoe {

// From a time and a game's id.
SortKey KeyOf(const SqliteConnection::Row& row);

// The feed's entries are numbered in `epoch`.
absl::Status PutAll(SqliteConnection& db, int64_t epoch,
                    GroupCommit::Batch batch);
absl::Status PutRevocation(SqliteConnection& db, const Revoking& revoking,
                           std::vector<std::string>& game_ids);

// Fills in the game whose id `game` has.
absl::Status Get(SqliteConnection& db, LogEnd known, StoredGame& game);
absl::Status GetAll(SqliteConnection& db, std::span<const GameAt> games,
                    std::vector<StoredGame>& found);
absl::Status GetPage(SqliteConnection& db, const ListQuery& query,
                     StoredPage& page);

absl::Status GetResults(SqliteConnection& db, const FeedQuery& query,
                        StoredResults& results);
absl::StatusOr<LogEnd> GetLogEnd(SqliteConnection& db,
                                 std::string_view game_id);

struct Erased {
  Notice notice() const {
    return {Notice::Kind::kDeleted, game_id, log_end, nullptr, label};
  }

  std::string game_id;
  LogEnd log_end;
  std::string label;
};
absl::Status Erase(SqliteConnection& db, int64_t epoch,
                   const Deletion& deletion, std::vector<Erased>& erased);

}  // namespace tictactoe

#endif  // SERVICE_STORE_SQLITE_STATEMENTS_H_
