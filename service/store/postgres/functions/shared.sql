-- Every function that writes for a `writer` holds this until its commit has
-- returned, which is how `probe` knows of one that is still waiting.
CREATE FUNCTION tictactoe.writing(writer bigint) RETURNS void LANGUAGE sql
  RETURN pg_advisory_xact_lock_shared(writer);

-- A line of news, as news.cc reads it.
CREATE FUNCTION tictactoe.line(kind text, id text, uid bytea, version bigint)
  RETURNS text LANGUAGE sql
  RETURN kind || E'\t' || id || E'\t' || encode(uid, 'hex') || E'\t' || version::text;
