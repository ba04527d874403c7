#include "service/store/postgres/import.h"

namespace tictactoe {
namespace {

// A database that has no games may still have feeds of its own.
constexpr char kClear[] = R"sql(
  DO $clear$ BEGIN
    IF EXISTS (SELECT FROM tictactoe.games) THEN RETURN; END IF;
    DELETE FROM tictactoe.news;
    DELETE FROM tictactoe.feed;
    DELETE FROM tictactoe.epochs;
    DELETE FROM tictactoe.results;
    DELETE FROM tictactoe.revocations;
  END $clear$
)sql";

constexpr char kAdd[] = R"sql(
  WITH feed AS (INSERT INTO tictactoe.feed
    SELECT * FROM jsonb_populate_recordset(NULL::tictactoe.feed, $1::jsonb -> 'feed') ON CONFLICT DO NOTHING),
  epochs AS (INSERT INTO tictactoe.epochs
    SELECT * FROM jsonb_populate_recordset(NULL::tictactoe.epochs, $1 -> 'epochs') ON CONFLICT DO NOTHING),
  claims AS (INSERT INTO tictactoe.claims
    SELECT * FROM jsonb_populate_recordset(NULL::tictactoe.claims, $1 -> 'claims') ON CONFLICT DO NOTHING),
  revocations AS (INSERT INTO tictactoe.revocations
    SELECT * FROM jsonb_populate_recordset(NULL::tictactoe.revocations, $1 -> 'revocations') ON CONFLICT DO NOTHING),
  results AS (INSERT INTO tictactoe.results
    SELECT * FROM jsonb_populate_recordset(NULL::tictactoe.results, $1 -> 'results') ON CONFLICT DO NOTHING)
  SELECT
)sql";

}  // namespace

absl::Status PostgresImport::Begin() { return db_.RunScript(kClear); }

absl::Status PostgresImport::Add(const std::string& rows) {
  return db_.Run(kAdd, {rows}).status();
}

}  // namespace tictactoe
