#include "service/live/removal/deletes.h"

#include <algorithm>
#include <vector>

#include "base/status_macros.h"
#include "service/live/log/claims.h"
#include "service/live/log/record.h"
#include "service/referee/match.h"
#include "service/referee/referee.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr int kPage = 256;

// What a game's deletion leaves behind.
struct Remains {
  std::vector<std::string> claims;
  bool may_grow = false;  // With the game's next event.
};

// It takes what can be read, so that a damaged game can be deleted too.
Remains RemainsOf(const StoredGame& game) {
  Remains remains;
  std::string_view records = game.records;
  for (int64_t version = 1; version == 1 || remains.may_grow; ++version) {
    const absl::StatusOr<Event> event = DecodeRecord(records, version);
    if (!event.ok()) break;
    if (std::string name = SpentName(*event); !name.empty())
      remains.claims.push_back(std::move(name));
    // Quick match seats players until the first move.
    if (const auto* created = std::get_if<event::Created>(&event->change))
      remains.may_grow = created->setup->quick;
    if (std::holds_alternative<event::Moved>(event->change))
      remains.may_grow = false;
  }
  return remains;
}

// The game that was created by a request: itself, or its match's first round.
std::string HeadOf(std::string_view game_id) {
  return IsRoundId(game_id) ? RoundId(MatchOf(game_id), 1)
                            : std::string(game_id);
}

// Deletes the game or its match. False if it is not there as `expected`.
Task<absl::StatusOr<bool>> DeleteFamily(GameKeeper& keeper, std::string head,
                                        std::optional<LogEnd> expected,
                                        const Caller& caller) {
  while (true) {
    const absl::StatusOr<StoredGame> game = co_await keeper.Inspect(head);
    if (absl::IsUnavailable(game.status()))
      co_return StoreFailure(game.status());
    Deletion deletion = {{FamilyOf(head)}};
    if (expected) deletion.guard = {head, *expected};
    if (absl::IsNotFound(game.status()) ||
        (game.ok() && expected && !deletion.guard->HoldsFor(game->log_end))) {
      CO_RETURN_IF_ERROR(co_await keeper.Confirm());
      co_return false;
    }
    if (game.ok()) {
      const auto [claims, may_grow] = RemainsOf(*game);
      deletion.leaves = {claims};
      deletion.guard = {head, game->log_end};
      if (!may_grow)
        deletion.guard->log_end.version = expected.value_or(LogEnd()).version;
    }
    CO_ASSIGN_OR_RETURN(const bool deleted,
                        co_await keeper.Delete(deletion, caller.key_name));
    if (deleted || !game.ok()) co_return deleted;
  }
}

// Returns whether anything was deleted.
Task<absl::StatusOr<bool>> DeleteUntouched(
    GameKeeper& keeper, std::span<const std::string> game_ids,
    absl::Time cutoff) {
  std::vector<std::string> heads(game_ids.size());
  std::ranges::transform(game_ids, heads.begin(), HeadOf);
  std::vector<Task<absl::StatusOr<StoredGame>>> reads;
  reads.reserve(heads.size());
  for (const std::string& head : heads) reads.push_back(keeper.Inspect(head));
  const auto games = co_await WhenAll(std::move(reads));
  Deletion deletion = {.cutoff = cutoff};
  for (size_t i = 0; i < games.size(); ++i) {
    if (absl::IsUnavailable(games[i].status())) co_return games[i].status();
    deletion.ranges.push_back(FamilyOf(heads[i]));
    deletion.leaves.push_back(
        RemainsOf(games[i].value_or(StoredGame())).claims);
  }
  co_return co_await keeper.Delete(std::move(deletion));
}

}  // namespace

Task<absl::Status> DeleteGame(GameKeeper& keeper, std::string game_id,
                              std::optional<Uid> uid, int64_t expected_version,
                              const Caller& caller) {
  std::optional<LogEnd> expected;
  if (uid) expected = LogEnd{*uid};
  // Try again if the game changes between the check and the delete.
  do {
    if (expected_version != 0) {
      CO_ASSIGN_OR_RETURN(const LockedGame game,
                          co_await keeper.Read(game_id, caller));
      if (uid && *uid != game.state().setup->uid) break;
      CO_RETURN_IF_ERROR(WithVersion(
          CheckVersion(game.state(), expected_version), game.state().version));
      expected = game.log().log_end();
    }
    CO_ASSIGN_OR_RETURN(
        const bool deleted,
        co_await DeleteFamily(keeper, game_id, expected, caller));
    if (deleted) co_return absl::OkStatus();
  } while (expected_version != 0);
  co_return GameNotFound(uid ? game_id + " with that uid" : game_id);
}

Task<absl::Status> DeleteMatch(GameKeeper& keeper, std::string match_id,
                               std::optional<Uid> uid, const Caller& caller) {
  const std::string head = RoundId(match_id, 1);
  std::optional<LogEnd> expected;
  if (uid) {
    const absl::StatusOr<LockedGame> first = co_await keeper.Read(head, caller);
    if (absl::IsNotFound(first.status())) co_return MatchNotFound(match_id);
    CO_RETURN_IF_ERROR(first.status());
    const GameSetup& setup = *first->state().setup;
    if (setup.round->match_uid != *uid)
      co_return MatchNotFound(match_id + " with that uid");
    expected = LogEnd{setup.uid};
  }
  CO_ASSIGN_OR_RETURN(const bool deleted,
                      co_await DeleteFamily(keeper, head, expected, caller));
  co_return deleted ? absl::OkStatus() : MatchNotFound(match_id);
}

void ExpireGames(GameKeeper& keeper, Store& store, absl::Time cutoff,
                 const std::atomic<bool>& stopping) {
  for (bool progress = true; progress && !stopping;) {
    const auto game_ids = Wait(store.Untouched(cutoff, kPage));
    if (!game_ids.ok() || game_ids->empty()) return;
    const absl::StatusOr<bool> all =
        Wait(DeleteUntouched(keeper, *game_ids, cutoff));
    progress = all.value_or(false);
    // If the batch failed, go one by one, so that no game blocks the rest.
    for (size_t i = 0; !all.ok() && i < game_ids->size() && !stopping; ++i) {
      progress |= Wait(DeleteUntouched(keeper, {&(*game_ids)[i], 1}, cutoff))
                      .value_or(false);
    }
  }
}

}  // namespace tictactoe
