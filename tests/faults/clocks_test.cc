// Games on a clock, on the real binary, through each kind of outage.

#include <sys/resource.h>

#include <list>
#include <thread>

#include "absl/time/clock.h"
#include "tests/faults/clock_history.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"
#include "tests/support/seed.h"

namespace tictactoe::test {
namespace {

// These tests bound how late a timeout is, so they leave out the grace.
constexpr char kNoGrace[] = "--reconnect_grace=0";

class ClockFaultsTest : public testing::Test {
 protected:
  // X has 4 s, on either kind of clock. In every other game X moves within the
  // first two and insists until it is answered; in the rest X never does. O
  // never does.
  void PlayThrough(const std::string& target,
                   absl::FunctionRef<void()> take_away,
                   absl::FunctionRef<void()> bring_back) {
    const client::Client client =
        Connect(target, {.deadline = absl::Minutes(2)});
    std::list<PlayedGame> played_games;
    for (int game = 0; game < Setting("CLOCK_GAMES", 24); ++game) {
      const auto created = client.CreateGame(
          Text("clock { ", game % 4 < 2 ? "per_move" : "total",
               " { seconds: 4 } }"));
      ASSERT_OK(created);
      PlayedGame& played = played_games.emplace_back(created->game().game_id());
      if (game % 2 == 0) continue;
      played.player =
          std::jthread([&, think = absl::Milliseconds(dice_.Between(0, 2000))] {
            absl::SleepFor(think);
            played.move_sent = absl::Now();
            EXPECT_OK(client.Move(
                Text("game_id: '", played.game_id,
                     "' player_id: 'X' expected_version: 1 row: 0 col: 0")));
          });
    }
    absl::SleepFor(absl::Milliseconds(dice_.Between(0, 1000)));
    const absl::Time earliest_start = absl::Now();
    take_away();
    const absl::Time start = absl::Now();
    absl::SleepFor(absl::Seconds(Setting("OUTAGE_SECONDS", 4)));
    const absl::Time earliest_end = absl::Now();
    bring_back();
    ASSERT_OK(client.CreateGame({}));
    // Neither end is known exactly; the service gets the benefit of the doubt.
    const std::vector<Downtime> least = {{start, earliest_end}};
    const std::vector<Downtime> most = {{earliest_start, absl::Now()}};

    for (PlayedGame& played : played_games) {
      if (played.player.joinable()) played.player.join();
      const LostTurn turn = LastTurn(client, played);
      EXPECT_EQ(NobodyLosesToTheService(turn, least), "") << played.game_id;
      // A second for the outage, and one for a machine that runs other tests.
      EXPECT_EQ(ARealTimeoutFiresOnTime(turn, most, 2 * kClockSlack), "")
          << played.game_id;
    }
  }

  Dice dice_;

 private:
  struct PlayedGame {
    std::string game_id;
    std::optional<absl::Time> move_sent;
    std::jthread player;
  };

  static LostTurn LastTurn(const client::Client& client,
                           const PlayedGame& played) {
    LostTurn turn = {.allowed = absl::Seconds(4),
                     .move_sent = played.move_sent};
    EXPECT_OK(client.WatchGame(
        Text("game_id: '", played.game_id, "' after_version: 0"),
        [&](const v1::WatchGameResponse& message) {
          const v1::Event& event = message.event();
          if (event.has_moved()) turn.move_sent.reset();
          if (event.has_created() || event.has_moved())
            turn.began = TimeOf(event.time());
          if (event.has_timed_out()) turn.lost = TimeOf(event.time());
          return true;
        }));
    return turn;
  }
};

TEST_F(ClockFaultsTest, ARestart) {
  Server server({"--store=" + NewStore("sqlite"), kNoGrace});
  PlayThrough(
      server.address(), [&] { server.process().Stop(); },
      [&] { server.Start(); });
}

TEST_F(ClockFaultsTest, AKill) {
  Server server({"--store=" + NewStore("sqlite"), kNoGrace});
  PlayThrough(
      server.address(), [&] { server.process().Stop(SIGKILL); },
      [&] { server.Start(); });
}

TEST_F(ClockFaultsTest, AFreeze) {
  Server server({"--store=memory", kNoGrace});
  PlayThrough(
      server.address(), [&] { server.process().Signal(SIGSTOP); },
      [&] { server.process().Signal(SIGCONT); });
}

// The limit on a file's size fails writes as a full disk does.
TEST_F(ClockFaultsTest, AFullDisk) {
  Server server({"--store=" + NewStore("sqlite"), kNoGrace});
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit = {bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr),
              0);
  };
  PlayThrough(
      server.address(), [&] { limit_files_to(0); },
      [&] { limit_files_to(RLIM_INFINITY); });
}

TEST_F(ClockFaultsTest, ADatabaseThatIsAway) {
  Postgres postgres;
  const Server a({"--store=" + postgres.Url(), kNoGrace});
  const Server b({"--store=" + postgres.Url(), kNoGrace});
  PlayThrough(
      absl::StrCat("ipv4:", a.address(), ",", b.address()),
      [&] { postgres.Crash(); }, [&] { postgres.Start(); });
}

TEST_F(ClockFaultsTest, AMoveToPostgres) {
  const std::string sqlite = "--store=" + NewStore("sqlite");
  const std::string postgres = NewStore("postgres");
  std::optional<Server> server(Arguments{sqlite});
  const std::string address = server->address();
  std::optional<Process> moved;
  PlayThrough(
      address,
      [&] {
        server.reset();
        ASSERT_EQ(
            RunToEnd({kServerBinary, "copy", sqlite, "--to=" + postgres}).code,
            0);
      },
      [&] {
        moved.emplace(Arguments{kServerBinary, "--listen=" + address,
                                "--store=" + postgres, kNoGrace});
      });
}

}  // namespace
}  // namespace tictactoe::test
