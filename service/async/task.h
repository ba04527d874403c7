#ifndef SERVICE_ASYNC_TASK_H_
#define SERVICE_ASYNC_TASK_H_

#include <coroutine>
#include <cstdlib>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "service/async/mutex.h"

namespace tictactoe {

// Continues a coroutine on this thread: at once, or, when called from within
// another, as soon as that one suspends or ends. So a chain of hand-overs does
// not grow the stack. A waker that is no coroutine runs it under its own locks.
void Resume(std::coroutine_handle<> coroutine);

namespace internal {

template <typename T>
struct Result {
  void return_value(T returned) { value.emplace(std::move(returned)); }
  T Take() { return *std::move(value); }
  std::optional<T> value;
};

template <>
struct Result<void> {
  void return_void() {}
  void Take() {}
};

}  // namespace internal

// Work that may wait without holding a thread. It starts when it is awaited,
// and goes on on whichever thread ends its wait. What it takes by reference or
// as a view must outlive it, as is the case in `co_await Work(argument)`.
template <typename T = void>
class [[nodiscard, clang::coro_await_elidable]] Task {
 public:
  struct promise_type : internal::Result<T> {
    struct ResumeAwaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(
          std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().awaiter;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeAwaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::abort(); }

    std::coroutine_handle<> awaiter;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiter) {
    handle_.promise().awaiter = awaiter;
    return handle_;
  }
  T await_resume() { return handle_.promise().Take(); }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// The return type of a coroutine that nobody awaits. Calling it starts it, as
// Resume would, and it frees itself.
struct Detached {
  struct promise_type {
    struct Start : std::suspend_always {
      void await_suspend(std::coroutine_handle<> self) { Resume(self); }
    };

    Detached get_return_object() { return {}; }
    Start initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

// Awaitable: suspends, then gives `park` the coroutine to resume later. Another
// thread may do so before `park` has returned.
template <typename Park>
struct Suspend : std::suspend_always {
  explicit Suspend(Park function) : park(std::move(function)) {}
  void await_suspend(std::coroutine_handle<> self) {
    // The awaiter lives in the coroutine's frame, which may be gone by then.
    Park on_the_stack = std::move(park);
    on_the_stack(self);
  }
  Park park;
};

// Runs the tasks side by side, and ends when they all have.
Task<> WhenAll(std::vector<Task<>> tasks);

// The same, for their results in order.
template <typename T>
Task<std::vector<T>> WhenAll(std::vector<Task<T>> tasks) {
  std::vector<T> results(tasks.size());
  std::vector<Task<>> keeping;
  keeping.reserve(tasks.size());
  for (size_t i = 0; i < tasks.size(); ++i) {
    keeping.push_back([](Task<T>& task, T& result) -> Task<> {
      result = co_await task;
    }(tasks[i], results[i]));
  }
  co_await WhenAll(std::move(keeping));
  co_return results;
}

// Background tasks that must end before their owner does. Thread-safe.
class TaskGroup {
 public:
  ~TaskGroup() { Join(); }

  void Spawn(Task<> task);

  // Blocks until no task is left. Not for use within a coroutine.
  void Join();

 private:
  Detached Run(Task<> task);

  Mutex mu_;
  CondVar idle_;
  int running_ ABSL_GUARDED_BY(mu_) = 0;
};

// Blocks until the task has ended. Not for use within a coroutine.
template <typename T>
T Wait(Task<T> task) {
  TaskGroup group;
  if constexpr (std::is_void_v<T>) {
    group.Spawn(std::move(task));
  } else {
    internal::Result<T> result;
    group.Spawn([](Task<T> work, internal::Result<T>& out) -> Task<> {
      out.return_value(co_await work);
    }(std::move(task), result));
    group.Join();
    return result.Take();
  }
}

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_TASK_H_
