#include "service/async/thread_pool.h"

#include <pthread.h>

#include "service/async/cpu.h"

namespace tictactoe {
namespace {

thread_local int thread_index = 0;

}  // namespace

ThreadPool::ThreadPool(const char* name, int threads, Priority priority) {
  for (int index = 0; index < threads; ++index) {
    threads_.emplace_back([=, this] {
      thread_index = index;
      pthread_setname_np(pthread_self(), name);
      if (priority == Priority::kBackground) BecomeBackgroundThread(name);
      while (const std::coroutine_handle<> next = Next()) Resume(next);
    });
  }
}

ThreadPool::~ThreadPool() {
  MutexLock lock(mu_);
  stopping_ = true;
  work_.notify_all();
}

void ThreadPool::Post(std::span<const std::coroutine_handle<>> coroutines) {
  MutexLock lock(mu_);
  queue_.insert(queue_.end(), coroutines.begin(), coroutines.end());
  // Under the lock: once it is released, the work may end and the pool with it.
  work_.notify_one();
}

[[gnu::noinline]] int ThreadPool::ThreadIndex() { return thread_index; }

std::coroutine_handle<> ThreadPool::Next() {
  MutexLock lock(mu_);
  while (queue_.empty() && !stopping_) work_.wait(mu_);
  if (queue_.empty()) return {};
  const std::coroutine_handle<> next = queue_.front();
  queue_.pop_front();
  return next;
}

}  // namespace tictactoe
