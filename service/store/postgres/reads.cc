#include "service/store/postgres/reads.h"

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

// A row for each id, with version 0 where there is no game.
constexpr char kLoad[] = R"sql(
  SELECT g.create_time, g.game_id, g.uid, g.version,
    (SELECT string_agg(record, '' ORDER BY e.version) FROM tictactoe.events e
     WHERE e.game_id = g.game_id AND e.version >= CASE WHEN g.uid = t.uid THEN t.version ELSE 0 END),
    tictactoe.revocations_of(g.revoked, g.head)
  FROM unnest($1::text[], $2::bytea[], $3::bigint[]) WITH ORDINALITY AS t(id, uid, version, n)
  LEFT JOIN LATERAL (SELECT * FROM tictactoe.games WHERE game_id = t.id LIMIT 1) AS g ON true
  ORDER BY n
)sql";

// The placeholders take a comparison and an order. Games beyond the page come
// with version 0, and no records.
constexpr char kList[] = R"sql(
  SELECT create_time, game_id, uid, CASE WHEN fits THEN version END,
    CASE WHEN fits THEN (SELECT string_agg(record, '' ORDER BY e.version)
                         FROM tictactoe.events e WHERE e.game_id = page.game_id) END,
    tictactoe.revocations_of(revoked, head)
  FROM (
    SELECT keys.*, g.*,
      row_number() OVER so_far <= $6::int AND
        sum(g.version) OVER so_far - g.version < $7::bigint AS fits
    FROM (
      SELECT l.* FROM unnest($1::bigint[]) AS wanted, LATERAL (
        SELECT create_time, game_id FROM tictactoe.listings
        WHERE player_id = $2 AND label = $3 AND phase = wanted
          AND (create_time, game_id) %1$s ($4, $5)
        ORDER BY %2$s LIMIT $6::int + 1) AS l
      ORDER BY %2$s LIMIT $6::int + 1) AS keys,
    LATERAL (SELECT uid, version, revoked, head FROM tictactoe.games
             WHERE game_id = keys.game_id LIMIT 1) AS g
    WINDOW so_far AS (ORDER BY %2$s)) AS page
  ORDER BY %2$s
)sql";

// The placeholders take a condition and an order that only one index serves. An
// unknown place gives no row, and an empty page gives one with version 0.
constexpr char kResults[] = R"sql(
  SELECT create_time, game_id, uid, version,
    (SELECT string_agg(record, '' ORDER BY e.version) FROM tictactoe.events e
     WHERE e.game_id = page.game_id),
    tictactoe.revocations_of(revoked, head), epoch, number
  FROM (SELECT WHERE tictactoe.knows_place($6, $2)) AS known
  LEFT JOIN (
    SELECT *, sum(version) OVER (ORDER BY number) - version AS before FROM (
      SELECT epoch, number, g.* FROM tictactoe.results r, LATERAL (
        SELECT create_time, game_id, uid, version, revoked, head FROM tictactoe.games
        WHERE game_id = r.game_id AND uid = r.uid LIMIT 1) AS g
      WHERE %s LIMIT $4::int) AS next) AS page ON before < $5::bigint
  ORDER BY number
)sql";

// Every row has the first two values, and there is one even without a run.
constexpr char kFeed[] = R"sql(
  SELECT knows_place, forgotten, epoch, last, lines
  FROM (SELECT tictactoe.knows_place($1, $2), coalesce(min(last), 0) AS forgotten
        FROM tictactoe.feed) AS kept
  LEFT JOIN LATERAL (
    SELECT * FROM tictactoe.feed WHERE last > greatest($2, forgotten) AND last <= (
      SELECT min(last) FROM tictactoe.feed WHERE last >= least(greatest($2, forgotten) + $3, $4))
    ORDER BY last OFFSET 0) AS run ON true
  ORDER BY last
)sql";

