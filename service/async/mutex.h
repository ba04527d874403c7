#ifndef SERVICE_ASYNC_MUTEX_H_
#define SERVICE_ASYNC_MUTEX_H_

#include <condition_variable>
#include <mutex>

#include "absl/base/thread_annotations.h"

namespace tictactoe {

// std::mutex with the annotations that let the compiler check locking. Unlike
// the toolchain's absl::Mutex, it is visible to ThreadSanitizer. Never hold one
// across a co_await.
class ABSL_LOCKABLE Mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { mu_.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { mu_.unlock(); }

 private:
  std::mutex mu_;
};

class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mu) ABSL_EXCLUSIVE_LOCK_FUNCTION(mu) : mu_(mu) {
    mu_.lock();
  }
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() ABSL_UNLOCK_FUNCTION() { mu_.unlock(); }

 private:
  Mutex& mu_;
};

using CondVar = std::condition_variable_any;

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_MUTEX_H_
