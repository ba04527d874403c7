R"sql(
  -- An update that changes an indexed column is not HOT. So a move only sets
  -- `retouched`, and `touched` catches up when retention gets to it.
  ALTER TABLE tictactoe.games ADD bot_host bigint, ADD retouched bigint,
    ADD revocations bytea NOT NULL DEFAULT '';
  CREATE INDEX ON tictactoe.games (bot_host) WHERE bot_host IS NOT NULL;
  CREATE TABLE tictactoe.outages (
    start_time bigint PRIMARY KEY,
    end_time bigint NOT NULL);
  CREATE INDEX ON tictactoe.outages (end_time);
  CREATE TABLE tictactoe.servers (
    id bigint PRIMARY KEY,
    alive bigint NOT NULL,
    settled bigint NOT NULL) WITH (fillfactor = 20);
  CREATE TABLE tictactoe.locks (
    uid bytea NOT NULL,
    until_time bigint NOT NULL,
    reported bigint NOT NULL);
  CREATE INDEX ON tictactoe.locks (reported);
  CREATE UNLOGGED TABLE tictactoe.news (
    xid xid8 NOT NULL DEFAULT pg_current_xact_id(),
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    lines text NOT NULL);
  ALTER TABLE tictactoe.news ALTER lines SET STORAGE EXTERNAL;
  CREATE INDEX ON tictactoe.news (xid);
  CREATE TABLE tictactoe.endings (
    xid xid8 NOT NULL DEFAULT pg_current_xact_id(),
    uids bytea[],
    game_ids text[],
    labels text[],
    deleted bytea[]) WITH (toast_tuple_target = 8160);
  CREATE INDEX ON tictactoe.endings (xid);
  CREATE TABLE tictactoe.results (
    uid bytea PRIMARY KEY,
    game_id text COLLATE "C" NOT NULL,
    label text COLLATE "C" NOT NULL,
    epoch bigint NOT NULL,
    number bigint NOT NULL);
  CREATE INDEX ON tictactoe.results (number);
  CREATE INDEX ON tictactoe.results (label, number) WHERE label <> '';
  CREATE TABLE tictactoe.epochs (
    id bigint NOT NULL,
    last bigint PRIMARY KEY);
  CREATE TABLE tictactoe.claims (
    name text COLLATE "C" PRIMARY KEY,
    game_id text COLLATE "C" NOT NULL);
  CREATE INDEX ON tictactoe.claims (game_id);
  -- The last write stands in for the first release's last heartbeat.
  INSERT INTO tictactoe.servers SELECT 0, touched - 1000000, touched FROM tictactoe.games
    WHERE touched IS NOT NULL ORDER BY touched DESC LIMIT 1;
)sql"
