#include "service/server/copy_feed.h"

#include "base/status_macros.h"
#include "service/store/postgres/connection.h"
#include "service/store/sqlite/connection.h"

namespace tictactoe {
namespace {

using Row = SqliteConnection::Row;

// A database that was emptied has kept a feed of its own.
constexpr char kClear[] = R"sql(
  DELETE FROM tictactoe.endings WHERE NOT EXISTS (SELECT FROM tictactoe.games);
  DELETE FROM tictactoe.results WHERE NOT EXISTS (SELECT FROM tictactoe.games);
  DELETE FROM tictactoe.epochs WHERE NOT EXISTS (SELECT FROM tictactoe.games);
)sql";
constexpr char kPutEpochs[] = R"sql(
  INSERT INTO tictactoe.epochs SELECT * FROM unnest($1::bigint[], $2::bigint[]) ON CONFLICT DO NOTHING
)sql";
constexpr char kGetResults[] = R"sql(
  SELECT uid, game_id, label, (SELECT id FROM epochs WHERE last >= number ORDER BY last LIMIT 1), number
  FROM results CROSS JOIN games ON games.id = game WHERE number > ? ORDER BY number LIMIT 5000
)sql";
constexpr char kPutResults[] = R"sql(
  INSERT INTO tictactoe.results
    SELECT * FROM unnest($1::bytea[], $2::text[], $3::text[], $4::bigint[], $5::bigint[])
    ON CONFLICT DO NOTHING
)sql";

absl::Status CopyEpochs(SqliteConnection& from, PostgresConnection& to) {
  PostgresArray ids;
  PostgresArray lasts;
  RETURN_IF_ERROR(
      from.Run("SELECT id, last FROM epochs", {}, [&](const Row& row) {
        ids.Add(row.Int(0));
        lasts.Add(row.Int(1));
      }));
  return to.Run(kPutEpochs, {ids.Text(), lasts.Text()}).status();
}

// Some of those after `number`, which it moves on.
absl::Status CopyResults(SqliteConnection& from, PostgresConnection& to,
                         int64_t& number) {
  PostgresArray uids;
  PostgresArray game_ids;
  PostgresArray labels;
  PostgresArray epochs;
  PostgresArray numbers;
  RETURN_IF_ERROR(from.Run(kGetResults, {number}, [&](const Row& row) {
    uids.AddBytes(row.Bytes(0));
    game_ids.AddText(row.Bytes(1));
    labels.AddText(row.Bytes(2));
    epochs.Add(row.Int(3));
    number = row.Int(4);
    numbers.Add(number);
  }));
  return to
      .Run(kPutResults, {uids.Text(), game_ids.Text(), labels.Text(),
                         epochs.Text(), numbers.Text()})
      .status();
}

}  // namespace

absl::Status CopyFeed(const std::string& sqlite_path,
                      const std::string& postgres_url) {
  ASSIGN_OR_RETURN(
      SqliteConnection from,
      SqliteConnection::Open(sqlite_path, SqliteConnection::Mode::kRead));
  PostgresConnection to(postgres_url);
  RETURN_IF_ERROR(to.RunScript(kClear));
  RETURN_IF_ERROR(CopyEpochs(from, to));
  for (int64_t number = 0, before = -1; number != before;) {
    before = number;
    RETURN_IF_ERROR(CopyResults(from, to, number));
  }
  return absl::OkStatus();
}

}  // namespace tictactoe
