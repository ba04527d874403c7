R"sql(
  IF current_setting('server_encoding') NOT IN ('UTF8', 'SQL_ASCII') THEN
    RAISE 'the database''s encoding must be UTF8';
  END IF;
  IF to_regnamespace('tictactoe') IS NULL THEN CREATE SCHEMA tictactoe; END IF;

  CREATE TABLE tictactoe.meta (
    format bigint PRIMARY KEY,
    secret bytea);
  INSERT INTO tictactoe.meta VALUES (1, NULL);
  CREATE TABLE tictactoe.games (
    game_id text COLLATE "C" PRIMARY KEY,
    uid bytea NOT NULL,
    version bigint NOT NULL,
    create_time bigint NOT NULL,
    touched bigint,
    due bigint) WITH (fillfactor = 70);
  CREATE INDEX ON tictactoe.games (touched) WHERE touched IS NOT NULL;
  CREATE INDEX ON tictactoe.games (due, game_id) WHERE due IS NOT NULL;
  CREATE TABLE tictactoe.events (
    game_id text COLLATE "C",
    version bigint,
    record bytea NOT NULL,
    PRIMARY KEY (game_id, version));
  CREATE TABLE tictactoe.listings (
    game_id text COLLATE "C",
    player_id text COLLATE "C",
    label text COLLATE "C",
    phase bigint NOT NULL,
    create_time bigint NOT NULL,
    PRIMARY KEY (game_id, player_id, label));
  CREATE INDEX ON tictactoe.listings (player_id, label, phase, create_time, game_id);
)sql"
