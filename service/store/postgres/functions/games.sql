-- Appends one record for each index of the arrays, in order. It returns the
-- indexes that were stored, and negated those whose row or claim is locked,
-- for which it does not wait. A sequel counts only if the one before it did.
-- `feeds` is 1 for the feed of events, 2 for that of results too, and 0 for neither.
CREATE FUNCTION tictactoe.append_events(
    writer bigint, at bigint, ids text[], uids bytea[], versions bigint[], records bytea[],
    created bigint[], touches bigint[], dues bigint[], sequels int[],
    phases bigint[], labels text[], players text[], bot_hosts bigint[],
    known bigint[], claimed text[], given_up text[], heads text[], feeds int[], free text[],
    follows bytea[])
  RETURNS SETOF bigint LANGUAGE plpgsql AS $append$
DECLARE
  w record;
  stored boolean := false;
  told text[] := '{}';
BEGIN
  PERFORM tictactoe.writing(writer);
  FOR w IN SELECT * FROM unnest(ids, uids, versions, records, created, touches,
                                dues, sequels, phases, labels, players, bot_hosts, known,
                                claimed, given_up, heads, feeds, free, follows)
      WITH ORDINALITY AS t(id, uid, version, record, created, touched, due,
                           sequel, phase, label, players, bot_host, known,
                           claims, gives_up, head, feeds, needs_free, follows, n) LOOP
    CONTINUE WHEN w.sequel = 1 AND NOT stored;
    stored := false;
    IF w.claims <> '' THEN
      -- The insert would wait for a rival, and could deadlock. Locks are few.
      IF NOT (SELECT bool_and(pg_try_advisory_xact_lock(1416189025, hashtext(claim) & 1023))
              FROM unnest(string_to_array(w.claims, E'\n')) AS claim) THEN
        RETURN NEXT -w.n;
        CONTINUE;
      END IF;
      CONTINUE WHEN EXISTS (SELECT FROM tictactoe.claims
        WHERE name = ANY (string_to_array(w.claims || E'\n' || w.needs_free, E'\n')));
    END IF;
    IF w.version = 1 THEN
      -- ON CONFLICT alone would wait for whoever is updating that game.
      INSERT INTO tictactoe.games
        SELECT w.id, w.uid, 1, w.created, w.touched, w.due, w.bot_host, coalesce(w.touched, at), '',
          substr(w.record, length(w.record) - 4), nullif(w.head, '')
        WHERE NOT EXISTS (SELECT FROM tictactoe.games WHERE game_id = w.id)
          AND NOT EXISTS (SELECT FROM tictactoe.claims WHERE name = ANY (string_to_array(w.needs_free, E'\n')))
        ON CONFLICT DO NOTHING;
    ELSE
      UPDATE tictactoe.games
        SET version = w.version, due = w.due, bot_host = w.bot_host, retouched = coalesce(w.touched, at),
          tail = substr(w.record, length(w.record) - 4),
          idle_since = CASE WHEN w.phase IS NULL AND w.touched > idle_since THEN idle_since ELSE w.touched END
        WHERE ctid = (SELECT ctid FROM tictactoe.games
          WHERE game_id = w.id AND uid = w.uid AND version = w.version - 1 AND (w.follows IN ('', tail)) IS NOT FALSE
            AND length(tictactoe.revocations_of(revoked, head)) = w.known
          FOR NO KEY UPDATE SKIP LOCKED);
    END IF;
    stored := FOUND;
    IF NOT stored THEN
      RETURN QUERY SELECT -w.n FROM tictactoe.games
        WHERE game_id = w.id AND uid = w.uid AND version = w.version - 1 AND (w.follows IN ('', tail)) IS NOT FALSE
          AND length(tictactoe.revocations_of(revoked, head)) = w.known;
      CONTINUE;
    END IF;
    INSERT INTO tictactoe.events VALUES (w.id, w.version, w.record);
    IF w.feeds > 0 THEN
      told := told || (tictactoe.line('a', w.id, w.uid, w.version, w.label) || coalesce(
        E'\r' || (w.feeds - 1)::text || E'\t' || w.phase::text || E'\t' || replace(w.players, E'\n', E'\t'), ''));
    END IF;
    IF w.phase IS NOT NULL THEN
      -- Only while it waits can a game lose a filter.
      IF w.phase = 0 AND w.version > 1 THEN
        DELETE FROM tictactoe.listings WHERE game_id = w.id;
      END IF;
      INSERT INTO tictactoe.listings
        SELECT w.id, player_id, label, w.phase, w.created
          FROM unnest(string_to_array(w.players, E'\n') || ''::text) AS player_id,
               unnest(array_remove(ARRAY[w.label], '') || ''::text) AS label
        ON CONFLICT (game_id, player_id, label) DO UPDATE SET phase = excluded.phase;
    END IF;
    IF w.claims <> '' THEN
      INSERT INTO tictactoe.claims SELECT unnest(string_to_array(w.claims, E'\n')), w.id;
    END IF;
    IF w.gives_up <> '' THEN
      DELETE FROM tictactoe.claims WHERE name = w.gives_up AND game_id = w.id;
    END IF;
    RETURN NEXT w.n;
  END LOOP;
  IF told <> '{}' THEN
    INSERT INTO tictactoe.news (time, notices) VALUES (at, array_to_string(told, E'\n'));
  END IF;
