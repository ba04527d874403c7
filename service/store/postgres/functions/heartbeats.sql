-- Store::Beat. No row means that the store is idle. A row of kind 0 is a
-- server's report, and one of kind 1 is an outage.
CREATE OR REPLACE FUNCTION tictactoe.beat(
    own bigint, host bigint, at bigint, up_until bigint, own_settled bigint,
    oldest bigint, own_held text, knows_until bigint,
    game_ids text[], starts bigint[], ends bigint[], graces bigint[])
  RETURNS TABLE (kind bigint, words text, a bigint, b bigint, c bigint, connected bigint)
  LANGUAGE plpgsql AS $beat$
DECLARE
  own_clock bigint := 1e6 * extract(epoch FROM clock_timestamp());
  present bigint := greatest(at, own_clock);
  -- With room for a heartbeat that took long to commit.
  since bigint := knows_until - 5000000;
BEGIN
  -- If the database's clock was set back, the servers are ahead of it. Their
  -- heartbeats then go on, so that a server that starts can learn their time.
  IF (SELECT min(due) FROM tictactoe.games) IS NULL AND
     (SELECT min(bot_host) FROM tictactoe.games) IS NULL AND
     greatest(at, (SELECT max(beat_time) FROM tictactoe.servers)) < own_clock + 1000000 THEN
    DELETE FROM tictactoe.outages WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tictactoe.outages WHERE reported > 0 FOR UPDATE SKIP LOCKED));
    DELETE FROM tictactoe.locks WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tictactoe.locks WHERE reported > 0 FOR UPDATE SKIP LOCKED));
    RETURN;
  END IF;
  -- The session keeps this lock, which shows the others that it is connected.
  PERFORM pg_try_advisory_lock(own);
  INSERT INTO tictactoe.servers VALUES (host, up_until, oldest, own, at, own_settled, own_held)
    ON CONFLICT (server_id) DO UPDATE SET id = host, alive = up_until, settled = oldest,
      beat_time = at, settled_unless_held = own_settled, held = own_held;
  DELETE FROM tictactoe.servers WHERE id = ANY (ARRAY(SELECT id FROM tictactoe.servers
    WHERE greatest(alive, beat_time) < up_until - 60000000 FOR UPDATE SKIP LOCKED));

  INSERT INTO tictactoe.outages AS kept
    SELECT o.start_time, o.end_time, o.grace, present
      FROM unnest(game_ids, starts, ends, graces) AS o(game_id, start_time, end_time, grace)
      WHERE o.game_id = ''
    ON CONFLICT (start_time) DO UPDATE SET reported = present,
      end_time = greatest(kept.end_time, excluded.end_time),
      grace_time = greatest(kept.grace_time, excluded.grace_time);
  INSERT INTO tictactoe.locks AS kept
    SELECT game.uid, o.end_time, present, o.game_id, o.start_time, o.grace
      FROM unnest(game_ids, starts, ends, graces) AS o(game_id, start_time, end_time, grace),
        LATERAL (SELECT uid FROM tictactoe.games
                 WHERE game_id = o.game_id AND due IS NOT NULL LIMIT 1) AS game
    ON CONFLICT (game_id, start_time) DO UPDATE SET reported = present,
      until_time = greatest(kept.until_time, excluded.until_time),
      grace_time = greatest(kept.grace_time, excluded.grace_time);
  IF knows_until = 0 THEN
    DELETE FROM tictactoe.locks WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tictactoe.locks AS l WHERE reported > 0 AND game_id IS NOT NULL
        AND (SELECT due FROM tictactoe.games WHERE game_id = l.game_id) IS NULL
        FOR UPDATE SKIP LOCKED));
  END IF;

  -- The reports are read first, so the outages include all that they vouch for.
  RETURN QUERY SELECT 0::bigint, held, beat_time, alive, settled_unless_held,
      (server_id <> own AND NOT pg_try_advisory_xact_lock_shared(server_id))::int::bigint
    FROM tictactoe.servers WHERE server_id IS NOT NULL;
  -- The time of a server of release 1.1 jumps with its machine's.
  RETURN QUERY SELECT 0::bigint, '', least(alive, present), least(alive, present), settled,
      (alive > at - 800000)::int::bigint
    FROM tictactoe.servers WHERE server_id IS NULL;
  -- Release 1.0 sends no heartbeats, but it asks for the time four times a
  -- second for as long as it serves.
  IF up_until < at THEN
    RETURN QUERY SELECT 0::bigint, '', at, at, at, 1::bigint
      FROM pg_stat_activity WHERE datname = current_database()
      AND query = 'SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint'
      AND query_start > clock_timestamp() - interval '1 s';
  END IF;
  RETURN QUERY SELECT 1::bigint, '', start_time, end_time, grace_time, 0::bigint
    FROM tictactoe.outages WHERE reported > since;
  RETURN QUERY SELECT 1::bigint, game_id, start_time, until_time, grace_time, 0::bigint
    FROM tictactoe.locks WHERE reported > since AND game_id IS NOT NULL;
  -- Release 1.1 names a locked game by its uid, which has no index.
  IF EXISTS (SELECT FROM tictactoe.locks WHERE reported > since AND game_id IS NULL) THEN
    RETURN QUERY SELECT 1::bigint, g.game_id, 0::bigint, max(until_time), 0::bigint, 0::bigint
      FROM tictactoe.locks AS l JOIN tictactoe.games AS g USING (uid)
      WHERE reported > since AND l.game_id IS NULL AND due IS NOT NULL GROUP BY g.game_id;
  END IF;
END $beat$;

-- Checks that writes work. It writes to the tables that a move and a heartbeat
-- use, undoes that, and commits, which needs the standby too.
-- With `alone` it does nothing, and
-- returns 0, while an earlier write of the same writer is still waiting.
CREATE OR REPLACE FUNCTION tictactoe.probe(writer bigint, alone boolean)
  RETURNS bigint LANGUAGE plpgsql AS $probe$
DECLARE
  id text := 'probe ' || pg_backend_pid();
BEGIN
  IF alone AND NOT pg_try_advisory_xact_lock(writer) THEN RETURN 0; END IF;
  PERFORM tictactoe.writing(writer);
  BEGIN
    PERFORM tictactoe.append(writer, ARRAY[id, id], '{"",""}', '{1,2}', '{"",""}', '{0,0}',
                             '{}', '{}', '{0,0}', '{0,6}', '{"",""}', '{"",""}', '{}', '{}',
                             '{}', ARRAY[id]);
    INSERT INTO tictactoe.claims VALUES (id, id);
    INSERT INTO tictactoe.servers VALUES (writer, 0, 0);
    INSERT INTO tictactoe.outages VALUES (-pg_backend_pid(), 0);
    INSERT INTO tictactoe.locks VALUES ('', 0, 0);
    RAISE SQLSTATE 'TTT00';
  EXCEPTION WHEN SQLSTATE 'TTT00' THEN
    RETURN 1;
  END;
END $probe$;
