#ifndef SERVICE_LIVE_PAGE_H_
#define SERVICE_LIVE_PAGE_H_

#include <optional>
#include <vector>

#include "service/referee/game_state.h"
#include "service/store/store.h"

namespace tictactoe {

// One page of a list of games.
struct Page {
  std::vector<GameState> games;  // A damaged one is left out.
  std::optional<SortKey> next;   // To go on after; unset on the last page.
};

// Reads past the registry, so that paging unloads nothing.
Task<absl::StatusOr<Page>> ReadPage(Store& store, ListQuery query);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_PAGE_H_
