#ifndef SERVICE_LIVE_CALLER_H_
#define SERVICE_LIVE_CALLER_H_

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "service/async/signal.h"
#include "service/referee/tokens.h"

namespace tictactoe {

// Whoever is waiting for an answer.
struct Caller {
  // The caller has cancelled or timed out. Safe from any thread.
  void Leave() {
    gone = true;
    wake.Notify();
  }

  // Whether the same player has had many calls under way. If so, an overload
  // that refuses this call may be the player's own doing.
  bool floods() const { return overlapped != nullptr && *overlapped; }

  // The label that a list is for. A token for one label sees no other.
  std::string LabelFor(const std::string& asked) const {
    return grant ? std::string(grant->label()) : asked;
  }

  // The ids that must be kept from this caller when it reads the game's past.
  std::vector<std::string> HiddenIn(const GameState& latest) const {
    return grant ? Departed(latest) : std::vector<std::string>();
  }

  const std::atomic<bool>* overlapped = nullptr;
  // If this becomes true, the call's waits end with BAD_CREDENTIALS.
  const std::atomic<bool>* key_withdrawn = nullptr;
  std::string key_name;        // If it brought an API key.
  std::optional<Grant> grant;  // If it brought a token.
  std::atomic<bool> gone = false;
  Signal wake;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_CALLER_H_
