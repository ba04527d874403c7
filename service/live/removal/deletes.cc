#include "service/live/removal/deletes.h"

#include <algorithm>
#include <vector>

#include "base/status_macros.h"
#include "service/referee/match.h"
#include "service/referee/referee.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr int kPage = 256;

}  // namespace

Task<absl::Status> DeleteGame(GameKeeper& keeper, std::string game_id,
                              std::optional<Uid> uid, int64_t expected_version,
                              const Caller& caller) {
  Deletion deletion = {{FamilyOf(game_id)}};
  if (uid) deletion.guard = {game_id, {*uid}};
  // Try again if the game changes between the check and the delete.
  do {
    if (expected_version != 0) {
      CO_ASSIGN_OR_RETURN(const LockedGame game,
                          co_await keeper.Read(game_id, caller));
      if (uid && *uid != game.state().setup->uid) break;
      CO_RETURN_IF_ERROR(WithVersion(
          CheckVersion(game.state(), expected_version), game.state().version));
      deletion.guard = {game_id, game.log().log_end()};
    }
    CO_ASSIGN_OR_RETURN(const bool deleted,
                        co_await keeper.Delete(deletion, caller.key_name));
    if (deleted) co_return absl::OkStatus();
  } while (expected_version != 0);
  co_return GameNotFound(uid ? game_id + " with that uid" : game_id);
}

Task<absl::Status> DeleteMatch(GameKeeper& keeper, std::string match_id,
                               std::optional<Uid> uid, const Caller& caller) {
  Deletion deletion = {{RoundsOf(match_id)}};
  if (uid) {
    CO_ASSIGN_OR_RETURN(const LockedGame last,
                        co_await keeper.ReadMatch(match_id, caller));
    const GameSetup& setup = *last.state().setup;
    if (setup.round->match_uid != *uid)
      co_return MatchNotFound(match_id + " with that uid");
    deletion.guard = {setup.game_id, {setup.uid}};
  }
  CO_ASSIGN_OR_RETURN(const bool deleted,
                      co_await keeper.Delete(deletion, caller.key_name));
  co_return deleted ? absl::OkStatus() : MatchNotFound(match_id);
}

void ExpireGames(GameKeeper& keeper, Store& store, absl::Time cutoff,
                 const std::atomic<bool>& stopping) {
  for (bool progress = true; progress && !stopping;) {
    const auto game_ids = Wait(store.Untouched(cutoff, kPage));
    if (!game_ids.ok() || game_ids->empty()) return;
    std::vector<IdRange> families(game_ids->size());
    std::ranges::transform(*game_ids, families.begin(), FamilyOf);
    const absl::StatusOr<bool> all = Wait(keeper.Delete({families, cutoff}));
    progress = all.value_or(false);
    // If the batch failed, go one by one, so that no game blocks the rest.
    for (size_t i = 0; !all.ok() && i < families.size() && !stopping; ++i) {
      progress |= Wait(keeper.Delete({{families[i]}, cutoff})).value_or(false);
    }
  }
}

}  // namespace tictactoe
