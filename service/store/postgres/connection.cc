#include "service/store/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "service/async/clock.h"

namespace tictactoe {
namespace {

constexpr int kLeastVersion = 14;

// Every statement is an index look-up, however small the table was when it was
// planned. synchronous_commit is set even where it is right, so that no reload
// can turn it off under us. The placeholder says whether the settings are local
// to the transaction.
constexpr char kSettings[] = R"sql(
  SELECT pg_is_in_recovery(), set_config('statement_timeout', '3s', %1$s),
    set_config('default_transaction_isolation', 'read committed', %1$s),
    set_config('plan_cache_mode', 'force_generic_plan', %1$s),
    set_config('enable_seqscan', 'off', %1$s),
    set_config('enable_bitmapscan', 'off', %1$s),
    set_config('jit', 'off', %1$s),
    set_config('client_min_messages', 'warning', %1$s),
    set_config('synchronous_commit', CASE current_setting('synchronous_commit')
      WHEN 'off' THEN 'on' ELSE current_setting('synchronous_commit') END, %1$s)
)sql";

// Its games may be out of date.
constexpr char kStandby[] = "the database is a hot standby";

constexpr char kBegin[] = "BEGIN ISOLATION LEVEL READ COMMITTED";

const std::string& LocalSettings() {
  static const absl::NoDestructor<std::string> kLocal(
      absl::StrFormat(kSettings, "true"));
  return *kLocal;
}

// Whether the URL's parameter of that name cannot be a piece of a password.
bool IsSafeToName(std::string_view url, std::string_view name) {
  const size_t query = url.find('?');
  const size_t place = url.find(absl::StrCat(name, "="), query);
  return place != std::string_view::npos &&
         !absl::StrContains(url.substr(query), '@') &&
         !absl::StrContains(url.substr(query, place - query), "password=");
}

// A commit whose wait for the standby is cancelled succeeds, with only a
// warning. The function that gave it is the same in every language.
void NoteUnreplicated(void* flag, const pg_result* notice) {
  const char* const source =
      PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
  if (source != nullptr && std::string_view(source) == "SyncRepWaitForLSN")
    *static_cast<bool*>(flag) = true;
}

absl::StatusCode CodeOf(const pg_result* error) {
  const char* const field = PQresultErrorField(error, PG_DIAG_SQLSTATE);
  const std::string_view state = field != nullptr ? field : "";
  if (state == "57014") return absl::StatusCode::kDeadlineExceeded;
  if (state == "55P03" || state == "40P01") return absl::StatusCode::kAborted;
  if (state == "42501" || state == "P0001")
    return absl::StatusCode::kPermissionDenied;
  return state.starts_with("23") ? absl::StatusCode::kDataLoss
                                 : absl::StatusCode::kUnavailable;
}

}  // namespace

void PostgresRows::Clear::operator()(pg_result* result) const {
  PQclear(result);
}

int PostgresRows::size() const { return PQntuples(result_.get()); }

int64_t PostgresRows::Int(int row, int column) const {
  uint64_t number = 0;
  for (const char byte : Bytes(row, column)) {
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  return static_cast<int64_t>(number);
}

std::string_view PostgresRows::Bytes(int row, int column) const {
  return {PQgetvalue(result_.get(), row, column),
          static_cast<size_t>(PQgetlength(result_.get(), row, column))};
}

std::string MicrosText(absl::Time time) {
  return absl::StrCat(absl::ToUnixMicros(time));
}

std::string MicrosText(absl::Duration time) {
  return absl::StrCat(absl::ToInt64Microseconds(time));
}

void PostgresArray::Add(std::optional<int64_t> number) {
  Next() += number ? absl::StrCat(*number) : "NULL";
}

void PostgresArray::AddText(std::string_view text) {
  absl::StrAppend(&Next(), "\"",
                  absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}),
                  "\"");
}

std::string PostgresArray::ByteaText(std::string_view bytes) {
  return "\\x" + absl::BytesToHexString(bytes);
}

std::string& PostgresArray::Next() {
  if (!elements_.empty()) elements_ += ',';
  return elements_;
}

void PostgresConnection::Finish::operator()(pg_conn* connection) const {
  PQfinish(connection);
}

