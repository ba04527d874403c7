R"sql(
  ALTER TABLE tictactoe.meta DROP IF EXISTS migrated;

  -- Every write of an earlier release needs the old shape of this table. So one
  -- that was waiting for the migration's lock fails, and stores nothing.
  ALTER TABLE tictactoe.games RENAME touched TO idle_since;
  ALTER TABLE tictactoe.games RENAME revocations TO revoked;
  ALTER TABLE tictactoe.games ALTER revoked DROP DEFAULT;

  -- The end of the game's last record, once this format has written one.
  ALTER TABLE tictactoe.games ADD tail bytea;

  -- A match's later rounds share the revocations of its first.
  ALTER TABLE tictactoe.games ADD head text COLLATE "C";
  UPDATE tictactoe.games SET head = split_part(game_id, ':', 1) || ':1', revoked = ''
    WHERE game_id LIKE '%:%' AND game_id NOT LIKE '%:1';

  -- Retention must spare a paused game. That is one in progress, with no deadline
  -- and with a pause among its records. A pause is nobody's event, which is the
  -- byte 1 after the record's length and time, and its kind is the bytes 26 and 0.
  UPDATE tictactoe.games AS game SET idle_since = NULL WHERE due IS NULL AND game_id IN (
      SELECT game_id FROM tictactoe.listings WHERE player_id = '' AND label = '' AND phase = 1)
    AND EXISTS (SELECT FROM tictactoe.events WHERE game_id = game.game_id AND version > 1
      AND '\x01' IN (substr(record, 10, 1), substr(record, 11, 1)) AND position('\x1a00' IN record) > 0);

  -- A claim that a deletion has left has a time.
  ALTER TABLE tictactoe.claims ADD time bigint;
  CREATE INDEX ON tictactoe.claims (time) WHERE time IS NOT NULL;

  CREATE TABLE tictactoe.revocations (
    name text COLLATE "C" PRIMARY KEY,
    subject text NOT NULL,
    number bigint NOT NULL);
  CREATE INDEX ON tictactoe.revocations (number);

  -- Release 1.1 named a locked game by its uid.
  ALTER TABLE tictactoe.outages DROP CONSTRAINT outages_pkey,
    ADD game_id text COLLATE "C" NOT NULL DEFAULT '', ADD PRIMARY KEY (game_id, start_time),
    ALTER reported DROP DEFAULT;
  DROP INDEX tictactoe.outages_end_time_idx;
  INSERT INTO tictactoe.outages (game_id, start_time, end_time, grace_time, reported)
    SELECT game.game_id, start_time, max(until_time), max(grace_time), max(reported)
    FROM tictactoe.locks JOIN tictactoe.games AS game USING (uid)
    WHERE due IS NOT NULL GROUP BY game.game_id, start_time;
  DROP TABLE tictactoe.locks;

  -- The last heartbeats say when the clocks stopped. Those of release 1.1 have
  -- only `alive`, which went by its machine's clock and may lie in the future.
  -- An old server may be frozen and still hold calls, so each counts as silent.
  CREATE TABLE tictactoe.heartbeats (
    server bigint PRIMARY KEY,
    bot_host bigint NOT NULL,
    time bigint NOT NULL,
    up_until bigint NOT NULL,
    settled bigint NOT NULL,
    held text NOT NULL,
    stopped boolean NOT NULL,
    quiet boolean NOT NULL) WITH (fillfactor = 20);
  INSERT INTO tictactoe.heartbeats
    SELECT coalesce(server_id, id), id, coalesce(beat_time, up_until), up_until,
      coalesce(settled_unless_held, settled), coalesce(held, ''), false, false
    FROM tictactoe.servers, LATERAL (SELECT CASE WHEN server_id IS NOT NULL THEN alive
      ELSE least(alive, 1e6 * extract(epoch FROM clock_timestamp())) END AS up_until) AS last;
  DROP TABLE tictactoe.servers;

  -- Numbers the results that were still waiting for it.
  WITH waiting AS (
    INSERT INTO tictactoe.results
      SELECT uid, game_id, label, (SELECT hashtextextended(gen_random_uuid()::text, 0)),
        (SELECT coalesce(max(last), 0) FROM tictactoe.epochs) + row_number() OVER (ORDER BY xid, n)
      FROM tictactoe.endings, unnest(uids, game_ids, labels) WITH ORDINALITY AS t(uid, game_id, label, n)
      ON CONFLICT DO NOTHING RETURNING epoch, number)
  INSERT INTO tictactoe.epochs SELECT epoch, max(number) FROM waiting GROUP BY epoch;
  DELETE FROM tictactoe.results AS r WHERE uid IN (SELECT unnest(deleted) FROM tictactoe.endings)
    AND NOT EXISTS (SELECT FROM tictactoe.games WHERE game_id = r.game_id AND uid = r.uid);
  DROP TABLE tictactoe.endings, tictactoe.news;

  CREATE TABLE tictactoe.news (
    id bigint GENERATED ALWAYS AS IDENTITY,
    xid xid8 NOT NULL DEFAULT pg_current_xact_id(),
    time bigint NOT NULL,
    numbered boolean NOT NULL DEFAULT false,
    notices text NOT NULL) WITH (fillfactor = 50);
  ALTER TABLE tictactoe.news ALTER notices SET STORAGE EXTERNAL, REPLICA IDENTITY FULL;
  CREATE INDEX ON tictactoe.news (xid);
  -- The first row of `feed` has no lines, and marks where the kept entries begin.
  CREATE TABLE tictactoe.feed (
    last bigint PRIMARY KEY,
    epoch bigint NOT NULL,
    time bigint NOT NULL,
    lines text NOT NULL) WITH (toast_tuple_target = 8160);
  ALTER TABLE tictactoe.feed ALTER lines SET STORAGE EXTERNAL;
  INSERT INTO tictactoe.feed
    SELECT last, id, 0, '' FROM (TABLE tictactoe.epochs UNION ALL VALUES (0, 0)) AS epoch
    ORDER BY last DESC LIMIT 1;
  CREATE INDEX ON tictactoe.epochs (id, last);
)sql"
