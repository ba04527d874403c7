#include "service/live/following/games_watch.h"

#include <ranges>
#include <utility>

#include "base/status_macros.h"
#include "service/async/clock.h"

namespace tictactoe {

GamesWatch::GamesWatch(GameKeeper& keeper, PageReader& pages, Changes& changes,
                       RecentStates& states, Uptime& uptime,
                       const FollowedGames::Filter& filter,
                       bool report_deletions, Caller& caller)
    : keeper_(keeper),
      pages_(pages),
      states_(states),
      uptime_(uptime),
      report_deadlines_(filter.with_outages),
      report_deletions_(report_deletions),
      caller_(caller),
      waiter_(changes, GamesTopic(filter), caller),
      follower_(changes.followed_games(), filter),
      query_{
          .player_id = filter.player_id, .label = filter.label, .limit = 50} {
  std::erase_if(query_.phases, IsFinal);
}

Task<absl::StatusOr<GamesWatch::Update>> GamesWatch::Next(
    absl::Duration heartbeat) {
  const absl::Time beat = SteadyNow() + heartbeat;
  while (true) {
    std::optional<Change> change;
    if (!listed_.empty()) {
      CO_ASSIGN_OR_RETURN(change, co_await Open(std::move(listed_.back())));
      listed_.pop_back();
    } else if (!all_listed_) {
      CO_RETURN_IF_ERROR(co_await ListMore());
    } else if (!std::exchange(caught_up_, true)) {
      co_return Update{.caught_up = true};
    } else {
      CO_ASSIGN_OR_RETURN(change, follower_.Next());
      if (!change && SteadyNow() >= beat) {
        CO_RETURN_IF_ERROR(waiter_.MayGoOn());
        co_return Update();
      }
      if (!change)
        CO_RETURN_IF_ERROR(co_await waiter_.Woken(beat - SteadyNow()));
    }
    if (!change) continue;
    CO_ASSIGN_OR_RETURN(auto state, co_await StateAfter(*change));
    CO_RETURN_IF_ERROR(co_await waiter_.StepAside());
    const bool news = state != nullptr && IsNews(*state);
    if (change->last) given_.erase(change->log_end.uid);
    if (news) co_return Update{std::move(state)};
    if (state == nullptr && change->last && report_deletions_)
      co_return Update{.deleted_game_id = std::move(change->game_id)};
  }
}

bool GamesWatch::IsNews(const GameState& state) {
  if (!report_deadlines_) return true;
  const std::pair shown = {
      state.version, uptime_.ClockOf(state).value_or(Allowance()).deadline};
  return std::exchange(given_[state.setup->uid], shown) != shown;
}

// Keeps only the ids, as the reader may stop at any of them.
Task<absl::Status> GamesWatch::ListMore() {
  CO_ASSIGN_OR_RETURN(const Page page, co_await pages_.Read(query_, caller_));
  for (const GameState& game : std::views::reverse(page.games))
    listed_.push_back({game.setup->game_id, {game.setup->uid}});
  all_listed_ = !page.next;
  if (page.next) query_.after = *page.next;
  co_return absl::OkStatus();
}

Task<absl::StatusOr<std::optional<GamesWatch::Change>>> GamesWatch::Open(
    Change listed) {
  const Uid uid = listed.log_end.uid;
  follower_.Expect(listed.game_id, uid);
  const absl::StatusOr<LockedGame> game =
      co_await keeper_.Read(listed.game_id, caller_);
  if (!game.ok() && !absl::IsNotFound(game.status())) co_return game.status();
  const bool open =
      game.ok() && game->state().setup->uid == uid &&
      !game->state().result_is_final &&
      (query_.player_id.empty() || game->state().SeatOf(query_.player_id));
  co_return follower_.Found(
      uid, open ? std::optional(game->state().version) : std::nullopt);
}

// It gives exactly that version. A later one would be sent twice, since its
// notice is still to come.
Task<absl::StatusOr<std::shared_ptr<const GameState>>> GamesWatch::StateAfter(
    const Change& change) {
  for (const auto freshness :
       {GameKeeper::Freshness::kCached, GameKeeper::Freshness::kCurrent}) {
    absl::StatusOr<LockedGame> game =
        co_await keeper_.Read(change.game_id, caller_, freshness);
    if (absl::IsNotFound(game.status())) break;
    if (!game.ok()) co_return game.status();
    const LogEnd found = game->log().log_end();
    if (found.uid == change.log_end.uid &&
        found.version >= change.log_end.version)
      co_return co_await states_.At(*std::move(game), change.log_end.version);
  }
  co_return nullptr;
}

}  // namespace tictactoe
