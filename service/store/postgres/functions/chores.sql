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
