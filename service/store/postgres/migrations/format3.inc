R"sql(
  -- Numbers the results from before format 2, in the order of their last events.
  -- It is a step of its own so as to hold no lock while it works.
  --
  -- An append that waited for format 2 still runs as format 1 had it: see it out.
  BEGIN
    LOCK TABLE tictactoe.games IN SHARE MODE;
    RAISE SQLSTATE 'TTT00';
  EXCEPTION WHEN SQLSTATE 'TTT00' THEN
  END;
  SET LOCAL enable_seqscan = on;
  INSERT INTO tictactoe.results
    SELECT uid, game_id, label, (SELECT hashtextextended(gen_random_uuid()::text, 0)),
      row_number() OVER (ORDER BY coalesce(greatest(touched, retouched), create_time), create_time)
    FROM tictactoe.games JOIN (
      SELECT game_id, max(label) AS label FROM tictactoe.listings
      WHERE player_id = '' AND phase >= 4 GROUP BY game_id) AS ended USING (game_id);
  INSERT INTO tictactoe.epochs SELECT epoch, number FROM tictactoe.results ORDER BY number DESC LIMIT 1;
)sql"
