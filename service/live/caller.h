#ifndef SERVICE_LIVE_CALLER_H_
#define SERVICE_LIVE_CALLER_H_

#include <atomic>
#include <optional>

#include "service/async/signal.h"
#include "service/referee/uid.h"

namespace tictactoe {

// Whoever is waiting for an answer.
struct Caller {
  // The caller has cancelled or timed out. Safe from any thread.
  void Leave() {
    gone = true;
    wake.Notify();
  }

  // The only game or match that the caller's credentials are good for.
  struct Binding {
    Uid uid = {};
    bool to_match = false;
  };

  std::optional<Binding> binding;
  std::atomic<bool> gone = false;
  Signal wake;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_CALLER_H_