END $append$;

-- Store::Delete. A range with a row that is locked gives NULL, without waiting.
CREATE FUNCTION tictactoe.delete_games(writer bigint, at bigint, firsts text[], lasts text[], left_claims text[], cutoff bigint,
                                guard_id text, guard_uid bytea, guard_version bigint)
  RETURNS SETOF text LANGUAGE plpgsql AS $erase$
DECLARE
  r record;
  locked bigint;
  present bigint;
  told text[] := '{}';
  latest bigint;
BEGIN
  PERFORM tictactoe.writing(writer);
  FOR r IN SELECT * FROM unnest(firsts, lasts, left_claims) AS t(first_id, last_id, leaves) LOOP
    SELECT count(*) INTO locked FROM (SELECT FROM tictactoe.games
      WHERE game_id BETWEEN r.first_id AND r.last_id FOR UPDATE SKIP LOCKED) AS family;
    -- Counted afterwards, so that a round which has just been added shows.
    SELECT count(*), max(CASE WHEN due IS NULL THEN greatest(idle_since, retouched)
                         ELSE 9223372036854775806 END) INTO present, latest
      FROM tictactoe.games WHERE game_id BETWEEN r.first_id AND r.last_id;
    CONTINUE WHEN present = 0 OR latest >= cutoff;
    CONTINUE WHEN guard_id <> '' AND NOT EXISTS (SELECT FROM tictactoe.games
      WHERE game_id = guard_id AND uid = guard_uid AND guard_version IN (0, version));
    IF present > locked THEN
      RETURN NEXT NULL;
      CONTINUE;
    END IF;
    told := told || ARRAY(SELECT tictactoe.line('d', game_id, uid, version, coalesce(
        (SELECT max(label) FROM tictactoe.listings WHERE game_id = game.game_id AND player_id = ''), ''))
      FROM tictactoe.games AS game WHERE game_id BETWEEN r.first_id AND r.last_id);
    DELETE FROM tictactoe.events WHERE game_id BETWEEN r.first_id AND r.last_id;
    DELETE FROM tictactoe.listings WHERE game_id BETWEEN r.first_id AND r.last_id;
    DELETE FROM tictactoe.claims WHERE game_id BETWEEN r.first_id AND r.last_id;
    INSERT INTO tictactoe.claims SELECT unnest(string_to_array(r.leaves, E'\n')), '(deleted)', at
      ON CONFLICT DO NOTHING;
    RETURN QUERY DELETE FROM tictactoe.games
      WHERE game_id BETWEEN r.first_id AND r.last_id RETURNING game_id;
  END LOOP;
  IF told <> '{}' THEN
    INSERT INTO tictactoe.news (time, notices) VALUES (at, array_to_string(told, E'\n'));
  END IF;
END $erase$;

-- Store::Revoke. It gives NULL, without waiting, if a row is locked.
CREATE FUNCTION tictactoe.revoke_tokens(writer bigint, first_id text, last_id text,
                                        guard_id text, guard_uid bytea, known bigint, record bytea)
  RETURNS SETOF text LANGUAGE plpgsql AS $revoke$
DECLARE
  ids text[];
BEGIN
  PERFORM tictactoe.writing(writer);
  ids := ARRAY(SELECT game_id FROM tictactoe.games WHERE game_id BETWEEN first_id AND last_id
               ORDER BY game_id FOR NO KEY UPDATE SKIP LOCKED);
  -- Counted afterwards, so that a round which has just been added shows.
  IF cardinality(ids) < (SELECT count(*) FROM tictactoe.games WHERE game_id BETWEEN first_id AND last_id) THEN
    RETURN NEXT NULL;
    RETURN;
  END IF;
  UPDATE tictactoe.games SET revoked = revoked || record WHERE game_id = ids[1] AND length(revoked) = known
    AND EXISTS (SELECT FROM tictactoe.games WHERE game_id = guard_id AND uid = guard_uid);
  IF NOT FOUND THEN RETURN; END IF;
  INSERT INTO tictactoe.news (time, notices)
    SELECT 0, string_agg(tictactoe.line('r', game_id, uid, version, ''), E'\n')
    FROM tictactoe.games WHERE game_id BETWEEN first_id AND last_id;
  RETURN QUERY SELECT unnest(ids);
END $revoke$;

-- Store::NumberRevocation. The lock makes the numbers commit in their order.
CREATE FUNCTION tictactoe.number_revocation(writer bigint, new_name text, new_subject text, at bigint)
  RETURNS TABLE (stored_subject text, stored_number bigint, repeated boolean) LANGUAGE plpgsql AS $count$
BEGIN
  PERFORM tictactoe.writing(writer);
  PERFORM pg_advisory_xact_lock(1416189025, -3);
  INSERT INTO tictactoe.revocations AS kept
    SELECT new_name, new_subject, greatest(max(number) + 1, at) FROM tictactoe.revocations
    ON CONFLICT (name) DO UPDATE SET number = excluded.number WHERE kept.name = kept.subject;
  repeated := NOT FOUND;
  RETURN QUERY SELECT subject, number, repeated FROM tictactoe.revocations WHERE name = new_name;
END $count$;
