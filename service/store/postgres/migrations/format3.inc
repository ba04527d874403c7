R"sql(
  -- Numbers the results from before format 2, in the order of their last events.
  INSERT INTO tictactoe.results
    SELECT uid, game_id, label, (SELECT hashtextextended(gen_random_uuid()::text, 0)),
      row_number() OVER (ORDER BY coalesce(greatest(touched, retouched), create_time), create_time)
    FROM tictactoe.games JOIN (
      SELECT game_id, max(label) AS label FROM tictactoe.listings
      WHERE player_id = '' AND phase >= 4 GROUP BY game_id) AS ended USING (game_id);
  INSERT INTO tictactoe.epochs SELECT epoch, number FROM tictactoe.results ORDER BY number DESC LIMIT 1;
)sql"
