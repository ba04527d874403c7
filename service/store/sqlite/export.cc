#include "service/store/sqlite/export.h"

#include <array>

#include "base/status_macros.h"
#include "service/store/sqlite/connection.h"

namespace tictactoe {
namespace {

// Each gives some of the rows that follow a key, and the last key among them.
constexpr std::array kPages = {
    R"sql(
  SELECT json_object('feed', json_group_array(json_object(
    'last', last, 'epoch', epoch, 'time', time, 'lines', lines))), max(last)
  FROM (SELECT * FROM feed WHERE last > CAST(? AS INTEGER) ORDER BY last LIMIT 100)
)sql",
    R"sql(
  SELECT json_object('epochs', json_group_array(json_object('id', id, 'last', last))), max(last)
  FROM (SELECT id, last FROM epochs UNION SELECT epoch, max(last) FROM feed)
  WHERE last > CAST(? AS INTEGER)
)sql",
    R"sql(
  SELECT json_object('results', json_group_array(json_object('uid', '\x' || hex(uid),
    'game_id', game_id, 'label', label, 'epoch', epoch, 'number', number))), max(number)
  FROM (SELECT * FROM results CROSS JOIN games ON games.id = game
        WHERE number > CAST(? AS INTEGER) ORDER BY number LIMIT 5000)
)sql",
    R"sql(
  SELECT json_object('claims', json_group_array(json_object(
    'name', name, 'game_id', '(deleted)', 'time', time))), max(name)
  FROM (SELECT * FROM claims WHERE game = 0 AND name > ? ORDER BY name LIMIT 5000)
)sql",
    R"sql(
  SELECT json_object('revocations', json_group_array(json_object(
    'number', number, 'name', name, 'subject', subject))), max(number)
  FROM (SELECT * FROM revocations WHERE number > CAST(? AS INTEGER) ORDER BY number LIMIT 5000)
)sql",
};

}  // namespace

absl::Status ExportFromSqlite(
    const std::string& path,
    absl::FunctionRef<absl::Status(const std::string& rows)> take) {
  ASSIGN_OR_RETURN(SqliteConnection db,
                   SqliteConnection::Open(path, SqliteConnection::Mode::kRead));
  for (const char* page : kPages) {
    for (std::string key = "-1"; !key.empty();) {
      std::string rows;
      RETURN_IF_ERROR(db.Run(page, {std::string(key)},
                             [&](const SqliteConnection::Row& row) {
                               rows = row.Bytes(0);
                               key = row.Bytes(1);
                             }));
      RETURN_IF_ERROR(take(rows));
    }
  }
  return absl::OkStatus();
}

}  // namespace tictactoe
