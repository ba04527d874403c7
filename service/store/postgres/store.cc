#include "service/store/postgres/store.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "service/async/ticker.h"
#include "service/store/group_commit.h"
#include "service/store/health.h"
#include "service/store/postgres/schema.h"

namespace tictactoe {
namespace {

constexpr int kReaders = 3;
constexpr absl::Duration kCheckInterval = absl::Milliseconds(250);
// How long a server may be silent before its bots' turns go to another.
constexpr absl::Duration kHostGrace = absl::Seconds(2);
// Keeps one statement well within its timeout.
constexpr size_t kMaxWritesAtOnce = 2048;

// The games that follow the page come with version 0, and no records.
constexpr char kList[] = R"sql(
  SELECT create_time, game_id, uid, CASE WHEN fits THEN version END,
    CASE WHEN fits THEN (SELECT string_agg(record, '' ORDER BY e.version)
                         FROM tictactoe.events e WHERE e.game_id = page.game_id) END
  FROM (
    SELECT keys.*, g.*,
      row_number() OVER so_far <= $6::int AND
        sum(g.version) OVER so_far - g.version < $7::bigint AS fits
    FROM (
      SELECT l.* FROM unnest($1::bigint[]) AS wanted, LATERAL (
        SELECT create_time, game_id FROM tictactoe.listings
        WHERE player_id = $2 AND label = $3 AND phase = wanted
          AND (create_time, game_id) > ($4, $5)
        ORDER BY create_time, game_id LIMIT $6::int + 1) AS l
      ORDER BY create_time, game_id LIMIT $6::int + 1) AS keys,
    LATERAL (SELECT uid, version FROM tictactoe.games WHERE game_id = keys.game_id LIMIT 1) AS g
    WINDOW so_far AS (ORDER BY create_time, game_id)) AS page
  ORDER BY 1, 2
)sql";

// libpq's own words name hosts and users, so they go only to the log.
absl::Status DatabaseAway() {
  return absl::UnavailableError("the database is unavailable");
}

std::string MicrosText(absl::Time time) {
  return absl::StrCat(absl::ToUnixMicros(time));
}

std::string MicrosText(absl::Duration time) {
  return absl::StrCat(absl::ToInt64Microseconds(time));
}

SortKey KeyOf(const PostgresRows& rows, int row) {
  return {absl::FromUnixMicros(rows.Int(row, 0)),
          std::string(rows.Bytes(row, 1))};
}

// From create_time, game_id, uid, version, records.
StoredGame GameOf(const PostgresRows& rows, int row) {
  return {.key = KeyOf(rows, row),
          .log_end = {UidOf(rows.Bytes(row, 2)), rows.Int(row, 3)},
          .records = std::string(rows.Bytes(row, 4))};
}

std::string IdOf(const PostgresRows& rows, int row) {
  return std::string(rows.Bytes(row, 0));
}

LogEnd LogEndOf(const PostgresRows& rows, int row) {
  return {UidOf(rows.Bytes(row, 0)), rows.Int(row, 1)};
}

// The arguments of tictactoe.append.
struct Appends {
  void Add(const Write& write, bool is_sequel) {
    const Listing listing = write.listing.value_or(Listing());
    ids.AddText(write.game_id);
    uids.AddBytes(BytesOf(write.uid));
    versions.Add(write.version);
    records.AddBytes(write.record);
    created.Add(Micros(write.create_time));
    touches.Add(Micros(write.touched));
    dues.Add(Micros(write.due));
    sequels.Add(is_sequel ? 1 : 0);
    phases.Add(write.listing
                   ? std::optional(static_cast<int64_t>(listing.phase))
                   : std::nullopt);
    labels.AddText(listing.label);
    bot_hosts.Add(write.bot_host);
    players.AddText(absl::StrJoin(listing.player_ids, "\n"));
  }

  absl::StatusOr<PostgresRows> Run(PostgresConnection& db) const {
    return db.Run(
        "SELECT * FROM tictactoe.append($1, $2, $3, $4, $5, $6, $7, $8, $9, "
        "$10, $11, $12)",
        {ids.Text(), uids.Text(), versions.Text(), records.Text(),
         created.Text(), touches.Text(), dues.Text(), sequels.Text(),
         phases.Text(), labels.Text(), players.Text(), bot_hosts.Text()});
  }

  PostgresArray ids, uids, versions, records, created, touches, dues, sequels,
      phases, labels, players, bot_hosts;
};

class PostgresStore final : public Store {
 public:
  PostgresStore(const std::string& url, PostgresConnection monitor,
                std::string secret, CommitObserver observer)
      : secret_(std::move(secret)),
        writer_(url),
        monitor_(std::move(monitor)),
        commits_([this](GroupCommit::Batch batch) { Commit(batch); },
                 std::move(observer)) {
    for (int i = 0; i < kReaders; ++i) connections_.emplace_back(url);
    checker_.emplace("store-checker", Check(), [this] { return Check(); });
  }