constexpr char kLoadUpTo[] = R"sql(
  SELECT g.create_time, t.id, t.uid, CASE WHEN g.create_time IS NOT NULL THEN t.version END,
    (SELECT string_agg(record, '' ORDER BY e.version) FROM tictactoe.events e
     WHERE e.game_id = g.game_id AND e.version <= t.version), ''
  FROM unnest($1::text[], $2::bytea[], $3::bigint[]) WITH ORDINALITY AS t(id, uid, version, n)
  LEFT JOIN LATERAL (SELECT * FROM tictactoe.games
    WHERE game_id = t.id AND uid = t.uid AND version >= t.version LIMIT 1) AS g ON true
  ORDER BY n
)sql";

// The three arrays that name versions of games.
struct GamesAt {
  void Add(std::string_view game_id, LogEnd log_end) {
    ids.AddText(game_id);
    uids.AddBytes(BytesOf(log_end.uid));
    versions.Add(log_end.version);
  }
  absl::StatusOr<PostgresRows> Run(PostgresConnection& db,
                                   const char* sql) const {
    return db.Run(sql, {ids.Text(), uids.Text(), versions.Text()});
  }

  PostgresArray ids, uids, versions;
};

SortKey KeyOf(const PostgresRows& rows, int row) {
  return {absl::FromUnixMicros(rows.Int(row, 0)),
          std::string(rows.Bytes(row, 1))};
}

// From create_time, game_id, uid, version, records, revoked.
StoredGame GameOf(const PostgresRows& rows, int row) {
  return {.key = KeyOf(rows, row),
          .log_end = {UidOf(rows.Bytes(row, 2)), rows.Int(row, 3)},
          .records = std::string(rows.Bytes(row, 4)),
          .revocations = std::string(rows.Bytes(row, 5))};
}

}  // namespace

absl::Status ReadGames(PostgresConnection& db,
                       std::span<PendingLoad* const> loads) {
  GamesAt known;
  for (const PendingLoad* load : loads) known.Add(load->game_id, load->known);
  ASSIGN_OR_RETURN(const PostgresRows rows, known.Run(db, kLoad));
  for (int row = 0; PendingLoad* load : loads) {
    StoredGame game = GameOf(rows, row++);
    if (game.log_end.uid == load->known.uid)
      game.first_version = std::max<int64_t>(load->known.version, 1);
    if (game.log_end.version == 0) {
      load->result = absl::NotFoundError("no such game");
    } else {
      load->result = std::move(game);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<StoredGame>> ReadGamesUpTo(
    PostgresConnection& db, std::span<const GameAt> games) {
  GamesAt wanted;
  for (const auto& [game_id, log_end] : games) wanted.Add(game_id, log_end);
  ASSIGN_OR_RETURN(const PostgresRows rows, wanted.Run(db, kLoadUpTo));
  return rows.Map([&](int row) { return GameOf(rows, row); });
}

absl::StatusOr<FeedPart> ReadRuns(PostgresConnection& db, FeedPlace after,
                                  int most, FeedPlace confirmed) {
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      db.Run(kFeed, {absl::StrCat(after.epoch), absl::StrCat(after.number),
                     absl::StrCat(most), absl::StrCat(confirmed.number)}));
  FeedPart part = {rows.Int(0, 0) != 0, rows.Int(0, 1), confirmed};
  for (int row = 0; row < rows.size() && rows.Int(row, 3) != 0; ++row) {
    part.runs.push_back({{rows.Int(row, 2), rows.Int(row, 3)},
                         std::string(rows.Bytes(row, 4))});
  }
  return part;
}

absl::StatusOr<std::vector<std::string>> ReadHolders(
    PostgresConnection& db, std::span<const std::string> claims) {
  PostgresArray names;
  for (const std::string& claim : claims) names.AddText(claim);
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      db.Run(
          "SELECT (SELECT game_id FROM tictactoe.claims WHERE name = claim)"
          " FROM unnest($1::text[]) WITH ORDINALITY AS t(claim, n) ORDER BY n",
          {names.Text()}));
  return rows.Map([&](int row) { return std::string(rows.Bytes(row, 0)); });
}

absl::StatusOr<StoredPage> ReadPage(PostgresConnection& db,
                                    const ListQuery& query) {
  static const absl::NoDestructor<std::string> kOldestFirst(
      absl::StrFormat(kList, ">", "create_time, game_id"));
  static const absl::NoDestructor<std::string> kNewestFirst(
      absl::StrFormat(kList, "<", "create_time DESC, game_id DESC"));
  PostgresArray phases;
  for (const Phase phase : query.phases)
    phases.Add(static_cast<int64_t>(phase));
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      db.Run((query.newest_first ? kNewestFirst : kOldestFirst)->c_str(),
             {phases.Text(), query.player_id, query.label,
              MicrosText(query.after.time), query.after.game_id,
              absl::StrCat(query.limit), absl::StrCat(query.enough_events)}));
  StoredPage page = {rows.Map([&](int row) { return GameOf(rows, row); })};
  page.more = std::erase_if(page.games, [](const StoredGame& game) {
                return game.log_end.version == 0;
              }) > 0;
  return page;
}

