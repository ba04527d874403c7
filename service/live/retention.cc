#include "service/live/retention.h"

#include <algorithm>
#include <vector>

#include "service/referee/match.h"

namespace tictactoe {
namespace {

constexpr int kPage = 256;

}  // namespace

void Expire(GameKeeper& keeper, Store& store, absl::Time cutoff,
            const std::atomic<bool>& stopping) {
  for (bool progress = true; progress && !stopping;) {
    const auto game_ids = Wait(store.Untouched(cutoff, kPage));
    if (!game_ids.ok() || game_ids->empty()) return;
    std::vector<IdRange> families(game_ids->size());
    std::ranges::transform(*game_ids, families.begin(), FamilyOf);
    const absl::StatusOr<bool> all = Wait(keeper.Delete(families, cutoff));
    progress = all.value_or(false);
    // One that cannot be deleted must not keep the others.
    for (size_t i = 0; !all.ok() && i < families.size() && !stopping; ++i) {
      progress |= Wait(keeper.Delete({families[i]}, cutoff)).value_or(false);
    }
  }
}

}  // namespace tictactoe
