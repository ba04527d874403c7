#include "service/async/task.h"

#include <atomic>
#include <deque>

namespace tictactoe {
namespace {

struct Countdown {
  std::atomic<size_t> left;
  std::coroutine_handle<> awaiter;
};

Detached CountDownAfter(Task<>& task, Countdown& countdown) {
  co_await task;
  if (--countdown.left == 0) Resume(countdown.awaiter);
}

}  // namespace

// Not inlined: a coroutine that moves between threads must not keep the address
// of one thread's queue.
[[gnu::noinline]] void Resume(std::coroutine_handle<> coroutine) {
  thread_local std::deque<std::coroutine_handle<>> ready;
  ready.push_back(coroutine);
  if (ready.size() > 1) return;
  for (; !ready.empty(); ready.pop_front()) ready.front().resume();
}

Task<> WhenAll(std::vector<Task<>> tasks) {
  if (tasks.empty()) co_return;
  Countdown countdown = {tasks.size()};
  co_await Suspend([&](std::coroutine_handle<> self) {
    countdown.awaiter = self;
    // None of them starts before this coroutine has handed back the thread.
    for (Task<>& task : tasks) CountDownAfter(task, countdown);
  });
}

void TaskGroup::Spawn(Task<> task) {
  {
    MutexLock lock(mu_);
    ++running_;
  }
  Run(std::move(task));
}

Detached TaskGroup::Run(Task<> task) {
  // Moved, so that the task's arguments are gone before Join can return.
  co_await Task<>(std::move(task));
  MutexLock lock(mu_);
  if (--running_ == 0) idle_.notify_all();
}

void TaskGroup::Join() {
  MutexLock lock(mu_);
  while (running_ > 0) idle_.wait(mu_);
}

}  // namespace tictactoe
