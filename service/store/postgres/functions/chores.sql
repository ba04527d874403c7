-- Moves up to `most` rows of `endings` into `results`. Taken in the appends,
-- numbers would commit out of order, and a reader would pass one by. Unless the
-- newest is `confirmed` it writes, so that the standby has it on its return.
--
-- A session remembers the last snapshot that it cleared, and looks only at what
-- that did not show: beside a long transaction the dead rows pile up.
CREATE FUNCTION tictactoe.number_feed(writer bigint, confirmed bigint, most int,
                                 OUT newest bigint, OUT taken bigint)
  LANGUAGE plpgsql AS $number$
DECLARE
  cleared pg_snapshot := coalesce(nullif(current_setting('tictactoe.cleared', true), ''), '1:1:');
  present pg_snapshot;
  fresh boolean := current_setting('tictactoe.numbered', true) IS DISTINCT FROM 'yes';
  places tid[];
  run bigint;
  added bigint;
BEGIN
  PERFORM tictactoe.writing(writer);
  PERFORM pg_advisory_xact_lock(1416189025, -1);
  present := pg_current_snapshot();
  places := ARRAY(SELECT ctid FROM tictactoe.endings
                  WHERE xid = ANY (ARRAY(SELECT pg_snapshot_xip(cleared))))
         || ARRAY(SELECT ctid FROM tictactoe.endings
                  WHERE xid >= pg_snapshot_xmax(cleared) ORDER BY xid LIMIT most);
  taken := cardinality(places);
  IF taken < most THEN PERFORM set_config('tictactoe.cleared', present::text, false); END IF;
  SELECT id, last INTO run, newest FROM tictactoe.epochs ORDER BY last DESC LIMIT 1;
  newest := coalesce(newest, 0);
  IF taken = 0 AND newest = confirmed THEN RETURN; END IF;

  -- Each session that gives numbers starts an epoch.
  fresh := fresh OR run IS NULL;
  IF fresh THEN run := hashtextextended(gen_random_uuid()::text, 0); END IF;
  WITH numbered AS (
    INSERT INTO tictactoe.results
      SELECT uid, game_id, label, run, newest + row_number() OVER (ORDER BY xid, n)
      FROM tictactoe.endings, unnest(uids, game_ids, labels) WITH ORDINALITY AS t(uid, game_id, label, n)
      WHERE ctid = ANY (places) ON CONFLICT DO NOTHING RETURNING number)
  SELECT coalesce(max(number) - newest, 0) INTO added FROM numbered;
  IF added > 0 AND fresh THEN
    INSERT INTO tictactoe.epochs VALUES (run, newest + added);
    PERFORM set_config('tictactoe.numbered', 'yes', false);
  ELSE
    UPDATE tictactoe.epochs SET last = newest + added WHERE last = newest;
  END IF;
  newest := newest + added;
  DELETE FROM tictactoe.results r
    WHERE uid = ANY (ARRAY(SELECT unnest(deleted) FROM tictactoe.endings WHERE ctid = ANY (places)))
      AND uid IS DISTINCT FROM (SELECT uid FROM tictactoe.games WHERE game_id = r.game_id);
  DELETE FROM tictactoe.endings WHERE ctid = ANY (places);
END $number$;

-- Store::AdoptBotTurns. It looks at one entry of the index for each host that
-- is alive, however many turns wait there. A host may be silent for `grace`,
-- and gets half of that to show itself after a turn has come to it.
CREATE FUNCTION tictactoe.adopt_turns(writer bigint, own bigint, at bigint, grace bigint, most int)
  RETURNS SETOF text LANGUAGE plpgsql AS $adopt$
DECLARE
  host bigint := (SELECT min(bot_host) FROM tictactoe.games);
BEGIN
  PERFORM tictactoe.writing(writer);
  IF NOT EXISTS (SELECT FROM tictactoe.heartbeats WHERE bot_host = own AND up_until > at - grace / 2) THEN
    RETURN;
  END IF;
  WHILE host IS NOT NULL LOOP
    IF NOT EXISTS (SELECT FROM tictactoe.heartbeats WHERE bot_host = host AND up_until > at - grace) THEN
      RETURN QUERY UPDATE tictactoe.games SET bot_host = own WHERE game_id = ANY (ARRAY(
          SELECT game_id FROM tictactoe.games
            WHERE bot_host = host AND greatest(idle_since, retouched) < at - grace / 2
            LIMIT most FOR UPDATE SKIP LOCKED))
        RETURNING game_id;
      EXIT WHEN FOUND;
    END IF;
    host := (SELECT min(bot_host) FROM tictactoe.games WHERE bot_host > host);
  END LOOP;
END $adopt$;

-- Store::Untouched. It first brings `idle_since` up to date for the oldest games.
CREATE FUNCTION tictactoe.untouched_games(writer bigint, cutoff bigint, most int)
  RETURNS SETOF text LANGUAGE plpgsql AS $untouched$
BEGIN
  PERFORM tictactoe.writing(writer);
  UPDATE tictactoe.games SET idle_since = retouched WHERE game_id = ANY (ARRAY(
    SELECT game_id FROM (SELECT game_id, idle_since, retouched FROM tictactoe.games
        WHERE idle_since < cutoff ORDER BY idle_since LIMIT 16 * most) AS oldest,
      LATERAL (SELECT FROM tictactoe.games WHERE game_id = oldest.game_id
        AND oldest.retouched > oldest.idle_since FOR NO KEY UPDATE SKIP LOCKED) AS free));
  RETURN QUERY SELECT game_id FROM tictactoe.games
    WHERE idle_since < cutoff AND greatest(idle_since, retouched) < cutoff AND due IS NULL
    ORDER BY idle_since LIMIT most;
END $untouched$;

-- Deletes the news that the snapshot `seen` shows. It also deletes rows whose
-- transaction lies in the future, which can only have come with a restore.
CREATE FUNCTION tictactoe.drop_news(writer bigint, seen pg_snapshot)
  RETURNS SETOF text LANGUAGE plpgsql AS $forget$
BEGIN
  PERFORM tictactoe.writing(writer);
  DELETE FROM tictactoe.news WHERE ctid = ANY (ARRAY(SELECT ctid FROM tictactoe.news
    WHERE xid < pg_snapshot_xmax(seen) AND pg_visible_in_snapshot(xid, seen)
      OR xid >= pg_snapshot_xmax(pg_current_snapshot()) FOR UPDATE SKIP LOCKED));
END $forget$;
