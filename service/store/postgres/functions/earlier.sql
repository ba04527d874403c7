-- The heartbeat of release 1.1, which calls it a sign. No row means that no sign is needed. Otherwise the first holds
-- the others' earliest `settled`, and each further one an outage or a lock.
CREATE OR REPLACE FUNCTION tictactoe.sign(writer bigint, server bigint, at bigint, previous bigint,
                               own_settled bigint, knows_until bigint, silence bigint,
                               locked_uids bytea[], locked_times bigint[])
  RETURNS TABLE (a bigint, b bigint, locked bytea) LANGUAGE plpgsql AS $sign$
DECLARE
  since bigint;
  until bigint;
BEGIN
  PERFORM tictactoe.writing(writer);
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
  INSERT INTO tictactoe.locks SELECT *, at FROM unnest(locked_uids, locked_times);
  DELETE FROM tictactoe.locks WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM tictactoe.locks WHERE reported < at - 86400000000 FOR UPDATE SKIP LOCKED));
  -- A server whose writes are slow is slow with its signs too.
  RETURN QUERY SELECT min(settled), 0::bigint, NULL::bytea FROM tictactoe.servers
    WHERE id <> server AND alive + silence + 2 * least(alive - settled, 5000000) > at;
  RETURN QUERY SELECT start_time, end_time, NULL::bytea FROM tictactoe.outages
    WHERE end_time > knows_until ORDER BY end_time;
  -- With room for a sign that took long to commit.
  RETURN QUERY SELECT max(until_time), 0::bigint, uid FROM tictactoe.locks
    WHERE reported > previous - 5000000 GROUP BY uid;
END $sign$;

-- Release 1.0 calls these two, and expects them to wait for locks.
CREATE OR REPLACE FUNCTION tictactoe.append(
    ids text[], uids bytea[], versions bigint[], records bytea[],
    created bigint[], touches bigint[], dues bigint[], sequels int[],
    phases bigint[], labels text[], players text[])
  RETURNS SETOF bigint LANGUAGE plpgsql AS $append$
BEGIN
  PERFORM FROM tictactoe.games WHERE game_id = ANY (ids) ORDER BY game_id FOR NO KEY UPDATE;
  RETURN QUERY SELECT n FROM tictactoe.append(0, ids, uids, versions, records, created, touches,
                                              dues, sequels, phases, labels, players,
                                              '{}', '{}', '{}', '{}') AS n
    WHERE n > 0;
  -- In case no later release is left to do it.
  IF random() < 1e-4 THEN
    DELETE FROM tictactoe.news WHERE ctid = ANY (ARRAY(SELECT ctid FROM tictactoe.news
      WHERE at < now() - interval '5 min' FOR UPDATE SKIP LOCKED));
  END IF;
END $append$;

CREATE OR REPLACE FUNCTION tictactoe.erase(first_id text, last_id text, cutoff bigint)
  RETURNS SETOF text LANGUAGE plpgsql AS $erase$
DECLARE
  gone text[];
BEGIN
  LOOP
    PERFORM FROM tictactoe.games WHERE game_id BETWEEN first_id AND last_id
      ORDER BY game_id FOR UPDATE;
    gone := ARRAY(SELECT tictactoe.erase(0, ARRAY[first_id], ARRAY[last_id], cutoff, '', '', 0));
    EXIT WHEN array_position(gone, NULL) IS NULL;
  END LOOP;
  -- Or its retention would find those that were spared again and again.
  UPDATE tictactoe.games SET touched = retouched
    WHERE game_id BETWEEN first_id AND last_id AND retouched > touched;
  RETURN QUERY SELECT unnest(gone);
END $erase$;