  Task<absl::Status> Append(const Write& write, const Write* sequel) override {
    if (!healthy()) co_return DatabaseAway();
    co_return co_await commits_.Append(write, sequel);
  }

  Task<absl::StatusOr<StoredGame>> Load(std::string_view game_id,
                                        LogEnd known) override {
    CO_ASSIGN_OR_RETURN(
        std::vector<StoredGame> games,
        co_await Query(
            GameOf,
            "SELECT create_time, game_id, uid, version,"
            " (SELECT string_agg(record, '' ORDER BY e.version)"
            "  FROM tictactoe.events e WHERE e.game_id = g.game_id"
            "  AND e.version > CASE WHEN g.uid = $2 THEN $3::bigint ELSE 0 END)"
            " FROM tictactoe.games g WHERE game_id = $1",
            game_id, PostgresArray::ByteaText(BytesOf(known.uid)),
            known.version));
    if (games.empty()) co_return absl::NotFoundError("no such game");
    if (games[0].log_end.uid == known.uid)
      games[0].first_version = known.version + 1;
    co_return std::move(games[0]);
  }

  Task<absl::StatusOr<std::vector<LogEnd>>> LogEnds(
      std::span<const std::string> game_ids) override {
    PostgresArray ids;
    for (const std::string& game_id : game_ids) ids.AddText(game_id);
    return Query(LogEndOf,
                 "SELECT uid, version FROM unnest($1::text[]) WITH ORDINALITY "
                 "AS t(id, n)"
                 " LEFT JOIN LATERAL (SELECT uid, version FROM tictactoe.games"
                 "  WHERE game_id = t.id LIMIT 1) AS g ON true ORDER BY n",
                 ids.Text());
  }

  Task<absl::StatusOr<StoredPage>> List(const ListQuery& query) override {
    PostgresArray phases;
    for (const Phase phase : query.phases)
      phases.Add(static_cast<int64_t>(phase));
    StoredPage page;
    CO_ASSIGN_OR_RETURN(
        page.games,
        co_await Query(GameOf, kList, phases.Text(), query.player_id,
                       query.label, MicrosText(query.after.time),
                       query.after.game_id, query.limit, query.enough_events));
    page.more = std::erase_if(page.games, [](const StoredGame& game) {
                  return game.log_end.version == 0;
                }) > 0;
    co_return page;
  }

  Task<absl::StatusOr<std::vector<SortKey>>> Due(const SortKey& after,
                                                 int limit) override {
    return Query(
        KeyOf,
        "SELECT due, game_id FROM tictactoe.games WHERE due IS NOT NULL"
        " AND (due, game_id) > ($1, $2) ORDER BY due, game_id LIMIT $3",
        MicrosText(after.time), after.game_id, limit);
  }

  // On the writer's connection, since that is what it vouches for.
  Task<absl::StatusOr<Countersign>> Sign(const SignOfLife& sign) override {
    const auto rows = co_await commits_.Between([&] {
      return !healthy()
                 ? DatabaseAway()
                 : Noted(writer_.Run(
                       "SELECT * FROM tictactoe.sign($1, $2, $3, $4, $5, $6)",
                       {absl::StrCat(sign.server), MicrosText(sign.time),
                        MicrosText(sign.previous.value_or(absl::UnixEpoch())),
                        MicrosText(sign.settled), MicrosText(sign.knows_until),
                        MicrosText(kLongestSilence)}));
    });
    CO_RETURN_IF_ERROR(rows.status());
    Countersign answer = {.needed = rows->size() > 0};
    if (answer.needed && rows->Int(0, 0) != 0)
      answer.others_settled = absl::FromUnixMicros(rows->Int(0, 0));
    for (int row = 1; row < rows->size(); ++row) {
      answer.outages.push_back({absl::FromUnixMicros(rows->Int(row, 0)),
                                absl::FromUnixMicros(rows->Int(row, 1))});
    }
    co_return answer;
  }

  Task<absl::StatusOr<std::vector<std::string>>> AdoptBotTurns(
      ServerId server, absl::Time now, int limit) override {
    return Query(IdOf, "SELECT * FROM tictactoe.adopt($1, $2, $3, $4)", server,
                 MicrosText(now), MicrosText(kHostGrace), limit);
  }

  Task<absl::StatusOr<std::vector<std::string>>> Untouched(absl::Time cutoff,
                                                           int limit) override {
    return Query(IdOf,
                 "SELECT game_id FROM tictactoe.games WHERE touched < $1"
                 " ORDER BY touched LIMIT $2",
                 MicrosText(cutoff), limit);
  }

  Task<absl::StatusOr<int>> Count(const IdRange& range) override {
    CO_ASSIGN_OR_RETURN(const std::vector<std::string> game_ids,
                        co_await Query(IdOf,
                                       "SELECT game_id FROM tictactoe.games "
                                       "WHERE game_id BETWEEN $1 AND $2",
                                       range.first, range.last));
    co_return static_cast<int>(game_ids.size());
  }

