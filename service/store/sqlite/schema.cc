#include "service/store/sqlite/schema.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

// docs/storage.md describes the formats.
constexpr char kFormat1[] = R"sql(
  PRAGMA application_id = 0x54695461;  -- "TiTa"
  CREATE TABLE meta (name TEXT PRIMARY KEY, value BLOB NOT NULL);
  CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    game_id TEXT NOT NULL UNIQUE,
    uid BLOB NOT NULL,
    version INTEGER NOT NULL,
    create_time INTEGER NOT NULL,
    touched INTEGER,
    due INTEGER);
  CREATE INDEX games_by_touched ON games (touched) WHERE touched IS NOT NULL;
  CREATE INDEX games_by_due ON games (due, game_id) WHERE due IS NOT NULL;
  CREATE TABLE events (
    game INTEGER,
    version INTEGER,
    record BLOB NOT NULL,
    PRIMARY KEY (game, version)) WITHOUT ROWID;
  CREATE TABLE listings (
    game INTEGER,
    player_id TEXT,
    label TEXT,
    phase INTEGER NOT NULL,
    create_time INTEGER NOT NULL,
    game_id TEXT NOT NULL,
    PRIMARY KEY (game, player_id, label)) WITHOUT ROWID;
  CREATE INDEX listings_by_filter
    ON listings (player_id, label, phase, create_time, game_id);
)sql";

// The last write stands in for the first release's last heartbeat.
constexpr char kFormat2[] = R"sql(
  ALTER TABLE games ADD bot_host INTEGER;
  ALTER TABLE games ADD revocations BLOB NOT NULL DEFAULT x'';
  CREATE INDEX games_by_bot_host ON games (bot_host) WHERE bot_host IS NOT NULL;
  CREATE TABLE outages (end_time INTEGER PRIMARY KEY, start_time INTEGER NOT NULL);
  INSERT INTO meta SELECT 'alive', touched - 1000000 FROM games
    WHERE touched IS NOT NULL ORDER BY touched DESC LIMIT 1;
)sql";

// The results so far are numbered in the order of their last events.
constexpr char kFormat3[] = R"sql(
  CREATE TABLE results (
    number INTEGER PRIMARY KEY,
    game INTEGER NOT NULL UNIQUE,
    label TEXT NOT NULL);
  CREATE INDEX results_by_label ON results (label) WHERE label <> '';
  CREATE TABLE epochs (id INTEGER PRIMARY KEY, last INTEGER NOT NULL UNIQUE);
  CREATE TABLE claims (name TEXT PRIMARY KEY, game INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX claims_by_game ON claims (game);
  INSERT INTO results (game, label)
    SELECT id, (SELECT max(label) FROM listings WHERE game = id AND player_id = '')
    FROM games WHERE (SELECT phase FROM listings
                      WHERE game = id AND player_id = '' AND label = '') >= 4
    ORDER BY coalesce(touched, create_time), create_time;
  INSERT INTO epochs SELECT random(), number FROM results ORDER BY number DESC LIMIT 1;
)sql";

// An outage with an empty game_id is one of every game.
constexpr char kFormat4[] = R"sql(
  ALTER TABLE games ADD retouched INTEGER;
  ALTER TABLE outages RENAME TO old_outages;
  CREATE TABLE outages (
    game_id TEXT,
    start_time INTEGER,
    end_time INTEGER NOT NULL,
    grace INTEGER NOT NULL,
    PRIMARY KEY (game_id, start_time)) WITHOUT ROWID;
  INSERT INTO outages
    SELECT '', start_time, max(end_time), 0 FROM old_outages GROUP BY start_time;
  DROP TABLE old_outages;
  CREATE TABLE heartbeat (time INTEGER NOT NULL, up_until INTEGER NOT NULL);
  INSERT INTO heartbeat SELECT coalesce(max(value), 0), coalesce(max(value), 0)
    FROM meta WHERE name = 'alive';
  DELETE FROM meta WHERE name = 'alive';
)sql";

constexpr char kFormat5[] = R"sql(
  -- A match's later rounds share the revocations of its first.
  ALTER TABLE games ADD head TEXT;
  UPDATE games SET head = substr(game_id, 1, instr(game_id, ':')) || '1', revocations = x''
    WHERE game_id GLOB '*:*' AND game_id NOT GLOB '*:1';

  -- Retention must spare a paused game. That is one in progress, with no deadline
  -- and with a pause among its records. A pause is nobody's event, which is the
  -- byte 1 after the record's length and time, and its kind is the bytes 26 and 0.
  UPDATE games SET touched = NULL, retouched = NULL WHERE due IS NULL AND id IN (
      SELECT game FROM listings WHERE player_id = '' AND label = '' AND phase = 1)
    AND EXISTS (SELECT 1 FROM events WHERE game = games.id AND events.version > 1
      AND x'01' IN (substr(record, 10, 1), substr(record, 11, 1)) AND instr(record, x'1a00'));

  -- The first row of `feed` has no lines, and marks where the kept entries begin.
  CREATE TABLE feed (
    last INTEGER PRIMARY KEY,
    epoch INTEGER NOT NULL,
    time INTEGER NOT NULL,
    lines TEXT NOT NULL);
  INSERT INTO feed SELECT coalesce(max(last), 0), coalesce(id, 0), 0, '' FROM epochs;
  -- A claim that a deletion has left has a time, and 0 for its game.
  ALTER TABLE claims ADD time INTEGER;
  CREATE INDEX claims_by_time ON claims (time) WHERE time IS NOT NULL;
  CREATE TABLE revocations (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL);
  ALTER TABLE results ADD epoch INTEGER;
  UPDATE results SET epoch = (SELECT id FROM epochs WHERE last >= number ORDER BY last LIMIT 1);
)sql";

constexpr std::array kMigrations = {kFormat1, kFormat2, kFormat3, kFormat4,
                                    kFormat5};

}  // namespace

std::span<const char* const> SqliteMigrations() { return kMigrations; }

absl::Status Migrate(SqliteConnection& db,
                     std::span<const char* const> migrations) {
  ASSIGN_OR_RETURN(int64_t format, db.Int("PRAGMA user_version"));
  for (; format < std::ssize(migrations); ++format) {
    RETURN_IF_ERROR(db.Transaction([&] {
      return db.RunScript(absl::StrCat(migrations[format],
                                       ";PRAGMA user_version = ", format + 1));
    }));
  }
  return absl::OkStatus();
}

}  // namespace tictactoe
