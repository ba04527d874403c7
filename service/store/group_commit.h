#ifndef SERVICE_STORE_GROUP_COMMIT_H_
#define SERVICE_STORE_GROUP_COMMIT_H_

#include <coroutine>
#include <functional>
#include <span>
#include <vector>

#include "service/async/thread_pool.h"
#include "service/store/store.h"

namespace tictactoe {

// One writer thread that commits all the appends that have queued, across
// games. It needs no timer: a batch is whatever came during the last commit.
class GroupCommit {
 public:
  struct Pending {
    const Write& write;
    const Write* sequel;
    absl::Status result;
  };
  using Batch = std::span<Pending* const>;

  // `commit` runs on the writer thread, and sets each result.
  GroupCommit(std::function<void(Batch)> commit, CommitObserver observer)
      : commit_(std::move(commit)), observer_(std::move(observer)) {}

  Task<absl::Status> Append(const Write& write, const Write* sequel);

  // For other work that must not overlap with a commit.
  ThreadPool& writer() { return writer_; }
  // Where such work goes on afterwards.
  ThreadPool& replies() { return replies_; }

 private:
  Detached Flush();

  const std::function<void(Batch)> commit_;
  const CommitObserver observer_;
  Mutex mu_;
  std::vector<Pending*> queue_ ABSL_GUARDED_BY(mu_);
  std::vector<std::coroutine_handle<>> waiters_ ABSL_GUARDED_BY(mu_);
  // Callers go on here, so that their replies overlap with the next commit.
  ThreadPool replies_{"store-replies", 1};
  ThreadPool writer_{"store-writer", 1};
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_GROUP_COMMIT_H_