  Task<absl::StatusOr<std::vector<std::string>>> Delete(
      const IdRange& range, absl::Time cutoff) override {
    return Query(IdOf, "SELECT * FROM tictactoe.erase($1, $2, $3)", range.first,
                 range.last, MicrosText(cutoff));
  }

  std::string_view secret() const override { return secret_; }
  bool healthy() const override { return health_.ok(); }
  bool shared() const override { return true; }
  absl::Time Now() const override {
    return absl::Now() + absl::Microseconds(clock_offset_.load());
  }

 private:
  // Runs `sql` on one of the pool's connections, and converts each row.
  template <typename T, typename... Values>
  Task<absl::StatusOr<std::vector<T>>> Query(T (*convert)(const PostgresRows&,
                                                          int),
                                             const char* sql,
                                             Values... values) {
    if (!healthy()) co_return DatabaseAway();
    co_await readers_.Enter();
    if (!healthy()) co_return DatabaseAway();
    CO_ASSIGN_OR_RETURN(const PostgresRows rows,
                        Noted(connections_[ThreadPool::ThreadIndex()].Run(
                            sql, {absl::StrCat(values)...})));
    std::vector<T> results;
    results.reserve(rows.size());
    for (int row = 0; row < rows.size(); ++row)
      results.push_back(convert(rows, row));
    co_return results;
  }

  void Commit(GroupCommit::Batch batch) {
    std::vector<PendingWrite*> sorted(batch.begin(), batch.end());
    // All servers lock rows in the same order, so that batches cannot deadlock.
    std::ranges::sort(sorted, [](const auto* a, const auto* b) {
      return a->write.game_id < b->write.game_id;
    });
    for (GroupCommit::Batch rest = sorted; !rest.empty();) {
      const size_t count = std::min(rest.size(), kMaxWritesAtOnce);
      CommitAtOnce(rest.first(count));
      rest = rest.subspan(count);
    }
  }

  void CommitAtOnce(GroupCommit::Batch batch) {
    Appends appends;
    for (const PendingWrite* pending : batch) {
      appends.Add(pending->write, /*is_sequel=*/false);
      if (pending->sequel != nullptr)
        appends.Add(*pending->sequel, /*is_sequel=*/true);
    }
    const absl::StatusOr<PostgresRows> stored =
        healthy() ? Noted(appends.Run(writer_)) : DatabaseAway();
    std::vector<bool> was_stored(2 * batch.size() + 1);
    for (int row = 0; stored.ok() && row < stored->size(); ++row) {
      was_stored.at(stored->Int(row, 0)) = true;
    }
    size_t index = 1;
    for (PendingWrite* pending : batch) {
      pending->result = !stored.ok() ? DatabaseAway()
                        : was_stored[index]
                            ? absl::OkStatus()
                            : absl::AbortedError("the log has moved on");
      index += pending->sequel != nullptr ? 2 : 1;
    }
  }

  // After any failure, calls fail at once until a check gets through.
  absl::StatusOr<PostgresRows> Noted(absl::StatusOr<PostgresRows> rows) {
    if (rows.ok()) return rows;
    health_.Report(rows.status());
    checker_->TickWithin(absl::Milliseconds(10));
    return DatabaseAway();
  }

  // Finds out whether the database is there, and what its clock says.
  absl::Duration Check() {
    const absl::Time sent = absl::Now();
    // Not in the words by which tictactoe.sign knows the first release.
    const absl::StatusOr<PostgresRows> rows = monitor_.Run(
        "SELECT (1e6 * extract(epoch FROM clock_timestamp()))::bigint");
    const absl::Duration round_trip = absl::Now() - sent;
    health_.Report(rows.status());
    // A slow answer says little about when the clock was read.
    if (rows.ok() && round_trip < absl::Milliseconds(200)) {
      clock_offset_ =
          rows->Int(0, 0) - absl::ToUnixMicros(sent + round_trip / 2);
    }
    return kCheckInterval;
  }

  const std::string secret_;
  std::atomic<int64_t> clock_offset_ = 0;
  Health health_;
  PostgresConnection writer_;
  PostgresConnection monitor_;
  std::vector<PostgresConnection> connections_;  // One for each of readers_.
  ThreadPool readers_{"store-reader", kReaders};
  GroupCommit commits_;
  std::optional<Ticker> checker_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(
    const std::string& url, CommitObserver observer,
    std::string_view wanted_secret) {
  RETURN_IF_ERROR(PostgresConnection::CheckUrl(url));
  PostgresConnection db(url);
  absl::StatusOr<std::string> secret = PreparePostgres(db, wanted_secret);
  if (!secret.ok()) {
    return absl::Status(
        secret.status().code(),
        absl::StrCat("PostgreSQL: ", secret.status().message()));
  }
  return std::make_unique<PostgresStore>(url, std::move(db), *std::move(secret),
                                         std::move(observer));
}

}  // namespace tictactoe
