#include "service/live/quick_match.h"

#include <array>
#include <string>
#include <utility>

#include "base/status_macros.h"
#include "service/live/claims.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

Task<absl::StatusOr<Seated>> Repeat(GameKeeper& keeper,
                                    std::string_view game_id,
                                    std::string_view pool,
                                    const Caller& caller) {
  CO_ASSIGN_OR_RETURN(LockedGame game, co_await keeper.Read(game_id, caller));
  if (PoolOf(game.state().settings()) != pool) {
    co_return Refuse(reason::kRequestIdReused,
                     "this request_id was used with other settings, in game ",
                     game_id);
  }
  CO_RETURN_IF_ERROR(co_await keeper.Confirm());
  co_return Seated{std::move(game), /*repeated=*/true};
}

Task<absl::StatusOr<Seated>> Try(GameKeeper& keeper, const std::string& pool,
                                 const GameSetup& setup,
                                 std::string_view request_id,
                                 const Caller& caller) {
  const std::string& player_id = setup.settings.players[0].id;
  const std::array claims = {TicketOf(player_id, request_id), pool};
  CO_ASSIGN_OR_RETURN(const auto holders, co_await keeper.Holders(claims));
  if (!holders[0].empty())
    co_return co_await Repeat(keeper, holders[0], pool, caller);

  const Command join = {player_id, action::Join{.quick = true}, request_id};
  CO_ASSIGN_OR_RETURN(
      GameKeeper::Written written,
      co_await (holders[1].empty() ? keeper.Create(setup, request_id, caller)
                                   : keeper.Write(holders[1], join, caller)));
  co_return Seated{std::move(written.game), written.repeated};
}

// The game that was found has filled, ended or gone since, or a claim was
// taken.
bool LostARace(const absl::Status& status) {
  return absl::IsAborted(status) || absl::IsNotFound(status) ||
         ReasonOf(status) == reason::kGameFull.name ||
         ReasonOf(status) == reason::kGameOver.name;
}

}  // namespace

Task<absl::StatusOr<Seated>> JoinOrCreate(GameKeeper& keeper, GameSetup setup,
                                          std::string_view request_id,
                                          const Caller& caller) {
  setup.quick = true;
  const std::string pool = PoolOf(setup.settings);
  // No game has such an id. This server's callers take turns, and race only the
  // others'.
  const LockedGame turn = co_await keeper.registry().Lock(pool);
  // Only a claim that has lost its game could use these up.
  for (int tries = 1000; tries > 0; --tries) {
    if (caller.gone) co_return CallerGone();
    absl::StatusOr<Seated> result =
        co_await Try(keeper, pool, setup, request_id, caller);
    if (!LostARace(result.status())) co_return result;
  }
  co_return StoreFailure(absl::UnavailableError(
      "the waiting game can neither be joined nor replaced"));
}

}  // namespace tictactoe
