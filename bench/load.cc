// The load generator. It runs one workload, checks every reply, and prints a
// line of JSON. bench/run strings these together.

#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/log/check.h"
#include "absl/strings/str_format.h"
#include "bench/driver.h"
#include "bench/traffic.h"

ABSL_FLAG(std::vector<std::string>, servers, {}, "HOST:PORT, ...");
ABSL_FLAG(std::string, workload, "play",
          "create: the games. play: each lane plays game after game. batch: "
          "the same, 100 games a call. quick: as many players ask for a quick "
          "match. scatter: goes on from --moves, each call to a far game. end: "
          "rules every second game a draw. flood: costly reads of the first "
          "game, whatever becomes of them. list: first pages");
ABSL_FLAG(std::string, prefix, "g", "Of the games' ids");
ABSL_FLAG(int, games, 6400, "A multiple of the lanes, times 100 for batch");
ABSL_FLAG(int, moves, 9, "How much of the nine-move draw is played");
ABSL_FLAG(int, calls, 0, "For scatter, flood and list");
ABSL_FLAG(int, skip, 0, "For scatter: the calls that earlier runs have made");
ABSL_FLAG(int, lanes, 64, "Calls at once");
ABSL_FLAG(double, rate, 0, "Calls a second; 0 is as fast as replies come");
ABSL_FLAG(bool, hop, false, "A lane changes server with every call");
ABSL_FLAG(int64_t, deadline, 0,
          "The Unix time at which created games are lost on time");
ABSL_FLAG(std::string, label, "", "Of created games");
ABSL_FLAG(bool, undo, true,
          "Without it, the result of a created game is final at once");
ABSL_FLAG(std::string, tokens, "",
          "A file with a token for X and one for O in each game, which moves "
          "then use");
ABSL_FLAG(bool, floor, false, "Expect the floor's constant replies");

namespace tictactoe::bench {
namespace {

using Stub = Driver::Stub;

constexpr int kBatch = 100;

class Load {
 public:
  // Returns the number of calls.
  int64_t Choose(const std::string& workload, Driver::Script& script) {
    const std::map<std::string, std::pair<void (Load::*)(int64_t), int64_t>>
        workloads = {{"create", {&Load::Create, games_}},
                     {"quick", {&Load::Quick, games_}},
                     {"end", {&Load::End, games_ / 2}},
                     {"play", {&Load::Play, games_ * moves_}},
                     {"batch", {&Load::Batch, games_ * moves_ / kBatch}},
                     {"scatter", {&Load::Scatter, absl::GetFlag(FLAGS_calls)}},
                     {"list", {&Load::List, absl::GetFlag(FLAGS_calls)}},
                     {"flood", {&Load::Flood, absl::GetFlag(FLAGS_calls)}}};
    CHECK(workloads.contains(workload)) << "unknown workload " << workload;
    script = std::bind_front(workloads.at(workload).first, this);
    return workloads.at(workload).second;
  }

  Driver driver{absl::GetFlag(FLAGS_servers), absl::GetFlag(FLAGS_hop)};
  int64_t accepted = 0;  // Moves, or calls where there are none.

 private:
  std::string Id(int64_t game) const { return absl::StrCat(prefix_, game); }

  void Fill(int64_t game, int64_t move, v1::MoveRequest& request) const {
    FillMove(Id(game), game, move, request);
  }

  void Verify(int64_t move, const v1::MoveResponse& response) {
    ++accepted;
    if (floor_) return;
    CHECK_EQ(response.game().version(), move + 2);
    CHECK_EQ(response.result(),
             move == 8 ? v1::MOVE_RESULT_DRAW : v1::MOVE_RESULT_SUCCESS);
    CHECK(!response.repeated());
  }

  void Move(int64_t index, int64_t game, int64_t move) {
    v1::MoveRequest request;
    Fill(game, move, request);
    driver.Start(
        index, &Stub::AsyncMove, request,
        [=, this](const auto& status, const auto& response) {
          CHECK(status.ok()) << status.error_message();
          Verify(move, response);
        },
        tokens_.empty() ? "" : tokens_.at(2 * game + move % 2));
  }

  // Which game, or group of games, and which move a lane's call is.
  std::pair<int64_t, int64_t> InLane(int64_t index) const {
    return {index % lanes_ + index / lanes_ / moves_ * lanes_,
            index / lanes_ % moves_};
  }

  void Send(int64_t index, auto method, const auto& request) {
    driver.Start(index, method, request,
                 [this](const auto& status, const auto&) {
                   CHECK(status.ok()) << status.error_message();
                   ++accepted;
                 });
  }

