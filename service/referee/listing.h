#ifndef SERVICE_REFEREE_LISTING_H_
#define SERVICE_REFEREE_LISTING_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

// How games are looked up, other than by their id.
namespace tictactoe {

// Status and finality in one value, for lists. The numbers are stored.
enum class Phase : uint8_t {
  kWaiting,
  kInProgress,
  kWin,
  kDraw,
  kFinalWin,
  kFinalDraw,
  kAborted
};
inline constexpr std::array kAllPhases = {
    Phase::kWaiting,  Phase::kInProgress, Phase::kWin,    Phase::kDraw,
    Phase::kFinalWin, Phase::kFinalDraw,  Phase::kAborted};

inline constexpr bool IsFinal(Phase phase) { return phase >= Phase::kFinalWin; }

// What lists find a game by.
struct Listing {
  Phase phase = Phase::kInProgress;
  std::string label;
  std::vector<std::string> player_ids;

  // Calls `visit(player_id, label)` for each filter that matches the game, with
  // "" for "any". An index entry for each makes every filter one range scan.
  template <typename Visit>
  void ForEachFilter(Visit visit) const {
    const auto with_labels = [&](std::string_view player_id) {
      visit(player_id, std::string_view(""));
      if (!label.empty()) visit(player_id, std::string_view(label));
    };
    with_labels("");
    for (const std::string& player_id : player_ids) with_labels(player_id);
  }
};

// A game's place in a list, or in the order of due times.
struct SortKey {
  absl::Time time = absl::UnixEpoch();
  std::string game_id;

  friend auto operator<=>(const SortKey&, const SortKey&) = default;
};

// Where a list starts that has the newest first.
inline SortKey LastKey() { return {absl::FromUnixMicros(INT64_MAX)}; }

struct ListQuery {
  std::string player_id;  // Empty for any, like label.
  std::string label;
  std::vector<Phase> phases = {kAllPhases.begin(), kAllPhases.end()};
  SortKey after;
  int limit = 0;
  // The page also ends with the game that brings it to so many events.
  int64_t enough_events = INT64_MAX;
  bool newest_first = false;  // Then `after` is where it goes back from.
};

// The game ids from `first` to `last`, in byte order.
struct IdRange {
  std::string first;
  std::string last;
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_LISTING_H_
