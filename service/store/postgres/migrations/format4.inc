R"sql(
  -- A table in a publication needs a replica identity, and these have no primary
  -- key.
  ALTER TABLE tictactoe.news REPLICA IDENTITY FULL;
  ALTER TABLE tictactoe.endings REPLICA IDENTITY FULL;

  -- In `servers`, `id` is the bot host, `alive` is ServerReport::up_until and
  -- `settled` is ServerReport::oldest().
  ALTER TABLE tictactoe.servers ADD server_id bigint UNIQUE, ADD beat_time bigint,
    ADD settled_unless_held bigint, ADD held text;
  -- `outages` has those of every game, and `locks` those of single games.
  ALTER TABLE tictactoe.outages ADD grace_time bigint NOT NULL DEFAULT 0,
    ADD reported bigint NOT NULL DEFAULT 1e6 * extract(epoch FROM clock_timestamp());
  CREATE INDEX ON tictactoe.outages (reported);
  ALTER TABLE tictactoe.locks ADD game_id text COLLATE "C",
    ADD start_time bigint NOT NULL DEFAULT 0, ADD grace_time bigint NOT NULL DEFAULT 0,
    ADD UNIQUE (game_id, start_time), REPLICA IDENTITY FULL;
)sql"