  void Create(int64_t index) {
    v1::CreateGameRequest request;
    request.set_game_id(Id(index));
    request.set_request_id(RequestId(index, 99));
    request.set_label(absl::GetFlag(FLAGS_label));
    if (!absl::GetFlag(FLAGS_undo))
      request.set_undo_policy(v1::UNDO_POLICY_DISABLED);
    if (deadline_ > 0) {
      const timespec left =
          absl::ToTimespec(absl::FromUnixSeconds(deadline_) - absl::Now());
      request.mutable_clock()->mutable_per_move()->set_seconds(left.tv_sec);
      request.mutable_clock()->mutable_per_move()->set_nanos(
          static_cast<int>(left.tv_nsec));
    }
    Send(index, &Stub::AsyncCreateGame, request);
  }

  void Quick(int64_t index) {
    v1::JoinOrCreateGameRequest request;
    request.set_player_id(Id(index));
    request.set_request_id(RequestId(index, 99));
    request.set_label(absl::GetFlag(FLAGS_label));
    Send(index, &Stub::AsyncJoinOrCreateGame, request);
  }

  void End(int64_t index) {
    v1::EndGameRequest request;
    request.set_game_id(Id(2 * index));
    request.set_draw(true);
    Send(index, &Stub::AsyncEndGame, request);
  }

  void Play(int64_t index) {
    Move(index, InLane(index).first, InLane(index).second);
  }

  void Scatter(int64_t index) {
    constexpr int64_t kPrime = 7919;
    const int64_t call = absl::GetFlag(FLAGS_skip) + index;
    Move(index, call * kPrime % games_, moves_ + call / games_);
  }

  void Batch(int64_t index) {
    const auto [group, move] = InLane(index);
    v1::BatchMoveRequest request;
    for (int i = 0; i < kBatch; ++i)
      Fill(group * kBatch + i, move, *request.add_moves());
    driver.Start(index, &Stub::AsyncBatchMove, request,
                 [=, this](const auto& status, const auto& response) {
                   CHECK_EQ(response.results_size(), kBatch)
                       << status.error_message();
                   for (const v1::BatchMoveResult& result : response.results())
                     Verify(move, result.move());
                 });
  }

  void Flood(int64_t index) {
    v1::GetStateRequest request;
    request.set_game_id(Id(0));
    request.set_at_version(moves_);
    driver.set_timeout(std::chrono::seconds(2));
    driver.Start(index, &Stub::AsyncGetState, request,
                 [this](const grpc::Status& status, const auto&) {
                   accepted += status.ok() ? 1 : 0;
                 });
  }

  void List(int64_t index) {
    v1::ListGamesRequest request;
    request.set_player_id("X");
    request.set_result_is_final(false);
    driver.Start(index, &Stub::AsyncListGames, request,
                 [this](const auto& status, const auto& page) {
                   CHECK_EQ(page.games_size(), 50) << status.error_message();
                   ++accepted;
                 });
  }

  const std::string prefix_ = absl::GetFlag(FLAGS_prefix);
  const int64_t games_ = absl::GetFlag(FLAGS_games);
  const int moves_ = absl::GetFlag(FLAGS_moves);
  const int lanes_ = absl::GetFlag(FLAGS_lanes);
  const int64_t deadline_ = absl::GetFlag(FLAGS_deadline);
  std::ifstream token_file_{absl::GetFlag(FLAGS_tokens)};
  const std::vector<std::string> tokens_{
      std::istream_iterator<std::string>(token_file_), {}};
  const bool floor_ = absl::GetFlag(FLAGS_floor);
};

void Run() {
  Load load;
  Driver::Script script;
  const int64_t calls = load.Choose(absl::GetFlag(FLAGS_workload), script);
  CHECK_GT(calls, 0);
  const absl::Time start = absl::Now();
  const std::vector<double> latencies = load.driver.Run(
      calls, absl::GetFlag(FLAGS_lanes), absl::GetFlag(FLAGS_rate), script);
  std::cout
      << absl::StrFormat(
             R"({"accepted": %d, "seconds": %f, "p50": %.0f, "p99": %.0f, "max": %.0f})",
             load.accepted, absl::ToDoubleSeconds(absl::Now() - start),
             latencies[calls / 2], latencies[calls * 99 / 100],
             latencies.back())
      << '\n';
}

}  // namespace
}  // namespace tictactoe::bench

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  tictactoe::bench::Run();
}
