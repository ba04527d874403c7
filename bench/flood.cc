// Offers ordinary calls at a fixed rate, whatever becomes of them, and prints
// how many were served within their deadline of a second, as a line of JSON.

#include <deque>
#include <iostream>

#include "absl/container/flat_hash_map.h"
#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/log/check.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "bench/raw_connection.h"
#include "tictactoe/v1/game_service.pb.h"

ABSL_FLAG(int, port, 0, "On loopback");
ABSL_FLAG(std::string, prefix, "g", "Of the games' ids");
ABSL_FLAG(int, connections, 4, "");
ABSL_FLAG(double, rate, 0, "Calls a second; 0 keeps --lanes calls under way");
ABSL_FLAG(int, lanes, 1024, "");
ABSL_FLAG(absl::Duration, time, absl::Seconds(10), "");
ABSL_FLAG(int, watches, 0, "Held open meanwhile, all on the first connection");

namespace tictactoe::bench {
namespace {

using News = RawConnection::News;

constexpr std::array<int, 9> kDraw = {0, 1, 2, 4, 3, 5, 7, 6, 8};

// A game's creation, and then each of its moves.
struct Step {
  int64_t game = 0;
  int move = -1;
  absl::Time due;
};

class Flood {
 public:
  Flood() {
    for (int i = 0; i < absl::GetFlag(FLAGS_connections); ++i) {
      connections_.emplace_back(absl::GetFlag(FLAGS_port));
    }
  }

  // Returns when each has had its opening message.
  void OpenWatches(int count) {
    RawConnection& first = connections_.front();
    v1::CreateGameRequest game;
    game.set_game_id(prefix_ + "watched");
    first.Start("CreateGame", game.SerializeAsString(), "");
    for (int started = 0, heard = -1; heard < count;) {
      // The two requests agree in their first field.
      for (; heard >= 0 && started < count && first.has_room(); ++started) {
        first.Start("WatchGame", game.SerializeAsString(), "");
      }
      first.Exchange([&](uint32_t stream, News news) {
        if (news == News::kMessage) ++heard;
        CHECK(news == News::kMessage || stream == 1) << "a watch ended";
      });
    }
  }

  void Run(double rate, absl::Duration time) {
    const absl::Time start = absl::Now();
    int64_t offered = 0;
    for (absl::Time now = start; now < start + time; now = absl::Now()) {
      const int64_t wanted =
          rate > 0 ? std::llround(rate * absl::ToDoubleSeconds(now - start))
                   : offered + absl::GetFlag(FLAGS_lanes) - std::ssize(sent_);
      for (; offered < wanted; ++offered)
        Offer(offered % connections_.size(), now);
      for (size_t i = 0; i < connections_.size(); ++i) {
        connections_[i].Exchange(
            [&](uint32_t stream, News news) { Hear(i, stream, news); });
      }
      absl::SleepFor(absl::Microseconds(500));
    }
    std::cout
        << absl::StrFormat(
               R"({"offered": %d, "accepted": %d, "unsent": %d, "seconds": %f})",
               offered, served_, unsent_, absl::ToDoubleSeconds(time))
        << '\n';
  }

 private:
  // A call for which the connection has no room is given up.
  void Offer(size_t connection, absl::Time now) {
    RawConnection& wire = connections_[connection];
    if (!wire.has_room()) {
      ++unsent_;
      return;
    }
    if (ready_.empty()) ready_.push_back({games_++});
    Step step = ready_.front();
    ready_.pop_front();
    step.due = now;
    const std::string game_id = absl::StrCat(prefix_, step.game);
    const std::string request_id =
        absl::StrFormat("%08x-0000-4000-8000-%012x", step.move, step.game);
    if (step.move < 0) {
      v1::CreateGameRequest request;
      request.set_game_id(game_id);
      request.set_request_id(request_id);
      sent_[{connection, wire.Start("CreateGame", request.SerializeAsString(),
                                    "1S")}] = step;
      return;
    }
    v1::MoveRequest request;
    request.set_game_id(game_id);
    request.set_player_id(step.move % 2 == 0 ? "X" : "O");
    request.set_request_id(request_id);
    request.set_row(kDraw[step.move] / 3);
    request.set_col(kDraw[step.move] % 3);
    sent_[{connection, wire.Start("Move", request.SerializeAsString(), "1S")}] =
        step;
  }

  void Hear(size_t connection, uint32_t stream, News news) {
    const auto call = sent_.extract({connection, stream});
    if (!call) return;
    Step step = call.mapped();
    // A late call may have been stored, and its retry would be too cheap.
    if (absl::Now() - step.due >= absl::Seconds(1)) return;
    if (news == News::kMessage) {
      ++served_;
      ++step.move;
    }
    if (step.move < std::ssize(kDraw)) ready_.push_back(step);
  }

  const std::string prefix_ = absl::GetFlag(FLAGS_prefix);
  std::deque<RawConnection> connections_;
  absl::flat_hash_map<std::pair<size_t, uint32_t>, Step> sent_;
  std::deque<Step> ready_;
  int64_t games_ = 0;
  int64_t served_ = 0;
  int64_t unsent_ = 0;
};

}  // namespace
}  // namespace tictactoe::bench

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  tictactoe::bench::Flood flood;
  flood.OpenWatches(absl::GetFlag(FLAGS_watches));
  flood.Run(absl::GetFlag(FLAGS_rate), absl::GetFlag(FLAGS_time));
}
