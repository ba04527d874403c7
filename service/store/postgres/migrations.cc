#include "service/store/postgres/migrations.h"

#include <array>

namespace tictactoe {
namespace {

// docs/storage.md describes the formats. Every key starts with the game's id.
constexpr char kFormat1[] = R"sql(
  IF current_setting('server_encoding') NOT IN ('UTF8', 'SQL_ASCII') THEN
    RAISE 'the database''s encoding must be UTF8';
  END IF;
  IF to_regnamespace('tictactoe') IS NULL THEN CREATE SCHEMA tictactoe; END IF;

  CREATE TABLE tictactoe.meta (
    format bigint PRIMARY KEY,
    secret bytea);
  INSERT INTO tictactoe.meta VALUES (1, NULL);
  CREATE TABLE tictactoe.games (
    game_id text COLLATE "C" PRIMARY KEY,
    uid bytea NOT NULL,
    version bigint NOT NULL,
    create_time bigint NOT NULL,
    touched bigint,
    due bigint) WITH (fillfactor = 70);
  CREATE INDEX ON tictactoe.games (touched) WHERE touched IS NOT NULL;
  CREATE INDEX ON tictactoe.games (due, game_id) WHERE due IS NOT NULL;
  CREATE TABLE tictactoe.events (
    game_id text COLLATE "C",
    version bigint,
    record bytea NOT NULL,
    PRIMARY KEY (game_id, version));
  CREATE TABLE tictactoe.listings (
    game_id text COLLATE "C",
    player_id text COLLATE "C",
    label text COLLATE "C",
    phase bigint NOT NULL,
    create_time bigint NOT NULL,
    PRIMARY KEY (game_id, player_id, label));
  CREATE INDEX ON tictactoe.listings (player_id, label, phase, create_time, game_id);

  -- Appends one record for each index of the arrays, in order, and returns the
  -- indexes that were stored. A sequel counts only if the one before it did.
  CREATE FUNCTION tictactoe.append(
      ids text[], uids bytea[], versions bigint[], records bytea[],
      created bigint[], touches bigint[], dues bigint[], sequels int[],
      phases bigint[], labels text[], players text[])
    RETURNS SETOF bigint LANGUAGE plpgsql AS $append$
  DECLARE
    w record;
    stored boolean := false;
  BEGIN
    FOR w IN SELECT * FROM unnest(ids, uids, versions, records, created, touches,
                                  dues, sequels, phases, labels, players)
        WITH ORDINALITY AS t(id, uid, version, record, created, touched, due,
                             sequel, phase, label, players, n) LOOP
      CONTINUE WHEN w.sequel = 1 AND NOT stored;
      IF w.version = 1 THEN
        INSERT INTO tictactoe.games
          VALUES (w.id, w.uid, 1, w.created, w.touched, w.due) ON CONFLICT DO NOTHING;
      ELSE
        UPDATE tictactoe.games SET version = w.version, touched = w.touched, due = w.due
          WHERE game_id = w.id AND uid = w.uid AND version = w.version - 1;
      END IF;
      stored := FOUND;
      CONTINUE WHEN NOT stored;
      INSERT INTO tictactoe.events VALUES (w.id, w.version, w.record);
      IF w.phase IS NOT NULL THEN
        INSERT INTO tictactoe.listings
          SELECT w.id, player_id, label, w.phase, w.created
            FROM unnest(string_to_array(w.players, E'\n') || ''::text) AS player_id,
                 unnest(array_remove(ARRAY[w.label], '') || ''::text) AS label
          ON CONFLICT (game_id, player_id, label) DO UPDATE SET phase = excluded.phase;
      END IF;
      RETURN NEXT w.n;
    END LOOP;
  END $append$;

