#include <latch>
#include <numeric>
#include <thread>

#include "service/async/async_lock.h"
#include "service/async/quota.h"
#include "service/async/signal.h"
#include "service/async/task.h"
#include "service/async/thread_pool.h"
#include "service/async/ticker.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

using testing::ElementsAre;

Task<int> Count(int& calls) { co_return ++calls; }

Task<> AppendAfter(Signal& signal, std::string& trace, char mark) {
  co_await signal;
  trace += mark;
}

TEST(TaskTest, RunsOnlyWhenAwaited) {
  int calls = 0;
  {
    const Task<int> dropped = Count(calls);
  }
  EXPECT_EQ(Wait(Count(calls)), 1);
}

TEST(TaskTest, WhenAllEndsAfterTheLastInWhateverOrder) {
  std::array<Signal, 2> signals;
  std::string trace;
  std::vector<Task<>> tasks;
  tasks.push_back(AppendAfter(signals[0], trace, 'a'));
  tasks.push_back(AppendAfter(signals[1], trace, 'b'));
  TaskGroup group;
  group.Spawn([](Task<> all, std::string& kept) -> Task<> {
    co_await all;
    co_await WhenAll({});
    kept += '.';
  }(WhenAll(std::move(tasks)), trace));
  signals[1].Notify();
  EXPECT_EQ(trace, "b");
  signals[0].Notify();
  EXPECT_EQ(trace, "ba.");
}

TEST(TaskTest, OneThatAnotherWakesWaitsUntilTheWakerHasFinished) {
  Signal signal;
  std::string trace;
  TaskGroup group;
  group.Spawn(AppendAfter(signal, trace, 'b'));
  Wait([](Signal& wake, std::string& kept) -> Task<> {
    wake.Notify();
    kept += 'a';
    co_return;
  }(signal, trace));
  EXPECT_EQ(trace, "ab");
}

TEST(SignalTest, KeepsOneNotificationForTheNextWait) {
  Signal signal;
  std::string trace;
  signal.Notify();
  signal.Notify();
  TaskGroup group;
  group.Spawn(AppendAfter(signal, trace, 'a'));
  group.Spawn(AppendAfter(signal, trace, 'b'));
  EXPECT_EQ(trace, "a");
  signal.Notify();
  EXPECT_EQ(trace, "ab");
}

Task<> NoteUnder(AsyncLock& lock, std::vector<int>& order, int number,
                 ThreadPool* move_to = nullptr) {
  co_await AsyncLock::Acquire(lock);
  if (move_to != nullptr) co_await move_to->Enter();
  order.push_back(number);
  lock.Release();
}

TEST(AsyncLockTest, ServesALongQueueInOrderWithoutGrowingTheStack) {
  AsyncLock lock;
  Wait([](AsyncLock& held) -> Task<> {
    co_await AsyncLock::Acquire(held);
  }(lock));
  std::vector<int> order;
  TaskGroup group;
  for (int i = 0; i < 200'000; ++i) group.Spawn(NoteUnder(lock, order, i));
  EXPECT_TRUE(order.empty());
  lock.Release();
  EXPECT_EQ(order.size(), 200'000);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST(AsyncLockTest, ExcludesAcrossThreads) {
  AsyncLock lock;
  ThreadPool pool("test", 4);
  std::vector<int> order;
  TaskGroup group;
  std::vector<std::jthread> rivals(4);
  for (std::jthread& rival : rivals) {
    rival = std::jthread([&] {
      for (int i = 0; i < 1000; ++i)
        group.Spawn(NoteUnder(lock, order, 1, &pool));
    });
  }
  rivals.clear();
  group.Join();
  EXPECT_EQ(std::accumulate(order.begin(), order.end(), 0), 4000);
}

TEST(ThreadPoolTest, UsesAllItsThreadsAndRunsWhatIsQueuedBeforeItGoes) {
  std::latch together(3);
  std::array<int, 3> visits = {};
  TaskGroup group;
  {
    ThreadPool pool("test", 3);
    for (int i = 0; i < 3; ++i) {
      group.Spawn(
          [](ThreadPool& threads, std::latch& all, auto& counts) -> Task<> {
            co_await threads.Enter();
            all.arrive_and_wait();
            ++counts.at(ThreadPool::ThreadIndex());
          }(pool, together, visits));
    }
  }
  EXPECT_THAT(visits, ElementsAre(1, 1, 1));
}

TEST(TickerTest, TicksWhenAskedAndThenAsItsTicksSay) {
  std::latch done(3);
  int ticks = 0;
  {
    Ticker ticker("test", absl::InfiniteDuration(), [&] {
      done.count_down();
      return ++ticks < 3 ? absl::ZeroDuration() : absl::InfiniteDuration();
    });
    ticker.TickWithin(absl::Milliseconds(1));
    ticker.TickWithin(absl::Hours(1));
    done.wait();
  }
  EXPECT_EQ(ticks, 3);
}

TEST(QuotaTest, ARefusalTakesNoPlace) {
  Quota quota(1);
  Quota::Slot only = quota.TryTake();
  EXPECT_EQ(quota.TryTake(), nullptr);
  EXPECT_EQ(quota.used(), 1);
  only.reset();
  EXPECT_NE(quota.TryTake(), nullptr);
}

}  // namespace
}  // namespace tictactoe::test
