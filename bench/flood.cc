// Offers ordinary calls at a fixed rate, whatever becomes of them, and prints
// how many were served within their deadline of a second, as a line of JSON.

#include <semaphore.h>
#include <sys/prctl.h>

#include <deque>
#include <iostream>
#include <mutex>
#include <thread>

#include "absl/container/flat_hash_map.h"
#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/log/check.h"
#include "bench/raw_connection.h"
#include "bench/traffic.h"
#include "client/client.h"

ABSL_FLAG(int, port, 0, "On loopback");
ABSL_FLAG(std::string, prefix, "g", "Of the games' ids");
ABSL_FLAG(int, connections, 4, "Without --threads");
ABSL_FLAG(int, threads, 0, "Call through the C++ library, from so many");
ABSL_FLAG(double, rate, 0, "Calls a second; 0 keeps --lanes calls under way");
ABSL_FLAG(int, lanes, 512, "Without --rate");
ABSL_FLAG(absl::Duration, time, absl::Seconds(5), "How long it goes on");
ABSL_FLAG(int, watches, 0, "Held open meanwhile, all on the first connection");

namespace tictactoe::bench {
namespace {

using News = RawConnection::News;

// Gives up a call for which its connection has no room.
class RawCallers {
 public:
  RawCallers() {
    for (int i = 0; i < absl::GetFlag(FLAGS_connections); ++i)
      connections_.emplace_back(absl::GetFlag(FLAGS_port));
    RawConnection& first = connections_.front();
    // It is a WatchGameRequest too.
    v1::CreateGameRequest game;
    game.set_game_id(absl::GetFlag(FLAGS_prefix) + "watched");
    first.Start("CreateGame", game.SerializeAsString(), "");
    const int watches = absl::GetFlag(FLAGS_watches);
    for (int started = 0, heard = -1; heard < watches;) {
      for (; heard >= 0 && started < watches && first.has_room(); ++started) {
        first.Start("WatchGame", game.SerializeAsString(), "");
      }
      first.Exchange([&](uint32_t stream, News news) {
        if (news == News::kMessage) ++heard;
        CHECK(news == News::kMessage || stream == 1) << "a watch ended";
      });
    }
  }

  void Offer(absl::Time now) {
    const size_t index = turn_++ % connections_.size();
    RawConnection& connection = connections_[index];
    if (!connection.has_room()) return;
    const Traffic::Step step = traffic_.Next(now);
    const uint32_t stream =
        step.move < 0
            ? connection.Start("CreateGame",
                               traffic_.Creation(step).SerializeAsString(),
                               "1S")
            : connection.Start("Move", traffic_.Move(step).SerializeAsString(),
                               "1S");
    sent_[{index, stream}] = step;
  }

  void Poll() {
    for (size_t index = 0; index < connections_.size(); ++index) {
      connections_[index].Exchange([&](uint32_t stream, News news) {
        if (const auto call = sent_.extract({index, stream}))
          traffic_.Ended(call.mapped(), news == News::kMessage);
      });
    }
  }

  int64_t under_way() const { return std::ssize(sent_); }
  int64_t served() const { return traffic_.served(); }

 private:
  Traffic traffic_{absl::GetFlag(FLAGS_prefix)};
  std::deque<RawConnection> connections_;
  size_t turn_ = 0;
  absl::flat_hash_map<std::pair<size_t, uint32_t>, Traffic::Step> sent_;
};

// Hands every call to the library, on a thread of its own. One for which no
// thread is left counts as offered and not served.
class LibraryCallers {
 public:
  LibraryCallers() {
    // Since Linux 6.17 a process's table of futexes is sized for its cores, and
    // thousands of sleeping threads would make every wake-up slow.
    constexpr int kFutexHash = 78;
    prctl(kFutexHash, /*set slots*/ 1, 1 << 16, 0, 0);
    for (int i = 0; i < absl::GetFlag(FLAGS_threads); ++i) {
      Worker& worker = workers_.emplace_back();
      worker.thread = std::jthread([&] { Work(worker); });
      idle_.push_back(&worker);
    }
  }
  ~LibraryCallers() {
    while (under_way() > 0) absl::SleepFor(absl::Milliseconds(10));
    for (Worker& worker : workers_) sem_post(&worker.go);
  }

  void Offer(absl::Time now) {
    std::unique_lock lock(mu_);
    if (idle_.empty()) return;
    Worker& worker = *idle_.back();
    idle_.pop_back();
    worker.step = traffic_.Next(now);
    lock.unlock();
    sem_post(&worker.go);
  }
  void Poll() {}

  int64_t under_way() {
    const std::scoped_lock lock(mu_);
    return std::ssize(workers_) - std::ssize(idle_);
  }
  int64_t served() {
    const std::scoped_lock lock(mu_);
    return traffic_.served();
  }

 private:
  struct Worker {
    Worker() { sem_init(&go, 0, 0); }

    sem_t go;                           // std::binary_semaphore spins.
    std::optional<Traffic::Step> step;  // Unset at the end.
    std::jthread thread;
  };

  void Work(Worker& worker) {
    for (sem_wait(&worker.go); worker.step; sem_wait(&worker.go)) {
      const Traffic::Step step = *std::exchange(worker.step, std::nullopt);
      const bool ok = step.move < 0
                          ? client_.CreateGame(traffic_.Creation(step)).ok()
                          : client_.Move(traffic_.Move(step)).ok();
      const std::scoped_lock lock(mu_);
      traffic_.Ended(step, ok);
      idle_.push_back(&worker);
    }
  }

  const client::Client client_ = *client::Client::Create(
      {.server = absl::StrCat("127.0.0.1:", absl::GetFlag(FLAGS_port)),
       .deadline = absl::Seconds(1)});
  std::mutex mu_;
  Traffic traffic_{absl::GetFlag(FLAGS_prefix)};
  std::vector<Worker*> idle_;
  std::deque<Worker> workers_;
};

template <typename Callers>
void Run() {
  Callers callers;
  const double rate = absl::GetFlag(FLAGS_rate);
  const absl::Duration time = absl::GetFlag(FLAGS_time);
  const absl::Time start = absl::Now();
  int64_t offered = 0;
  for (absl::Time now = start; now < start + time; now = absl::Now()) {
    const int64_t wanted =
        rate > 0 ? std::llround(rate * absl::ToDoubleSeconds(now - start))
                 : offered + absl::GetFlag(FLAGS_lanes) - callers.under_way();
    for (; offered < wanted; ++offered) callers.Offer(now);
    callers.Poll();
    absl::SleepFor(absl::Microseconds(500));
  }
  std::cout << absl::StrFormat(
                   R"({"offered": %d, "accepted": %d, "seconds": %f})", offered,
                   callers.served(), absl::ToDoubleSeconds(absl::Now() - start))
            << '\n';
}

}  // namespace
}  // namespace tictactoe::bench

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  if (absl::GetFlag(FLAGS_threads) > 0) {
    tictactoe::bench::Run<tictactoe::bench::LibraryCallers>();
  } else {
    tictactoe::bench::Run<tictactoe::bench::RawCallers>();
  }
}
