#include "service/live/retention.h"

#include "service/referee/match.h"

namespace tictactoe {
namespace {

constexpr int kPage = 256;

}  // namespace

void Expire(GameKeeper& keeper, Store& store, absl::Time cutoff,
            const std::atomic<bool>& stopping) {
  for (bool progress = true; std::exchange(progress, false);) {
    const auto game_ids = Wait(store.Untouched(cutoff, kPage));
    if (!game_ids.ok()) return;
    for (const std::string& game_id : *game_ids) {
      if (stopping) return;
      progress |=
          Wait(keeper.Delete(FamilyOf(game_id), cutoff)).value_or(false);
    }
  }
}

}  // namespace tictactoe
