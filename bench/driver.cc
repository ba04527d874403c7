#include "bench/driver.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "absl/log/check.h"

namespace tictactoe::bench {

using Clock = std::chrono::steady_clock;

Driver::Driver(const std::vector<std::string>& servers, bool hop) : hop_(hop) {
  for (const std::string& server : servers) {
    const auto channel =
        grpc::CreateChannel(server, grpc::InsecureChannelCredentials());
    CHECK(
        channel->WaitForConnected(std::chrono::system_clock::now() + timeout_))
        << server;
    stubs_.push_back(v1::GameService::NewStub(channel));
  }
}

Clock::time_point Driver::DueTime(int64_t index) const {
  if (rate_ == 0) return Clock::now();
  return start_ + std::chrono::nanoseconds(
                      std::llround(1e9 * static_cast<double>(index) / rate_));
}

std::vector<double> Driver::Run(int64_t calls, int lanes, double rate,
                                const Script& script) {
  lanes_ = lanes;
  rate_ = rate;
  start_ = Clock::now();
  std::vector<std::atomic_flag> busy(lanes);
  const std::jthread starter([&] {
    for (int64_t index = 0;
         index < (rate > 0 ? calls : std::min<int64_t>(lanes, calls));
         ++index) {
      std::this_thread::sleep_until(DueTime(index));
      busy[index % lanes].wait(true);
      busy[index % lanes].test_and_set();
      script(index);
    }
  });

  std::vector<double> latencies(calls);
  for (double& latency : latencies) {
    void* tag = nullptr;
    bool ok = false;
    CHECK(queue_.Next(&tag, &ok) && ok);
    const std::unique_ptr<Call> call(static_cast<Call*>(tag));
    latency =
        std::chrono::duration<double, std::micro>(Clock::now() - call->due)
            .count();
    call->Check();
    if (rate > 0) {
      busy[call->index % lanes].clear();
      busy[call->index % lanes].notify_one();
    } else if (call->index + lanes < calls) {
      script(call->index + lanes);
    }
  }
  std::ranges::sort(latencies);
  return latencies;
}

}  // namespace tictactoe::bench
