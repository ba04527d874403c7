#include <sqlite3.h>
#include <sys/stat.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "service/referee/match.h"
#include "service/store/sqlite/file.h"
#include "service/store/sqlite/schema.h"
#include "service/store/sqlite/store.h"
#include "tests/service/live/live_test.h"
#include "tests/service/store/faulty_disk.h"
#include "tests/support/process.h"
#include "tests/support/seed.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

class SqliteTest : public LiveTest {
 protected:
  ~SqliteTest() override { Close(); }

  void Open() { UseStore(OpenSqliteStore(path_).value()); }
  void Close() { UseStore(NewMemoryStore(1)); }
  void Sql(const std::string& sql) {
    ASSERT_OK(SqliteConnection::Open(path_, SqliteConnection::Mode::kCreate)
                  ->RunScript(sql));
  }
  void MakeAStore() {
    Open();
    Create();
    Play("00 11");
    Close();
  }
  void ExpectRefusedUntouched(const std::string& cause) {
    const std::string before = ReadFile(path_);
    EXPECT_THAT(Said(OpenSqliteStore(path_)),
                testing::AllOf(HasSubstr(path_), HasSubstr(cause)));
    EXPECT_TRUE(ReadFile(path_) == before);
  }

  FaultyDisk disk_;
  std::string path_ = TempPath("games.db");
};

TEST_F(SqliteTest, RefusesANewerFile) {
  MakeAStore();
  Sql("PRAGMA user_version = 99");
  ExpectRefusedUntouched("newer release");
}

TEST_F(SqliteTest, AMigrationThatIsInterruptedLeavesTheFormatBeforeIt) {
  auto db =
      SqliteConnection::Open(path_, SqliteConnection::Mode::kCreate).value();
  std::vector<const char*> steps = {"CREATE TABLE a (n)",
                                    "INSERT INTO a VALUES (1)",
                                    "INSERT INTO a VALUES (10); broken"};
  EXPECT_THAT(Said(Migrate(db, steps)), HasSubstr("broken"));
  steps.back() = "INSERT INTO a VALUES (100)";
  disk_.FailWrites(SQLITE_FULL);
  EXPECT_THAT(Said(Migrate(db, steps)), HasSubstr("full"));
  disk_.FailWrites(0);
  EXPECT_EQ(db.Int("PRAGMA user_version").value(), 2);
  ASSERT_OK(Migrate(db, steps));
  ASSERT_OK(Migrate(db, steps));
  EXPECT_EQ(db.Int("SELECT sum(n) FROM a").value(), 101);
}

TEST_F(SqliteTest, RefusesAForeignFile) {
  Sql("CREATE TABLE recipes (name)");
  ExpectRefusedUntouched("foreign");
  WriteFile(path_, "my notes");
  ExpectRefusedUntouched("not a SQLite database");
}

TEST_F(SqliteTest, RefusesADamagedFile) {
  MakeAStore();
  const std::string whole = ReadFile(path_);
  for (const std::string& damaged :
       {whole.substr(0, 50), whole.substr(0, whole.size() / 2),
        whole.substr(0, 4096) + std::string(whole.size() - 4096, 'x')}) {
    WriteFile(path_, damaged);
    ExpectRefusedUntouched("damaged");
  }
}

TEST_F(SqliteTest, RefusesAFileThatIsReadOnlyOrInUse) {
  MakeAStore();
  chmod(path_.c_str(), 0444);
  ExpectRefusedUntouched("read-only");
  chmod(path_.c_str(), 0644);
  Open();
  EXPECT_THAT(Said(OpenSqliteStore(path_)),
              HasSubstr("in use by another server"));
}

TEST_F(SqliteTest, RefusesABackupThatWasPutBesideAnotherLog) {
  Open();
  Create();
  const std::string backup = TempPath("backup.db");
  ASSERT_OK(BackUpSqlite(path_, backup));
  EXPECT_THAT(Said(BackUpSqlite(path_, backup)), HasSubstr("already exists"));
  WriteFile(backup + "-wal", ReadFile(path_ + "-wal"));
  path_ = backup;
  ExpectRefusedUntouched("belongs to another database");
}

TEST_F(SqliteTest, AnUnreadableGameFailsAloneAndCanBeDeleted) {
  for (const char* damage :
       {"UPDATE events SET record = x'ffff' WHERE version = 2",
        "DELETE FROM events WHERE version = 2",
        "DELETE FROM events WHERE version = 3",
        "UPDATE events SET record = zeroblob(40)"}) {
    path_ = TempPath("games.db");
    MakeAStore();
    Sql(damage);
    Open();
    EXPECT_THAT(
        Said(Find(id_)),
        testing::MatchesRegex("STORE_UNAVAILABLE.*damaged.*of game game.*"));
    EXPECT_EQ(Create({"other", NewUid(), Between({"X", "O"})}), "OK");
    EXPECT_TRUE(store_->healthy());
    EXPECT_TRUE(Wait(keeper().Delete({{FamilyOf(id_)}})).value());
  }
}

TEST_F(SqliteTest, ADiskErrorShowsNobodyTheMoveAndPassesWithoutARestart) {
  Open();
  Create();
  for (int col = 0; const auto& [writes, syncs] : {std::pair{SQLITE_FULL, 0},
                                                   {SQLITE_IOERR_WRITE, 0},
                                                   {0, SQLITE_IOERR_FSYNC}}) {
    const int64_t version = State().version;
    const Command move = {col == 1 ? "O" : "X", action::Move{0, col}};
    disk_.FailWrites(writes);
    disk_.FailSyncs(syncs);
    EXPECT_EQ(Do(move), "STORE_UNAVAILABLE");
    EXPECT_FALSE(store_->healthy());
    EXPECT_EQ(State().version, version);
    disk_.FailWrites(0);
    disk_.FailSyncs(0);
    EXPECT_TRUE(Eventually([&] { return store_->healthy(); }));
    EXPECT_EQ(Do(move), "OK");
    ++col;
  }
}

TEST_F(SqliteTest, PowerLossKeepsEveryAcknowledgedWrite) {
  Dice dice;
  Open();
  constexpr int kGames = 4;
  std::array<std::atomic<int>, kGames> acknowledged = {};
  std::vector<std::jthread> players(kGames);
  for (int game = 0; game < kGames; ++game) {
    Create({absl::StrCat(game), NewUid(), Between({"X", "O"})});
    players[game] = std::jthread([&, game](const std::stop_token& stop) {
      for (int version = 2; !stop.stop_requested() && version < 20'000;
           ++version) {
        const Action action =
            version % 2 == 0 ? Action(action::Move{1, 1}) : action::Undo{};
        EXPECT_EQ(Do({"X", action}, absl::StrCat(game)), "OK");
        acknowledged[game] = version;
      }
    });
  }
  for (int cut = 0; cut < 20; ++cut) {
    const int wanted = acknowledged[0] + dice.Between(1, 20);
    ASSERT_TRUE(Eventually([&] { return acknowledged[0] >= wanted; }));
    const std::vector<int> promised(acknowledged.begin(), acknowledged.end());
    const std::string survivor = TempPath("survivor.db");
    disk_.CopySynced(path_, survivor);
    const auto store = OpenSqliteStore(survivor);
    ASSERT_OK(store);
    for (int game = 0; game < kGames; ++game) {
      const auto log =
          GameLog::Replay(Wait((*store)->Load(absl::StrCat(game), {})).value());
      ASSERT_OK(log);
      EXPECT_GE(log->state().version, promised[game]);
    }
  }
}

}  // namespace
}  // namespace tictactoe::test
