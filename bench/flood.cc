// Offers ordinary calls at a fixed rate, whatever becomes of them, and prints
// how many were served within their deadline of a second, as a line of JSON.

#include <semaphore.h>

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
  LibraryCallers() : threads_(absl::GetFlag(FLAGS_threads)) {
    sem_init(&offered_, 0, 0);
    for (std::jthread& thread : threads_)
      thread = std::jthread([this] {
        while (CallNext()) {
        }
      });
  }
  ~LibraryCallers() {
    for (size_t i = 0; i < threads_.size(); ++i) sem_post(&offered_);
  }

  void Offer(absl::Time now) {
    if (under_way_ >= std::ssize(threads_)) return;
    ++under_way_;
    const std::scoped_lock lock(mu_);
    steps_.push_back(traffic_.Next(now));
    ++unannounced_;
  }
  void Poll() {
    for (; unannounced_ > 0; --unannounced_) sem_post(&offered_);
  }

  int64_t under_way() const { return under_way_; }
  int64_t served() {
    const std::scoped_lock lock(mu_);
    return traffic_.served();
  }

 private:
  bool CallNext() {
    sem_wait(&offered_);
    std::unique_lock lock(mu_);
    if (steps_.empty()) return false;
    const Traffic::Step step = steps_.front();
    steps_.pop_front();
    lock.unlock();
    const bool ok = step.move < 0
                        ? client_.CreateGame(traffic_.Creation(step)).ok()
                        : client_.Move(traffic_.Move(step)).ok();
    lock.lock();
    traffic_.Ended(step, ok);
    --under_way_;
    return true;
  }

  const client::Client client_ = *client::Client::Create(
      {.server = absl::StrCat("127.0.0.1:", absl::GetFlag(FLAGS_port)),
       .deadline = absl::Seconds(1)});
  std::mutex mu_;
  Traffic traffic_{absl::GetFlag(FLAGS_prefix)};
  std::deque<Traffic::Step> steps_;
  std::atomic<int64_t> under_way_ = 0;
  int unannounced_ = 0;
  sem_t offered_;  // std::counting_semaphore would wake all who wait.
  std::vector<std::jthread> threads_;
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
