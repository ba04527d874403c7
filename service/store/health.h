#ifndef SERVICE_STORE_HEALTH_H_
#define SERVICE_STORE_HEALTH_H_

#include <atomic>

#include "absl/log/log.h"
#include "absl/status/status.h"

namespace tictactoe {

// Whether a store works, logged once at each change. Thread-safe.
class Health {
 public:
  bool ok() const { return ok_; }

  void Report(const absl::Status& status) {
    if (ok_.exchange(status.ok()) == status.ok()) return;
    if (status.ok()) {
      LOG(INFO) << "the store works again";
    } else {
      LOG(ERROR) << "the store is unavailable: " << status.message();
    }
  }

 private:
  std::atomic<bool> ok_ = true;
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_HEALTH_H_
