#include "service/live/following/games_watch.h"

#include <ranges>
#include <utility>

#include "base/status_macros.h"
#include "service/async/clock.h"

namespace tictactoe {

GamesWatch::GamesWatch(GameKeeper& keeper, PageReader& pages, Changes& changes,
                       RecentStates& states, Uptime& uptime,
                       const Request& request, Caller& caller)
    : keeper_(keeper),
      pages_(pages),
      states_(states),
      uptime_(uptime),
      report_deadlines_(request.report_deadlines),
      report_deletions_(request.report_deletions),
      rechecks_(report_deadlines_ || (report_deletions_ && caller.grant)),
      caller_(caller),
      waiter_(changes, GamesTopic({request.player_id, request.label}), caller),
      follower_(changes.followed_games(),
                {request.player_id, request.label, rechecks_}),
      query_{
          .player_id = request.player_id, .label = request.label, .limit = 50} {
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
    CO_ASSIGN_OR_RETURN(std::optional<Update> update,
                        co_await UpdateFor(*change));
    if (change->last) given_.erase(change->log_end.uid);
    CO_RETURN_IF_ERROR(co_await waiter_.StepAside());
    if (update) co_return *std::move(update);
  }
}

bool GamesWatch::IsNews(const GameState& state) {
  if (!rechecks_) return true;
  const std::optional<Allowance> clock =
      report_deadlines_ ? uptime_.ClockOf(state) : std::nullopt;
  const std::pair shown = {state.version, clock.value_or(Allowance()).deadline};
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
  const Caller server;
  const absl::StatusOr<LockedGame> game =
      co_await keeper_.Read(listed.game_id, server);
  if (!game.ok() && !absl::IsNotFound(game.status())) co_return game.status();
  const bool open =
      game.ok() && game->state().setup->uid == uid &&
      !game->state().result_is_final &&
      (query_.player_id.empty() || game->state().SeatOf(query_.player_id));
  co_return follower_.Found(
      uid, open ? std::optional(game->state().version) : std::nullopt);
}

// It gives exactly that version. A later one would be sent twice, since its
// notice is still to come. A player who leaves gets that version and no other.
Task<absl::StatusOr<std::optional<GamesWatch::Update>>> GamesWatch::UpdateFor(
    const Change& change) {
  const std::optional<Grant>& grant = caller_.grant;
  if (grant) CO_RETURN_IF_ERROR(co_await keeper_.access().Admit(*grant));
  using enum GameKeeper::Freshness;
  const Caller server;
  // A token must meet the revocations that notices have told of.
  for (const auto freshness : {grant ? kHeard : kCached, kCurrent}) {
    absl::StatusOr<LockedGame> game =
        co_await keeper_.Read(change.game_id, server, freshness);
    if (absl::IsNotFound(game.status())) break;
    if (!game.ok()) co_return game.status();
    const LogEnd found = game->log().log_end();
    if (found.uid != change.log_end.uid ||
        found.version < change.log_end.version)
      continue;
    if (grant && !keeper_.access().Check(*grant, game->log()).ok()) {
      given_.erase(found.uid);
      co_return std::nullopt;
    }
    Update update = {.hidden = caller_.HiddenIn(game->state())};
    const bool own_event =
        grant && PlayerOf(game->log().EventAt(change.log_end.version),
                          game->state()) == grant->player_id;
    update.state =
        co_await states_.At(*std::move(game), change.log_end.version);
    const bool after_leaving = grant && !own_event && !grant->spectator() &&
                               !update.state->SeatOf(grant->player_id);
    if (after_leaving || !IsNews(*update.state)) co_return std::nullopt;
    co_return update;
  }
  co_return Deletion(change);
}

// A token hears only of a game that it was given, and that was still open to
// it.
std::optional<GamesWatch::Update> GamesWatch::Deletion(const Change& change) {
  const std::optional<Grant>& grant = caller_.grant;
  if (!change.last || !report_deletions_ ||
      (grant && !(given_.contains(change.log_end.uid) &&
                  keeper_.access().Check(*grant, change.label).ok())))
    return std::nullopt;
  return Update{.deleted_game_id = change.game_id};
}

}  // namespace tictactoe
