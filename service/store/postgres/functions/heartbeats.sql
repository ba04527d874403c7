-- Store::Beat. A row of kind 0 is a server's report, one of kind 1 is an outage,
-- and the one of kind 2 is about the store.
CREATE FUNCTION tictactoe.heartbeat(
    own bigint, host bigint, at bigint, own_up_until bigint, own_settled bigint,
    own_held text, stops boolean, routine boolean, near bigint, knows_until bigint,
    game_ids text[], starts bigint[], ends bigint[], graces bigint[])
  RETURNS TABLE (kind bigint, words text, a bigint, b bigint, c bigint, d boolean, e boolean)
  LANGUAGE plpgsql AS $beat$
DECLARE
  own_clock bigint := 1e6 * extract(epoch FROM clock_timestamp());
  present bigint := greatest(at, own_clock);
  soonest bigint := CASE WHEN (SELECT min(bot_host) FROM tictactoe.games) IS NOT NULL THEN 0
                    ELSE (SELECT min(due) FROM tictactoe.games) END;
  -- If the database's clock was set back, the servers are ahead of it. Their
  -- heartbeats then stay frequent, so that a server that starts learns their time.
  is_quiet boolean := coalesce(soonest >= near, true) AND
    greatest(at, (SELECT max(time) FROM tictactoe.heartbeats)) < own_clock + 1000000;
BEGIN
  -- A heartbeat must get through while the standby is away.
  PERFORM set_config('synchronous_commit', 'local', true);
  IF NOT (is_quiet AND routine) THEN
    INSERT INTO tictactoe.heartbeats
      VALUES (own, host, at, own_up_until, own_settled, own_held, stops, is_quiet)
      ON CONFLICT (server) DO UPDATE SET bot_host = host, time = at, up_until = own_up_until,
        settled = own_settled, held = own_held, stopped = stops, quiet = is_quiet;
    DELETE FROM tictactoe.heartbeats WHERE server = ANY (ARRAY(SELECT server FROM tictactoe.heartbeats
      WHERE time < own_up_until - 60000000 FOR UPDATE SKIP LOCKED));
  END IF;

  IF soonest IS NULL OR knows_until = 0 THEN
    DELETE FROM tictactoe.outages WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tictactoe.outages AS o WHERE reported > 0 AND (soonest IS NULL OR
        game_id NOT IN ('', '*') AND (SELECT due FROM tictactoe.games WHERE game_id = o.game_id) IS NULL)
      FOR UPDATE SKIP LOCKED));
  END IF;
  IF soonest IS NOT NULL AND game_ids <> '{}' THEN
    INSERT INTO tictactoe.outages AS kept (game_id, start_time, end_time, grace_time, reported)
      SELECT *, present FROM unnest(game_ids, starts, ends, graces) AS o(id)
        WHERE id IN ('', '*') OR (SELECT due FROM tictactoe.games WHERE game_id = id) IS NOT NULL
      ON CONFLICT (game_id, start_time) DO UPDATE SET reported = present,
        end_time = greatest(kept.end_time, excluded.end_time),
        grace_time = greatest(kept.grace_time, excluded.grace_time);
  END IF;

  -- The reports are read first, so the outages include all that they vouch for.
  RETURN QUERY SELECT 0::bigint, held, time, up_until, settled, stopped, quiet FROM tictactoe.heartbeats;
  -- With room for a heartbeat that took long to commit.
  RETURN QUERY SELECT 1::bigint, game_id, start_time, end_time, grace_time, false, false
    FROM tictactoe.outages WHERE reported > knows_until - 5000000;
  RETURN QUERY SELECT 2::bigint, '', CASE WHEN knows_until = 0 THEN greatest(
      (SELECT time FROM tictactoe.feed ORDER BY last DESC LIMIT 1),
      (SELECT max(time) FROM tictactoe.news WHERE xid > '0' AND NOT numbered)) END,
    0::bigint, 0::bigint, soonest IS NULL, is_quiet;
END $beat$;

-- Checks that writes work. It writes to the tables that a move and a heartbeat
-- use, undoes that, and commits, which needs the standby too.
-- With `alone` it does nothing, and
-- returns 0, while an earlier write of the same writer is still waiting.
CREATE FUNCTION tictactoe.probe_writes(writer bigint, alone boolean)
  RETURNS bigint LANGUAGE plpgsql AS $probe$
DECLARE
  id text := 'probe ' || pg_backend_pid();
BEGIN
  IF alone AND NOT pg_try_advisory_xact_lock(writer) THEN RETURN 0; END IF;
  PERFORM tictactoe.writing(writer);
  BEGIN
    PERFORM tictactoe.append_events(writer, 0, ARRAY[id, id], '{"",""}', '{1,2}', '{"",""}', '{0,0}',
                             '{}', '{}', '{0,0}', '{0,6}', '{"",""}', '{"",""}', '{}', '{0,0}',
                             '{}', ARRAY[id], '{}', '{1,2}', '{}', '{}');
    INSERT INTO tictactoe.claims VALUES (id, id);
    INSERT INTO tictactoe.heartbeats VALUES (writer, 0, 0, 0, 0, '', true, true);
    INSERT INTO tictactoe.outages (game_id, start_time, end_time, reported) VALUES (id, 0, 0, 0);
    RAISE SQLSTATE 'TTT00';
  EXCEPTION WHEN SQLSTATE 'TTT00' THEN
    RETURN 1;
  END;
END $probe$;
