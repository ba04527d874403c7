#ifndef SERVICE_STORE_POSTGRES_CONNECTION_H_
#define SERVICE_STORE_POSTGRES_CONNECTION_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

struct pg_conn;
struct pg_result;

namespace tictactoe {

// What a statement returned. Numbers must be bigints or booleans.
class PostgresRows {
 public:
  explicit PostgresRows(pg_result* result) : result_(result) {}

  int size() const;
  int64_t Int(int row, int column) const;  // 0 for NULL.
  std::string_view Bytes(int row, int column) const;

  // `convert(row)` for each.
  template <typename Convert>
  auto Map(Convert convert) const {
    std::vector<decltype(convert(0))> values;
    values.reserve(size());
    for (int row = 0; row < size(); ++row) values.push_back(convert(row));
    return values;
  }

 private:
  struct Clear {
    void operator()(pg_result* result) const;
  };
  std::unique_ptr<pg_result, Clear> result_;
};

// The text of a parameter that is a time, as it is stored.
std::string MicrosText(absl::Time time);
std::string MicrosText(absl::Duration time);

inline std::string BoolText(bool value) { return value ? "true" : "false"; }

// Builds the text of an array parameter.
class PostgresArray {
 public:
  void Add(std::optional<int64_t> number);
  void AddText(std::string_view text);
  void AddBytes(std::string_view bytes) { AddText(ByteaText(bytes)); }
  std::string Text() const { return "{" + elements_ + "}"; }

  // The text of a bytea parameter.
  static std::string ByteaText(std::string_view bytes);

 private:
  std::string& Next();
  std::string elements_;
};

// One connection, for one thread at a time. It adds what libpq lacks: it
// connects on demand, and gives up on a database that does not answer. Its
// errors never contain the URL. They are DEADLINE_EXCEEDED for a statement that
// the database cancelled, ABORTED for one that gave up on a lock,
// PERMISSION_DENIED for one that a grant or a trigger forbade, DATA_LOSS for
// tables that disagree, and otherwise UNAVAILABLE.
//
// A pooler may give each transaction another session, and that session to other
// programs. So behind one, nothing is set, prepared or awaited beyond the end
// of a transaction.
class PostgresConnection {
 public:
  static constexpr absl::Duration kTimeout = absl::Seconds(4);

  // INVALID_ARGUMENT for a URL that libpq would not read as it was meant.
  static absl::Status CheckUrl(const std::string& url);

  explicit PostgresConnection(std::string url) : url_(std::move(url)) {}

  // Does nothing if it is connected. The other methods call it themselves.
  absl::Status Connect();

  // Runs one statement, as a transaction of its own, in one round trip. `sql`
  // is a literal: it is prepared once, and found again by its address.
  absl::StatusOr<PostgresRows> Run(
      const char* sql, std::initializer_list<std::string> values = {});

  // Runs several statements as one transaction.
  absl::Status RunScript(const std::string& sql,
                         absl::Duration timeout = kTimeout);

  // Whether a notification on the channel `tictactoe` may have come since the
  // last call, or within `time`. Without a connection it only waits. Behind a
  // pooler, which loses notifications, it waits and then says yes.
  bool AwaitNotification(absl::Duration time);

 private:
  struct Finish {
    void operator()(pg_conn* connection) const;
  };

  absl::Status Dial(const char* session_attrs);
  absl::Status SetUpSession();
  absl::StatusOr<PostgresRows> RunPooled(const char* sql,
                                         std::span<const char* const> values);
  // Collects the result of what was sent. Any error closes the connection.
  absl::StatusOr<PostgresRows> Receive(int sent,
                                       absl::Duration timeout = kTimeout);
  absl::Status Await(short events, absl::Time deadline);
  absl::Status Fail(std::string_view why,
                    absl::StatusCode code = absl::StatusCode::kUnavailable);
  bool IsOpen();

  std::string url_;
  bool pooled_ = false;
  bool listening_ = false;
  // On the heap, as libpq keeps its address.
  std::unique_ptr<bool> unreplicated_ = std::make_unique<bool>();
  std::unique_ptr<pg_conn, Finish> connection_;
  absl::flat_hash_map<const void*, std::string> prepared_;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_CONNECTION_H_
