#ifndef SERVICE_REFEREE_TOKENS_H_
#define SERVICE_REFEREE_TOKENS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "service/referee/game_state.h"

namespace tictactoe {

// Whether a token still holds, as pure functions.

// The order is stored.
enum class Scope : uint8_t { kGame, kMatch, kLabel, kAllGames };

// What a token stands for.
struct Grant {
  bool wide() const { return scope >= Scope::kLabel; }
  bool spectator() const { return player_id.empty(); }
  std::string_view label() const {
    return scope == Scope::kLabel ? id : std::string_view();
  }

  Scope scope = Scope::kGame;
  Uid uid = {};    // Of the game or match, whose id can be used again.
  std::string id;  // The id of the game or match, or the label.
  std::string player_id;
  std::optional<absl::Time> expiry;
  // The store's count of revocations, and the game's of departures, when the
  // token was made. Only later ones end it.
  int64_t revocations = 0;
  int64_t departures = 0;
  int64_t serial = 0;  // Tells one spectator from another.

  friend bool operator==(const Grant&, const Grant&) = default;
};

// A revocation in one game. A match's rounds all have the same list of these.
struct Revocation {
  std::string player_id;  // Empty for the spectators.
  std::string round_id;   // Set if it is only for that round.
  std::string request_id;
  int64_t number = 0;
};

// For one game or match. Release 1 counted revocations for each game, so its
// numbers go up to this one, and the store's count starts here.
inline constexpr int kMaxRevocations = 1000;

// What the server's own bots move with. It holds only for the game with that
// uid, never for a later one with the same id, and no revocation ends it.
inline Grant GrantForBots(const Uid& uid) {
  return {.uid = uid, .revocations = INT64_MAX};
}

// Whether the game is in the token's scope, or was until its player left.
bool IsFor(const Grant& grant, const GameState& state);
// The refusal for any other game. It does not say whether that game exists.
absl::Status NotFor(const Grant& grant);

absl::Status TokenRevoked();
absl::Status RevocationIdReused();
absl::Status CheckNotExpired(const Grant& grant, absl::Time now);
absl::Status CheckNotRevoked(const Grant& grant, std::string_view game_id,
                             std::span<const Revocation> revocations);
absl::Status CheckNotDeparted(const Grant& grant, const GameState& state);

// Those who gave up their seat in the game. No token may learn who they were.
std::vector<std::string> Departed(const GameState& latest);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_TOKENS_H_