absl::Status PostgresConnection::CheckUrl(const std::string& url) {
  // libpq's messages quote what it could not use. With an unescaped '@' or '/'
  // that would be part of the password, taken for a host, port or database.
  char* error = nullptr;
  PQconninfoOption* const options = PQconninfoParse(url.c_str(), &error);
  const std::array<std::string, 2> said =
      absl::StrSplit(absl::NullSafeStringView(error), '"');
  PQfreemem(error);
  if (said[0] == "invalid URI query parameter: " &&
      IsSafeToName(url, said[1])) {
    return absl::InvalidArgumentError(
        absl::StrCat("the PostgreSQL URL has the parameter \"", said[1],
                     "\", which libpq does not know; leave it out"));
  }
  bool sound = options != nullptr;
  for (const auto* option = options; sound && option->keyword != nullptr;
       ++option) {
    const std::string_view name = option->keyword;
    if (option->val != nullptr &&
        (name == "host" || name == "port" || name == "dbname")) {
      sound = !absl::StrContains(option->val, '@');
    }
  }
  PQconninfoFree(options);
  if (sound) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the PostgreSQL URL is malformed; special characters in a password must "
      "be percent-encoded");
}

// Reads what an idle connection has been sent: notifications, or its end.
bool PostgresConnection::IsOpen() {
  while (connection_ != nullptr) {
    pollfd socket = {PQsocket(connection_.get()), POLLIN, 0};
    if (poll(&socket, 1, 0) <= 0) return true;
    if (PQconsumeInput(connection_.get()) == 0) connection_.reset();
  }
  return false;
}

absl::Status PostgresConnection::Connect() {
  if (IsOpen()) return absl::OkStatus();
  prepared_.clear();
  listening_ = false;
  // A hosted database whose disk is full is made read-only, and reads must go
  // on. A pooler gives libpq the role that its database had long ago, so among
  // poolers we try the hosts at random and ask the database itself.
  constexpr std::array kWanted = {"read-write", "primary", "any",
                                  "any",        "any",     "any"};
  absl::Status status;
  for (const char* wanted : std::span(kWanted).subspan(pooled_ ? 2 : 0)) {
    status = Dial(wanted);
    if (status.ok()) status = SetUpSession();
    if (!absl::StrContains(status.message(), "read-only") &&
        !absl::StrContains(status.message(), "hot standby"))
      break;
  }
  return status;
}

absl::Status PostgresConnection::Dial(const char* session_attrs) {
  // The URL overrides what comes before it, and not what comes after.
  const std::array<const char*, 7> names = {"connect_timeout",
                                            "target_session_attrs",
                                            "load_balance_hosts",
                                            "application_name",
                                            "dbname",
                                            "client_encoding",
                                            nullptr};
  const char* const order =
      std::string_view(session_attrs) == "any" ? "random" : "disable";
  const std::array<const char*, 7> values = {
      "2", session_attrs, order, "tictactoe", url_.c_str(), "UTF8", nullptr};
  connection_.reset(
      PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) == CONNECTION_OK) return absl::OkStatus();
  // The message has lines for each of the URL's hosts.
  return Fail(absl::StrReplaceAll(
      absl::StripAsciiWhitespace(PQerrorMessage(connection_.get())),
      {{"\n\t", " "}, {"\n", "; "}}));
}

absl::Status PostgresConnection::SetUpSession() {
  if (const int version = PQserverVersion(connection_.get()) / 10'000;
      version < kLeastVersion) {
    return Fail(absl::StrCat("the database is of version ", version,
                             "; it must be ", kLeastVersion, " or later"));
  }
  PQsetNoticeReceiver(connection_.get(), NoteUnreplicated, unreplicated_.get());
  PQsetnonblocking(connection_.get(), 1);
  // A pooler makes up the process id that it gives at the start.
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      Receive(PQsendQuery(connection_.get(),
                          "SELECT pg_backend_pid(), pg_is_in_recovery()")));
  pooled_ = rows.Bytes(0, 0) != absl::StrCat(PQbackendPID(connection_.get()));
  if (rows.Bytes(0, 1) == "t") return Fail(kStandby);
  if (pooled_) return absl::OkStatus();
  return Receive(PQsendQuery(connection_.get(),
                             absl::StrFormat(kSettings, "false").c_str()))
      .status();
}

absl::StatusOr<PostgresRows> PostgresConnection::Run(
    const char* sql, std::initializer_list<std::string> values) {
  RETURN_IF_ERROR(Connect());
  std::vector<const char*> texts;
  texts.reserve(values.size());
  for (const std::string& value : values) texts.push_back(value.c_str());
  if (pooled_) return RunPooled(sql, texts);
  std::string& name = prepared_[sql];
  if (name.empty()) {
    name = absl::StrCat("s", prepared_.size());
    RETURN_IF_ERROR(
        Receive(PQsendPrepare(connection_.get(), name.c_str(), sql, 0, nullptr))
            .status());
  }
  return Receive(PQsendQueryPrepared(
      connection_.get(), name.c_str(), static_cast<int>(texts.size()),
      texts.data(), nullptr, nullptr, /*resultFormat=*/1));
}

