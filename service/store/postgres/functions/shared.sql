-- Every function that writes for a `writer` holds this until its commit has
-- returned, which is how `probe_writes` knows of one that is still waiting.
CREATE FUNCTION tictactoe.writing(writer bigint) RETURNS void LANGUAGE sql
  RETURN pg_advisory_xact_lock_shared(writer);

-- A notice, as AppendLine writes it. In `news`, an append that had a listing goes
-- on after a carriage return, with tabs between: 1 if it gave a result, the phase
-- and the players.
CREATE FUNCTION tictactoe.line(kind text, id text, uid bytea, version bigint, label text)
  RETURNS text LANGUAGE sql
  RETURN kind || E'\t' || id || E'\t' || encode(uid, 'hex') || E'\t' || version::text || E'\t' || label;

CREATE FUNCTION tictactoe.revoked_in(id text) RETURNS bytea LANGUAGE plpgsql STABLE AS $revoked$
BEGIN
  RETURN (SELECT revoked FROM tictactoe.games WHERE game_id = id);
END $revoked$;

-- A game's revocations, from its columns. The planner inlines this function, so
-- a game that has no head costs no call.
CREATE FUNCTION tictactoe.revocations_of(revoked bytea, head text) RETURNS bytea LANGUAGE sql STABLE
  RETURN CASE WHEN head IS NULL THEN revoked ELSE coalesce(tictactoe.revoked_in(head), revoked) END;
