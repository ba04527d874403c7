R"sql(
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
)sql"
