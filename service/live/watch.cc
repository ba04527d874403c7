#include "service/live/watch.h"

#include <utility>

#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// For a game that was read before: one that now has its id is not it.
Task<absl::StatusOr<LockedGame>> ReadAgain(GameKeeper& keeper,
                                           std::string_view game_id, Uid uid) {
  const Caller admitted;
  absl::StatusOr<LockedGame> game =
      co_await keeper.Read(game_id, admitted, GameKeeper::Freshness::kCached);
  if (game.ok() ? game->state().setup->uid != uid
                : absl::IsNotFound(game.status())) {
    co_return Refuse(reason::kGameNotFound, "game ", game_id, " was deleted");
  }
  co_return game;
}

}  // namespace

Task<absl::Status> Watch::Start(std::optional<int64_t> after_version) {
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await keeper_.Read(game_id_, caller_));
  const int64_t version = after_version.value_or(game.state().version);
  CO_RETURN_IF_ERROR(CheckVersionReached(game.state(), version));
  uid_ = game.state().setup->uid;
  owes_current_ = !after_version.has_value();
  if (version == game.state().version) {
    state_ = game.log().Snapshot();
  } else if (version > 0) {
    state_ = std::make_shared<const GameState>(game.log().StateAt(version));
  }
  co_return absl::OkStatus();
}

Task<absl::StatusOr<std::optional<Watch::Update>>> Watch::Next() {
  if (std::exchange(owes_current_, false))
    co_return Update{std::nullopt, state_};
  if (state_ != nullptr && state_->result_is_final) co_return std::nullopt;

  CO_ASSIGN_OR_RETURN(std::optional<Update> update, co_await Fetch());
  while (!update) {
    CO_RETURN_IF_ERROR(co_await subscription_.Changed());
    CO_ASSIGN_OR_RETURN(update, co_await Fetch());
  }
  CO_RETURN_IF_ERROR(co_await subscription_.StepAside());
  if (update->state == nullptr) {
    auto next = std::make_shared<GameState>(*state_);
    // Only a store that has lost commits can change the past under a cursor.
    if (!Apply(*update->event, *next)) {
      co_return StoreFailure(
          absl::DataLossError("the game's past has changed"));
    }
    update->state = std::move(next);
  }
  state_ = update->state;
  co_return update;
}

Task<absl::StatusOr<std::optional<Watch::Update>>> Watch::Fetch() {
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await ReadAgain(keeper_, game_id_, uid_));
  const int64_t version = state_ == nullptr ? 1 : state_->version + 1;
  if (version > game.state().version) co_return std::nullopt;
  Update update = {game.log().EventAt(version)};
  if (version == game.state().version) {
    update.state = game.log().Snapshot();
  } else if (version == 1) {
    update.state = std::make_shared<const GameState>(game.log().StateAt(1));
  }
  co_return update;
}

Task<absl::StatusOr<LockedGame>> AwaitPerson(GameKeeper& keeper,
                                             Subscriptions& subscriptions,
                                             std::string_view game_id, Uid uid,
                                             Caller& caller) {
  Subscriptions::Subscription subscription(subscriptions, game_id, caller);
  while (true) {
    {
      absl::StatusOr<LockedGame> game =
          co_await ReadAgain(keeper, game_id, uid);
      if (!game.ok() || !game->state().BotToMove()) co_return game;
    }
    CO_RETURN_IF_ERROR(co_await subscription.Changed());
  }
}

}  // namespace tictactoe
