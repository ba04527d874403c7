#ifndef SERVICE_STORE_SQLITE_CONNECTION_H_
#define SERVICE_STORE_SQLITE_CONNECTION_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tictactoe {

// One connection to SQLite, for one thread at a time. Its errors are DATA_LOSS
// for a damaged file and UNAVAILABLE otherwise.
class SqliteConnection {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<std::optional<int64_t>, std::string_view, Blob>;

  // A row of a result, valid during the callback.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t Int(int column) const;
    std::string_view Bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  enum class Mode : uint8_t { kRead, kWrite, kCreate };

  // Closing it leaves the write-ahead log as it is, until CheckpointOnClose.
  static absl::StatusOr<SqliteConnection> Open(const std::string& path,
                                               Mode mode);
  void CheckpointOnClose();

  // Moves the write-ahead log into the file, and empties it. False if that
  // fails, or a reader is in the way for more than a moment.
  bool EmptyTheLog();

  // Runs one statement. `sql` is a literal: it is compiled once, and found
  // again by its address.
  absl::Status Run(
      const char* sql, std::initializer_list<Value> values = {},
      absl::FunctionRef<void(const Row&)> on_row = [](const Row&) {});

  // The first column of the last row, or 0 if there is none.
  absl::StatusOr<int64_t> Int(const char* sql,
                              std::initializer_list<Value> values = {});

  absl::Status RunScript(const std::string& sql);

  // Commits what `body` does, or rolls all of it back.
  absl::Status Transaction(absl::FunctionRef<absl::Status()> body);

  // Whether the last statement changed a row.
  bool Changed() const;

 private:
  struct Close {
    void operator()(sqlite3* db) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  absl::Status ToStatus(int code) const;

  std::unique_ptr<sqlite3, Close> db_;
  absl::flat_hash_map<const void*, std::unique_ptr<sqlite3_stmt, Close>>
      statements_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_SQLITE_CONNECTION_H_
