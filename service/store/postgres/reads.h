#ifndef SERVICE_STORE_POSTGRES_READS_H_
#define SERVICE_STORE_POSTGRES_READS_H_

#include <span>
#include <string>
#include <vector>

#include "service/store/postgres/connection.h"
#include "service/store/store.h"

// The store's queries, each one statement. Store says what they return.
namespace tictactoe {

struct PendingLoad {
  std::string_view game_id;
  LogEnd known;
  absl::StatusOr<StoredGame> result = absl::UnknownError("");
};

// If the statement succeeds, each load has its result.
absl::Status ReadGames(PostgresConnection& db,
                       std::span<PendingLoad* const> loads);

absl::StatusOr<std::vector<std::string>> ReadHolders(
    PostgresConnection& db, std::span<const std::string> claims);
absl::StatusOr<StoredPage> ReadPage(PostgresConnection& db,
                                    const ListQuery& query);
absl::StatusOr<std::vector<StoredGame>> ReadGamesUpTo(
    PostgresConnection& db, std::span<const GameAt> games);
// These two give nothing beyond `confirmed`.
absl::StatusOr<FeedPart> ReadRuns(PostgresConnection& db, FeedPlace after,
                                  int most, FeedPlace confirmed);
absl::StatusOr<StoredResults> ReadResults(PostgresConnection& db,
                                          const FeedQuery& query,
                                          int64_t confirmed);
absl::StatusOr<std::vector<SortKey>> ReadDue(PostgresConnection& db,
                                             const SortKey& after, int limit);
absl::StatusOr<std::vector<NumberedRevocation>> ReadRevocations(
    PostgresConnection& db, int64_t after, int limit);
absl::StatusOr<int> ReadCount(PostgresConnection& db, const IdRange& range);

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_READS_H_
