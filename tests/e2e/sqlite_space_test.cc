// What deleting gives back on SQLite: the names, and the room.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <vector>

#include "absl/strings/str_split.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

namespace fs = std::filesystem;

v1::CreateGameRequest GameOf(std::string_view name, int number) {
  const std::string id = absl::StrCat(name, "-", number * 7919 % 10007);
  // The feed of events keeps a deleted game's id and label for a while.
  return Text("game_id: '", name.substr(0, 1), number,
              "' players: [{ player_id: '", id,
              "-ann' }, { player_id: 'bob' }] metadata { key: '", id,
              "' value: '", std::string(number % 1500, '.'), "' }");
}

v1::DeleteGameRequest DeletionOf(std::string_view name, int number) {
  return Text("game_id: '", GameOf(name, number).game_id(), "'");
}

TEST(SqliteSpaceTest, ADeletedGamesNamesLeaveTheFilesWhichShrink) {
  const std::string path = TempPath("games.db");
  Server server({"--store=sqlite:" + path});
  const client::Client client = Connect(server.address(), {.retry = false});
  // Enough for the indexes to split and merge their pages.
  const auto name = [](int game) { return game % 4 == 0 ? "kept" : "secret"; };
  for (int game = 0; game < 2000; ++game)
    ASSERT_OK(client.CreateGame(GameOf(name(game), game)));
  server.process().Stop();
  const uintmax_t full = fs::file_size(path);
  server.Start();
  ASSERT_TRUE(Eventually([&] { return client.ListGames({}).ok(); }));
  for (int game = 0; game < 2000; ++game) {
    if (game % 4 != 0) ASSERT_OK(client.DeleteGame(DeletionOf("secret", game)));
  }
  const auto remnants = [&] {
    const std::vector<std::string> pieces =
        absl::StrSplit(ReadFile(path) + ReadFile(path + "-wal"), "secret-");
    return pieces.size() - 1;
  };
  EXPECT_TRUE(Eventually([&] { return remnants() < 100; })) << remnants();
  EXPECT_LT(fs::file_size(path), full * 2 / 3);
  server.process().Stop();
  EXPECT_EQ(remnants(), 0);
}

TEST(SqliteSpaceTest, OnAFullDiskDeletingMakesRoom) {
  const std::string disk = TempPath("disk");
  fs::create_directory(disk);
  const std::string launcher = TempPath("launcher");
  WriteFile(
      launcher,
      absl::StrCat(
          "#!/bin/sh\nexec unshare -rm sh -c 'mount -t tmpfs -o size=80m none ",
          disk, " && exec ", kServerBinary, " \"$@\"' - \"$@\"\n"));
  fs::permissions(launcher, fs::perms::owner_all);
  Server server({"--store=sqlite:" + disk + "/games.db"}, launcher);
  const client::Client client = Connect(server.address(), {.retry = false});
  int games = 0;
  while (games < 500) ASSERT_OK(client.CreateGame(GameOf("g", games++)));
  std::ofstream(
      absl::StrCat("/proc/", server.process().pid(), "/root", disk, "/filler"))
      << std::string(80 << 20, 'f');
  while (client.CreateGame(GameOf("g", games)).ok()) ASSERT_LT(++games, 10'000);

  for (int game = 0; game < games; ++game)
    ASSERT_OK(client.DeleteGame(DeletionOf("g", game)));
  EXPECT_TRUE(Eventually([&] { return IsServing(server); }));
  EXPECT_OK(client.CreateGame({}));
}

TEST(SqliteSpaceTest, ABackupThatIsKilledDoesNotLookLikeAGoodOne) {
  const std::string path = TempPath("games.db");
  Server({"--store=sqlite:" + path}).process().Stop();
  ASSERT_EQ(
      RunToEnd(
          {"python", "-c",
           "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript("
           "'CREATE TABLE big AS SELECT zeroblob(200000000)')",
           path})
          .code,
      0);
  const std::string folder = TempPath("backups");
  fs::create_directory(folder);
  Process backup({kServerBinary, "backup", "--store=sqlite:" + path,
                  "--to=" + folder + "/monday.db"});
  while (fs::is_empty(folder)) ASSERT_TRUE(backup.Running());
  ASSERT_EQ(backup.Stop(SIGKILL), 128 + SIGKILL);
  for (const auto& file : fs::directory_iterator(folder))
    EXPECT_THAT(file.path().string(), testing::HasSubstr("monday.db.partial-"));
}

}  // namespace
}  // namespace tictactoe::test