absl::StatusOr<StoredResults> ReadResults(PostgresConnection& db,
                                          const FeedQuery& query,
                                          int64_t confirmed) {
  static const absl::NoDestructor<std::string> kAll(absl::StrFormat(
      kResults, "$1 = '' AND number > $2 AND number <= $3 ORDER BY number"));
  static const absl::NoDestructor<std::string> kLabelled(absl::StrFormat(
      kResults,
      "(label, number) > ($1, $2) AND (label, number) <= ($1, $3)"
      " AND label <> '' ORDER BY label, number"));
  ASSIGN_OR_RETURN(const PostgresRows rows,
                   db.Run((query.label.empty() ? kAll : kLabelled)->c_str(),
                          {query.label, absl::StrCat(query.after.number),
                           absl::StrCat(confirmed), absl::StrCat(query.limit),
                           absl::StrCat(query.enough_events),
                           absl::StrCat(query.after.epoch)}));
  if (rows.size() == 0) return std::nullopt;
  if (rows.Int(0, 3) == 0) return std::vector<StoredResult>();
  return rows.Map([&](int row) {
    return StoredResult{GameOf(rows, row),
                        {rows.Int(row, 6), rows.Int(row, 7)}};
  });
}

absl::StatusOr<std::vector<SortKey>> ReadDue(PostgresConnection& db,
                                             const SortKey& after, int limit) {
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      db.Run("SELECT due, game_id FROM tictactoe.games WHERE due IS NOT NULL"
             " AND (due, game_id) > ($1, $2) ORDER BY due, game_id LIMIT $3",
             {MicrosText(after.time), after.game_id, absl::StrCat(limit)}));
  return rows.Map([&](int row) { return KeyOf(rows, row); });
}

absl::StatusOr<std::vector<NumberedRevocation>> ReadRevocations(
    PostgresConnection& db, int64_t after, int limit) {
  ASSIGN_OR_RETURN(const PostgresRows rows,
                   db.Run("SELECT subject, number FROM tictactoe.revocations "
                          "WHERE number > $1 ORDER BY number LIMIT $2",
                          {absl::StrCat(after), absl::StrCat(limit)}));
  return rows.Map([&](int row) {
    return NumberedRevocation{std::string(rows.Bytes(row, 0)),
                              rows.Int(row, 1)};
  });
}

absl::StatusOr<int> ReadCount(PostgresConnection& db, const IdRange& range) {
  ASSIGN_OR_RETURN(const PostgresRows rows,
                   db.Run("SELECT count(*) FROM tictactoe.games WHERE game_id "
                          "BETWEEN $1 AND $2",
                          {range.first, range.last}));
  return static_cast<int>(rows.Int(0, 0));
}

}  // namespace tictactoe
