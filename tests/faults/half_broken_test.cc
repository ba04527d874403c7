// Games on a clock, on the real binary, while parts are slow or half broken.

#include <list>
#include <thread>

#include "absl/time/clock.h"
#include "grpcpp/create_channel.h"
#include "tests/faults/database_proxy.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::test {
namespace {

using absl::Milliseconds;
using absl::Seconds;
using Ids = std::vector<std::string>;

// All at once, since the database may be far away. Each game has a tenth of a
// second more than the one before.
Ids CreateGames(const client::Client& client, int count, int seconds_a_move) {
  Ids ids(count);
  std::list<std::jthread> callers;
  for (int tenths = 10 * seconds_a_move; std::string& id : ids) {
    id = client::NewRequestId();
    callers.emplace_back([&, time = tenths++] {
      EXPECT_OK(client.CreateGame(
          Text("game_id: '", id, "' clock { per_move { seconds: ", time / 10,
               " nanos: ", time % 10 * 100'000'000, " } }")));
    });
  }
  callers.clear();
  return ids;
}

// Waits until `count` games are over, and expects that X lost each on time.
void ExpectTimeouts(const client::Client& client, int count, int most_events) {
  v1::ListGamesResponse over;
  EXPECT_TRUE(Eventually(
      [&] {
        over = client.ListGames(Text("result_is_final: true")).value_or(over);
        return over.games_size() == count;
      },
      Seconds(40)))
      << over.games_size() << " are over";
  for (const v1::Game& game : over.games()) {
    EXPECT_HAS(game, "winner_id: 'O' end_reason: END_REASON_TIMEOUT");
    EXPECT_LE(game.version(), 1 + most_events);
  }
}

class DistantDatabaseTest : public testing::Test {
 protected:
  Postgres postgres_;
  DatabaseProxy proxy_{postgres_.port()};
  Server server_{
      {absl::StrCat("--store=", postgres_.Url(), "?port=", proxy_.port())}};
  const client::Client client_ = Connect(server_.address());
};

TEST_F(DistantDatabaseTest, SlowCommitsAfterAFreezeStillEndEveryGame) {
  CreateGames(client_, 20, /*seconds_a_move=*/5);
  server_.process().Signal(SIGSTOP);
  absl::SleepFor(Milliseconds(1200));
  server_.process().Signal(SIGCONT);
  proxy_.DelayAnswers(Milliseconds(300));
  ExpectTimeouts(client_, 20, /*most_events=*/2);
}

TEST_F(DistantDatabaseTest, IsNoOutage) {
  proxy_.DelayAnswers(Milliseconds(700));
  CreateGames(client_, 5, /*seconds_a_move=*/2);
  ExpectTimeouts(client_, 5, /*most_events=*/2);
}

TEST(HalfBrokenTest, NobodyLosesWhileALockedTableRefusesTheirMove) {
  const Postgres postgres;
  const Server creator({"--store=" + postgres.Url()});
  const Server other({"--store=" + postgres.Url()});
  const Ids ids =
      CreateGames(Connect(creator.address()), 10, /*seconds_a_move=*/4);
  const client::Client client =
      Connect(other.address(), {.deadline = absl::Minutes(1)});
  std::list<std::jthread> players;
  const OpenTransaction lock(postgres, "LOCK TABLE tictactoe.events");
  for (const std::string& id : ids)
    players.emplace_back([&] { EXPECT_OK(Play(client, id, "X", 0, 0)); });
  absl::SleepFor(Seconds(8));
}

TEST(HalfBrokenTest, AStuckGameHoldsUpNoOtherDeadline) {
  const Postgres postgres;
  const Server server({"--store=" + postgres.Url()});
  const client::Client client = Connect(server.address());
  const RowLock lock(postgres, CreateGames(client, 1, /*seconds_a_move=*/3)[0]);
  CreateGames(client, 5, /*seconds_a_move=*/4);
  ExpectTimeouts(client, 5, /*most_events=*/2);
}

TEST(HalfBrokenTest, FloodingWithOnesOwnTokenGainsNoTime) {
  Server server({"--store=" + NewStore("sqlite"), "--max_calls_per_seat=1"});
  const client::Client backend = Connect(server.address());
  const std::string id = CreateGames(backend, 1, /*seconds_a_move=*/2)[0];
  const client::Client player = Connect(
      server.address(),
      {.credential =
           backend.GetSeatToken(Text("game_id: '", id, "' player_id: 'X'"))
               ->seat_token(),
       .retry = false});
  std::atomic<int> turned_away = 0;
  std::list<std::jthread> flood;
  for (int lane = 0; lane < 8; ++lane) {
    flood.emplace_back([&](const std::stop_token& stop) {
      while (!stop.stop_requested())
        turned_away += Verdict(Play(player, id, "X", 9, 9)) == "LIMIT_REACHED";
    });
  }
  ExpectTimeouts(backend, 1, /*most_events=*/2);
  EXPECT_GT(turned_away, 0);
}

// After 6 s such a stub tries again at about 9 s, long after the turn's end.
TEST(HalfBrokenTest, NobodyLosesWhileAPlainStubWaitsToReconnect) {
  Server server({"--store=" + NewStore("sqlite")});
  const auto stub = v1::GameService::NewStub(grpc::CreateChannel(
      server.address(), grpc::InsecureChannelCredentials()));
  const std::string id =
      CreateGames(Connect(server.address()), 1, /*seconds_a_move=*/1)[0];
  server.process().Stop(SIGKILL);
  const std::jthread player([&] {
    grpc::ClientContext context;
    context.set_wait_for_ready(true);
    v1::MoveResponse response;
    const grpc::Status status = stub->Move(
        &context, Text("game_id: '", id, "' player_id: 'X' row: 0 col: 0"),
        &response);
    EXPECT_TRUE(status.ok()) << status.error_message();
  });
  absl::SleepFor(Seconds(6));
  server.Start();
}

// The move goes to the server that falls silent, and only later to the other.
TEST(HalfBrokenTest, NobodyLosesToASilentServerBeforeTheyCanReachAnother) {
  const Arguments flags = {"--store=" + NewStore("postgres")};
  Server silent(flags);
  const Server other(flags);
  const client::Client client = Connect(other.address());
  const Ids ids =
      CreateGames(Connect(silent.address()), 2, /*seconds_a_move=*/3);
  silent.process().Signal(SIGSTOP);
  absl::SleepFor(Seconds(6));
  EXPECT_OK(Play(client, ids[0], "X", 0, 0));
  // The server stays away, and yet the clocks go on.
  EXPECT_HAS(FinalGame(client, ids[1]), "end_reason: END_REASON_TIMEOUT");
  silent.process().Signal(SIGCONT);
}

TEST(HalfBrokenTest, AServerThatStopsCleanlyStopsNoClock) {
  const Arguments flags = {"--store=" + NewStore("postgres")};
  const Server stays(flags);
  CreateGames(Connect(Server(flags).address()), 1, /*seconds_a_move=*/5);
  const client::Client client = Connect(stays.address());
  ExpectTimeouts(client, 1, /*most_events=*/2);
  const v1::Game game = client.ListGames({})->games(0);
  EXPECT_LT(TimeOf(game.update_time()) - TimeOf(game.create_time()),
            Seconds(15))
      << "a silence alone lasts that long";
}

// A server whose machine's clock is set by so many seconds at SIGUSR1.
std::unique_ptr<Server> ServerWithShift(const char* seconds,
                                        const Arguments& flags) {
  setenv("CLOCK_SHIFT", seconds, /*replace=*/1);
  setenv("LD_PRELOAD", "tests/faults/shifted_clock.so", /*replace=*/1);
  auto server = std::make_unique<Server>(flags);
  unsetenv("LD_PRELOAD");
  return server;
}

TEST(MachineClockTest, SettingItBackChangesNothing) {
  const auto server =
      ServerWithShift("-3600", {"--store=" + NewStore("sqlite")});
  const client::Client client = Connect(server->address());
  const std::string id = CreateGames(client, 1, /*seconds_a_move=*/2)[0];
  server->process().Signal(SIGUSR1);
  EXPECT_OK(PlayAll(client, id, "00 11"));
  ExpectTimeouts(client, 1, /*most_events=*/4);
}

TEST(MachineClockTest, SettingItForwardOnOneServerChangesNothing) {
  const Arguments flags = {"--store=" + NewStore("postgres"),
                           "--retention=30m"};
  std::optional<Server> other(flags);
  const auto server = ServerWithShift("3600", flags);
  const client::Client client = Connect(server->address());
  ASSERT_OK(client.CreateGame(Text("game_id: 'untimed'")));
  CreateGames(Connect(other->address()), 5, /*seconds_a_move=*/3);
  server->process().Signal(SIGUSR1);
  other.reset();
  ExpectTimeouts(client, 5, /*most_events=*/2);
  EXPECT_OK(client.GetState(Text("game_id: 'untimed'")));
}

class TrueDeadlineTest : public testing::TestWithParam<std::string> {};

TEST_P(TrueDeadlineTest, TheLatestVersionShowsItAndHistoryStaysAsRecorded) {
  Server server({"--store=" + NewStore(GetParam())});
  const std::string game = absl::StrCat(
      "game_id: '",
      CreateGames(Connect(server.address()), 1, /*seconds_a_move=*/600)[0],
      "'");
  const absl::Time recorded =
      TimeOf(Connect(server.address()).GetState(Text(game))->game().deadline());
  server.process().Stop(SIGKILL);
  absl::SleepFor(Seconds(2));
  server.Start();

  const client::Client client = Connect(server.address());
  const auto first_watched = [&](const v1::WatchGameRequest& request) {
    v1::Game seen;
    EXPECT_OK(client.WatchGame(request, [&](const auto& message) {
      seen = message.game();
      return false;
    }));
    return seen;
  };
  for (const v1::Game& now :
       {client.GetState(Text(game))->game(), client.ListGames({})->games(0),
        first_watched(Text(game)),
        first_watched(Text(game, " after_version: 0")),
        first_watched(
            Text(game, " after_version: 1 report_deadlines: true"))}) {
    EXPECT_EQ(now.version(), 1);
    EXPECT_GE(TimeOf(now.deadline()), recorded + Seconds(2));
  }
  ASSERT_OK(client.Resign(Text(game, " player_id: 'X'")));
  for (const v1::Game& then :
       {client.GetState(Text(game, " at_version: 1"))->game(),
        first_watched(Text(game, " after_version: 0"))})
    EXPECT_EQ(TimeOf(then.deadline()), recorded);
}

INSTANTIATE_TEST_SUITE_P(All, TrueDeadlineTest,
                         testing::Values("sqlite", "postgres"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tictactoe::test