  -- Deletes the games from first_id to last_id, unless one was touched lately.
  CREATE FUNCTION tictactoe.erase(first_id text, last_id text, cutoff bigint)
    RETURNS SETOF text LANGUAGE plpgsql AS $erase$
  DECLARE
    locked bigint := -1;
    found_now bigint;
    latest bigint;
  BEGIN
    -- A round that ends while this waits for its lock adds another to the range.
    LOOP
      SELECT count(*), max(touched) INTO found_now, latest FROM (
        SELECT touched FROM tictactoe.games WHERE game_id BETWEEN first_id AND last_id
          ORDER BY game_id FOR UPDATE) AS family;
      IF found_now = 0 OR latest >= cutoff THEN RETURN; END IF;
      EXIT WHEN found_now = locked;
      locked := found_now;
    END LOOP;
    DELETE FROM tictactoe.events WHERE game_id BETWEEN first_id AND last_id;
    DELETE FROM tictactoe.listings WHERE game_id BETWEEN first_id AND last_id;
    RETURN QUERY DELETE FROM tictactoe.games
      WHERE game_id BETWEEN first_id AND last_id RETURNING game_id;
  END $erase$;
)sql";

constexpr char kFormat2[] = R"sql(
  ALTER TABLE tictactoe.games ADD bot_host bigint;
  CREATE INDEX ON tictactoe.games (bot_host) WHERE bot_host IS NOT NULL;
  CREATE TABLE tictactoe.outages (
    start_time bigint PRIMARY KEY,
    end_time bigint NOT NULL);
  CREATE INDEX ON tictactoe.outages (end_time);
  CREATE TABLE tictactoe.servers (
    id bigint PRIMARY KEY,
    alive bigint NOT NULL,
    settled bigint NOT NULL) WITH (fillfactor = 20);
  -- The last write stands in for the first release's last sign of life.
  INSERT INTO tictactoe.servers SELECT 0, touched - 1000000, touched FROM tictactoe.games
    WHERE touched IS NOT NULL ORDER BY touched DESC LIMIT 1;

  CREATE FUNCTION tictactoe.append(
      ids text[], uids bytea[], versions bigint[], records bytea[],
      created bigint[], touches bigint[], dues bigint[], sequels int[],
      phases bigint[], labels text[], players text[], bot_hosts bigint[])
    RETURNS SETOF bigint LANGUAGE plpgsql AS $append$
  DECLARE
    w record;
    stored boolean := false;
  BEGIN
    FOR w IN SELECT * FROM unnest(ids, uids, versions, records, created, touches,
                                  dues, sequels, phases, labels, players, bot_hosts)
        WITH ORDINALITY AS t(id, uid, version, record, created, touched, due,
                             sequel, phase, label, players, bot_host, n) LOOP
      CONTINUE WHEN w.sequel = 1 AND NOT stored;
      IF w.version = 1 THEN
        INSERT INTO tictactoe.games
          VALUES (w.id, w.uid, 1, w.created, w.touched, w.due, w.bot_host)
          ON CONFLICT DO NOTHING;
      ELSE
        UPDATE tictactoe.games
          SET version = w.version, touched = w.touched, due = w.due, bot_host = w.bot_host
          WHERE game_id = w.id AND uid = w.uid AND version = w.version - 1;
      END IF;
      stored := FOUND;
      CONTINUE WHEN NOT stored;
      INSERT INTO tictactoe.events VALUES (w.id, w.version, w.record);
      IF w.phase IS NOT NULL THEN
        INSERT INTO tictactoe.listings
          SELECT w.id, player_id, label, w.phase, w.created
            FROM unnest(string_to_array(w.players, E'\n') || ''::text) AS player_id,
                 unnest(array_remove(ARRAY[w.label], '') || ''::text) AS label
          ON CONFLICT (game_id, player_id, label) DO UPDATE SET phase = excluded.phase;
      END IF;
      RETURN NEXT w.n;
    END LOOP;
  END $append$;

  -- As the first release calls it. Its bots' turns are among the due games.
  CREATE OR REPLACE FUNCTION tictactoe.append(
      ids text[], uids bytea[], versions bigint[], records bytea[],
      created bigint[], touches bigint[], dues bigint[], sequels int[],
      phases bigint[], labels text[], players text[])
    RETURNS SETOF bigint LANGUAGE plpgsql AS $append$
  BEGIN
    RETURN QUERY SELECT tictactoe.append(ids, uids, versions, records, created, touches,
                                         dues, sequels, phases, labels, players, '{}');
  END $append$;

