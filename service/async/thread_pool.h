#ifndef SERVICE_ASYNC_THREAD_POOL_H_
#define SERVICE_ASYNC_THREAD_POOL_H_

#include <coroutine>
#include <cstdint>
#include <deque>
#include <span>
#include <thread>
#include <vector>

#include "service/async/mutex.h"
#include "service/async/task.h"

namespace tictactoe {

// A fixed number of threads that run coroutines in order of arrival.
class ThreadPool {
 public:
  enum class Priority : uint8_t { kNormal, kBackground };

  // `name` shows in top and gdb; at most 15 characters.
  ThreadPool(const char* name, int threads,
             Priority priority = Priority::kNormal);

  // Runs what is queued, then joins.
  ~ThreadPool();

  // `co_await pool.Enter()` moves the coroutine to one of the pool's threads.
  auto Enter() {
    return Suspend([this](std::coroutine_handle<> self) { Post({&self, 1}); });
  }

  void Post(std::span<const std::coroutine_handle<>> coroutines);

  // Which of its pool's threads this is, from 0; for state kept per thread.
  static int ThreadIndex();

 private:
  std::coroutine_handle<> Next();

  Mutex mu_;
  CondVar work_;
  std::deque<std::coroutine_handle<>> queue_ ABSL_GUARDED_BY(mu_);
  bool stopping_ ABSL_GUARDED_BY(mu_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_THREAD_POOL_H_
