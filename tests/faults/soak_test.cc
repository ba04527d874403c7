// Creation, play, watching and deletion, over new connections, for
// SOAK_SECONDS.

#include <thread>

#include "absl/time/clock.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"
#include "tests/support/seed.h"

namespace tictactoe::test {
namespace {

void PlayAndDelete(const client::Client& client) {
  const std::string id =
      client.CreateGame(Text("undo_window { nanos: 1000000 }"))
          .value()
          .game()
          .game_id();
  {
    const std::jthread watcher([&] { EXPECT_OK(FinalGame(client, id)); });
    EXPECT_OK(client.WatchGame(Text("game_id: '", id, "'"),
                               [](const auto&) { return false; }));
    EXPECT_OK(PlayAll(client, id, "00 10 01 11 02"));
  }
  EXPECT_OK(client.DeleteGame(Text("game_id: '", id, "'")));
}

TEST(SoakTest, MemoryAndDescriptorsLevelOff) {
  Server server(
      {"--store=" + NewStore("sqlite"), "--metrics_listen=127.0.0.1:0"});
  std::atomic<int> games = 0;
  std::array<std::jthread, 4> callers;
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        const client::Client client = Connect(server.address());
        for (int game = 0; game < 10; ++game, ++games) PlayAndDelete(client);
      }
    });
  }
  std::vector<int64_t> memory;
  std::vector<int> files;
  for (int tenth = 0; tenth < 10; ++tenth) {
    absl::SleepFor(absl::Seconds(Setting("SOAK_SECONDS", 600)) / 10);
    memory.push_back(server.process().Status("VmRSS"));
    files.push_back(server.process().OpenFiles());
    std::cout << games << " games, " << memory.back() << " kB, " << files.back()
              << " descriptors\n";
  }
  EXPECT_LE(memory[9], memory[4] * 11 / 10);
  EXPECT_LE(files[9], files[0] + 2 * std::ssize(callers));
}

}  // namespace
}  // namespace tictactoe::test