  -- Store::Sign. No row means that no sign is needed. Otherwise the first holds
  -- the others' earliest `settled`, and each further one an outage.
  CREATE FUNCTION tictactoe.sign(server bigint, at bigint, previous bigint, own_settled bigint,
                                 knows_until bigint, silence bigint)
    RETURNS TABLE (a bigint, b bigint) LANGUAGE plpgsql AS $sign$
  DECLARE
    since bigint;
    until bigint;
  BEGIN
    IF (SELECT min(due) FROM tictactoe.games) IS NULL AND
       (SELECT min(bot_host) FROM tictactoe.games) IS NULL THEN
      DELETE FROM tictactoe.outages WHERE start_time IN (
        SELECT start_time FROM tictactoe.outages FOR UPDATE SKIP LOCKED);
      RETURN;
    END IF;
    SELECT greatest(max(alive), previous) INTO since FROM tictactoe.servers;
    IF at - since > silence THEN
      -- The first release leaves no signs, but it asks for the time four times
      -- a second, on a connection that lasts as long as it serves.
      SELECT least(at, min(extract(epoch FROM backend_start) * 1e6)) INTO until
        FROM pg_stat_activity WHERE datname = current_database()
        AND query = 'SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint'
        AND query_start > clock_timestamp() - interval '1 s';
      IF until - since > silence THEN
        INSERT INTO tictactoe.outages VALUES (since, until) ON CONFLICT DO NOTHING;
      END IF;
    END IF;
    INSERT INTO tictactoe.servers VALUES (server, at, own_settled)
      ON CONFLICT (id) DO UPDATE SET alive = at, settled = own_settled;
    DELETE FROM tictactoe.servers WHERE id IN (
      SELECT id FROM tictactoe.servers WHERE alive < at - 60000000 FOR UPDATE SKIP LOCKED);
    RETURN QUERY SELECT min(settled), 0::bigint FROM tictactoe.servers
      WHERE id <> server AND alive > at - silence;
    RETURN QUERY SELECT start_time, end_time FROM tictactoe.outages
      WHERE end_time > knows_until ORDER BY end_time;
  END $sign$;

  -- Store::AdoptBotTurns. It looks at one entry of the index for each host that
  -- is alive, however many turns wait there. A host gets `grace` to show itself
  -- after an outage, and after a turn that was the first for a while.
  CREATE FUNCTION tictactoe.adopt(server bigint, at bigint, grace bigint, most int)
    RETURNS SETOF text LANGUAGE plpgsql AS $adopt$
  DECLARE
    host bigint := (SELECT min(bot_host) FROM tictactoe.games);
  BEGIN
    IF NOT EXISTS (SELECT FROM tictactoe.servers WHERE id = server AND alive > at - grace / 2) OR
       EXISTS (SELECT FROM tictactoe.outages WHERE end_time > at - grace / 2) THEN
      RETURN;
    END IF;
    WHILE host IS NOT NULL LOOP
      IF NOT EXISTS (SELECT FROM tictactoe.servers WHERE id = host AND alive > at - grace) THEN
        RETURN QUERY UPDATE tictactoe.games SET bot_host = server WHERE game_id = ANY (ARRAY(
            SELECT game_id FROM tictactoe.games WHERE bot_host = host AND touched + 0 < at - grace / 2
              LIMIT most FOR UPDATE SKIP LOCKED))
          RETURNING game_id;
        EXIT WHEN FOUND;
      END IF;
      host := (SELECT min(bot_host) FROM tictactoe.games WHERE bot_host > host);
    END LOOP;
  END $adopt$;
)sql";

constexpr std::array kMigrations = {kFormat1, kFormat2};

}  // namespace

std::span<const char* const> PostgresMigrations() { return kMigrations; }

}  // namespace tictactoe
