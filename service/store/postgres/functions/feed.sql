-- Whether the feed has had that place.
CREATE FUNCTION tictactoe.knows_place(epoch bigint, number bigint) RETURNS boolean LANGUAGE sql STABLE
  RETURN number <= coalesce((SELECT max(last) FROM tictactoe.epochs WHERE id = epoch), 0);

-- This changes when the database restarts, fails over or is restored. Ids of
-- transactions can be compared only within one era.
CREATE FUNCTION tictactoe.era() RETURNS text LANGUAGE sql STABLE
  RETURN concat(extract(epoch FROM pg_postmaster_start_time()), ' ', pg_relation_filenode(to_regclass('tictactoe.news')));

-- Copies up to `most` rows of `news` into the feeds, and gives their lines
-- numbers. Taken in the appends, numbers would commit out of order, and a reader
-- would pass one by. Numbering says what the other arguments are.
CREATE FUNCTION tictactoe.number_feed(writer bigint, most int,
    INOUT newest_epoch bigint, INOUT newest bigint, INOUT own_epoch bigint, INOUT own_last bigint,
    INOUT era text, INOUT cleared text, OUT taken bigint, OUT went_back boolean)
  LANGUAGE plpgsql AS $number$
DECLARE
  confirmed bigint := newest;
  since pg_snapshot;
  present pg_snapshot;
  places tid[];
  added bigint;
  deleted bytea[];
BEGIN
  PERFORM tictactoe.writing(writer);
  PERFORM pg_advisory_xact_lock(1416189025, -1);
  went_back := NOT tictactoe.knows_place(newest_epoch, newest);
  IF went_back OR era <> tictactoe.era() THEN cleared := '1:1:'; END IF;
  era := tictactoe.era();

  -- Beside a long transaction dead rows pile up, so it looks only at those that
  -- the last cleared snapshot did not show.
  since := cleared;
  present := pg_current_snapshot();
  places := ARRAY(SELECT ctid FROM (
      SELECT ctid, id FROM tictactoe.news WHERE xid = ANY (ARRAY(SELECT pg_snapshot_xip(since))) AND NOT numbered
      UNION ALL SELECT ctid, id FROM tictactoe.news WHERE xid >= pg_snapshot_xmax(since) AND NOT numbered
    ) AS waiting ORDER BY id LIMIT most);
  taken := cardinality(places);
  IF taken < most THEN cleared := present; END IF;
  SELECT epoch, last INTO newest_epoch, newest FROM tictactoe.feed ORDER BY last DESC LIMIT 1;
  newest := coalesce(newest, 0);
  IF taken = 0 AND newest = confirmed THEN RETURN; END IF;

  -- A server goes on in its epoch only if that is just as it left it.
  IF own_last = 0 OR NOT EXISTS (SELECT FROM tictactoe.epochs WHERE last = own_last AND id = own_epoch) THEN
    own_epoch := hashtextextended(gen_random_uuid()::text, 0);
    own_last := 0;
  END IF;
  WITH marked AS (
    UPDATE tictactoe.news SET numbered = true WHERE ctid = ANY (places) RETURNING id, time, notices),
  entries AS (
    SELECT time, split_part(notice, E'\r', 1) AS line, strpos(notice, E'\r1') > 0 AS is_result,
      newest + row_number() OVER (ORDER BY id, n) AS number
    FROM marked, string_to_table(notices, E'\n') WITH ORDINALITY AS t(notice, n)
    WHERE notice NOT LIKE 'r%'),
  runs AS (
    INSERT INTO tictactoe.feed
      SELECT max(number), own_epoch, max(time), string_agg(line, E'\n' ORDER BY number) || E'\n'
      FROM entries GROUP BY number / 64),
  results AS (
    INSERT INTO tictactoe.results
      SELECT decode(split_part(line, E'\t', 3), 'hex'), split_part(line, E'\t', 2),
        split_part(line, E'\t', 5), own_epoch, number
      FROM entries WHERE is_result ON CONFLICT DO NOTHING)
  SELECT count(*), array_agg(decode(split_part(line, E'\t', 3), 'hex')) FILTER (WHERE line LIKE 'd%')
    INTO added, deleted FROM entries;
  DELETE FROM tictactoe.results WHERE uid = ANY (deleted);

  IF added = 0 THEN
    -- It writes all the same, so that the standby has the newest on its return.
    UPDATE tictactoe.epochs SET last = last WHERE last = newest;
    RETURN;
  END IF;
  newest := newest + added;
  newest_epoch := own_epoch;
  UPDATE tictactoe.epochs SET last = newest WHERE last = own_last AND id = own_epoch;
  IF NOT FOUND THEN INSERT INTO tictactoe.epochs VALUES (own_epoch, newest); END IF;
  own_last := newest;
END $number$;

-- Store::Forget. It gives a row if there may be more.
CREATE FUNCTION tictactoe.forget_before(writer bigint, cutoff bigint)
  RETURNS SETOF text LANGUAGE plpgsql AS $forget$
DECLARE
  forgotten bigint := (SELECT min(last) FROM tictactoe.feed);
  bound bigint := (SELECT min(last) + 20000 FROM tictactoe.feed WHERE last > forgotten);
  expired bigint := (SELECT max(last) FROM tictactoe.feed WHERE last < coalesce(
    (SELECT last FROM tictactoe.feed WHERE last > forgotten AND last < bound AND time >= cutoff
     ORDER BY last LIMIT 1), bound));
BEGIN
  PERFORM tictactoe.writing(writer);
  IF expired > forgotten AND pg_try_advisory_xact_lock(1416189025, -2) THEN
    DELETE FROM tictactoe.feed WHERE last >= forgotten AND last < expired;
    UPDATE tictactoe.feed SET lines = '' WHERE last = expired;
    RETURN NEXT 'more';
  END IF;
  DELETE FROM tictactoe.claims WHERE name = ANY (ARRAY(
    SELECT name FROM tictactoe.claims WHERE time < cutoff LIMIT 2000 FOR UPDATE SKIP LOCKED));
  IF FOUND THEN RETURN NEXT 'more'; END IF;
END $forget$;

-- Deletes the numbered news that the snapshot `seen` shows. It also deletes rows
-- whose transaction lies in the future, which can only have come with a restore.
CREATE FUNCTION tictactoe.drop_news(writer bigint, seen pg_snapshot)
  RETURNS SETOF text LANGUAGE plpgsql AS $drop$
BEGIN
  PERFORM tictactoe.writing(writer);
  DELETE FROM tictactoe.news WHERE ctid = ANY (ARRAY(SELECT ctid FROM tictactoe.news
    WHERE numbered AND (xid < pg_snapshot_xmax(seen) AND pg_visible_in_snapshot(xid, seen)
      OR xid >= pg_snapshot_xmax(pg_current_snapshot())) FOR UPDATE SKIP LOCKED));
END $drop$;