// A pipeline keeps it to one round trip.
absl::StatusOr<PostgresRows> PostgresConnection::RunPooled(
    const char* sql, std::span<const char* const> values) {
  pg_conn* const connection = connection_.get();
  const auto send = [&](const char* statement,
                        std::span<const char* const> with = {}) {
    return PQsendQueryParams(
               connection, statement, static_cast<int>(with.size()), nullptr,
               with.data(), nullptr, nullptr, /*resultFormat=*/1) == 1;
  };
  const bool sent = PQenterPipelineMode(connection) == 1 && send(kBegin) &&
                    send(LocalSettings().c_str()) && send(sql, values) &&
                    send("COMMIT") && PQpipelineSync(connection) == 1;
  // The four statements and the pipeline's end each have their own results.
  RETURN_IF_ERROR(Receive(sent ? 1 : 0).status());
  ASSIGN_OR_RETURN(const PostgresRows settings, Receive(1));
  // A pooler keeps our connection open while its database changes its role.
  if (settings.Int(0, 0) != 0) return Fail(kStandby);
  ASSIGN_OR_RETURN(PostgresRows rows, Receive(1));
  RETURN_IF_ERROR(Receive(1).status());
  RETURN_IF_ERROR(Receive(1).status());
  if (PQexitPipelineMode(connection) == 1) return rows;
  return Fail(PQerrorMessage(connection));
}

absl::Status PostgresConnection::RunScript(const std::string& sql,
                                           absl::Duration timeout) {
  RETURN_IF_ERROR(Connect());
  const std::string script =
      pooled_
          ? absl::StrCat(kBegin, ";", LocalSettings(), ";", sql, "\n;COMMIT")
          : sql;
  return Receive(PQsendQuery(connection_.get(), script.c_str()), timeout)
      .status();
}

bool PostgresConnection::AwaitNotification(absl::Duration time) {
  if (pooled_ && IsOpen()) {
    absl::SleepFor(time);
    return true;
  }
  if (!listening_ && IsOpen())
    return listening_ = RunScript("LISTEN tictactoe").ok();
  const auto take_all = [this] {
    bool any = false;
    if (!IsOpen()) return any;
    while (PGnotify* const notification = PQnotifies(connection_.get())) {
      PQfreemem(notification);
      any = true;
    }
    return any;
  };
  if (take_all()) return true;
  pollfd socket = {PQsocket(connection_.get()), POLLIN, 0};
  poll(&socket, 1, static_cast<int>(absl::ToInt64Milliseconds(time)));
  return take_all();
}

absl::StatusOr<PostgresRows> PostgresConnection::Receive(
    int sent, absl::Duration timeout) {
  pg_conn* const connection = connection_.get();
  if (sent == 0) return Fail(PQerrorMessage(connection));
  *unreplicated_ = false;
  const absl::Time deadline = SteadyNow() + timeout;
  while (PQflush(connection) == 1)
    RETURN_IF_ERROR(Await(POLLIN | POLLOUT, deadline));

  // Rows come before the commit: only the end of the results confirms it.
  PostgresRows rows(nullptr);
  while (true) {
    while (PQisBusy(connection) == 1) RETURN_IF_ERROR(Await(POLLIN, deadline));
    pg_result* const result = PQgetResult(connection);
    if (result == nullptr) break;
    rows = PostgresRows(result);
    if (PQresultStatus(result) == PGRES_FATAL_ERROR) {
      const char* const why =
          PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
      return Fail(why != nullptr ? why : PQerrorMessage(connection),
                  CodeOf(result));
    }
  }
  if (*unreplicated_) return Fail("the wait for the standby was cancelled");
  return rows;
}

absl::Status PostgresConnection::Await(short events, absl::Time deadline) {
  const int64_t wait_ms = absl::ToInt64Milliseconds(deadline - SteadyNow());
  pollfd socket = {PQsocket(connection_.get()), events, 0};
  if (wait_ms <= 0 || poll(&socket, 1, static_cast<int>(wait_ms)) == 0) {
    return Fail("the database did not answer in time");
  }
  if (PQconsumeInput(connection_.get()) == 1) return absl::OkStatus();
  return Fail(PQerrorMessage(connection_.get()));
}

absl::Status PostgresConnection::Fail(std::string_view why,
                                      absl::StatusCode code) {
  absl::Status status(code, why.substr(0, why.find('\n')));
  connection_.reset();
  return status;
}

}  // namespace tictactoe
