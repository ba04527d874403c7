#include "service/live/quick_match/quick_match.h"

#include <algorithm>
#include <array>
#include <coroutine>
#include <optional>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "service/live/log/claims.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

Task<absl::StatusOr<Seated>> Repeat(GameKeeper& keeper,
                                    std::string_view game_id,
                                    std::string_view pool,
                                    const Caller& caller) {
  CO_ASSIGN_OR_RETURN(const LockedGame game,
                      co_await keeper.Read(game_id, caller));
  if (PoolOf(game.state().settings()) != pool) {
    co_return Refuse(reason::kRequestIdReused,
                     "this request_id was used with other settings, in game ",
                     game_id);
  }
  CO_RETURN_IF_ERROR(co_await keeper.Confirm());
  co_return Seated{game.state(), /*repeated=*/true};
}

Task<absl::StatusOr<Seated>> Try(GameKeeper& keeper, const std::string& pool,
                                 const GameSetup& setup,
                                 std::string_view request_id,
                                 const Caller& caller) {
  const std::string& player_id = setup.settings.players[0].id;
  const std::string ticket = TicketOf(player_id, request_id);
  const std::array claims = {ticket, pool, SpentName(ticket)};
  CO_ASSIGN_OR_RETURN(const auto holders, co_await keeper.Holders(claims));
  if (!holders[2].empty()) co_return AlreadyDeleted(reason::kGameNotFound);
  if (!holders[0].empty())
    co_return co_await Repeat(keeper, holders[0], pool, caller);

  const Command join = {player_id, action::Join{.quick = true}, request_id};
  CO_ASSIGN_OR_RETURN(
      const GameKeeper::Written written,
      co_await (holders[1].empty() ? keeper.Create(setup, request_id, caller)
                                   : keeper.Write(holders[1], join, caller)));
  co_return Seated{written.game.state(), written.repeated};
}

// The game that was found has filled, ended or gone since, or a claim was
// taken.
bool LostARace(const absl::Status& status) {
  return absl::IsAborted(status) ||
         (absl::IsNotFound(status) && !status.GetPayload("deleted")) ||
         ReasonOf(status) == reason::kGameFull.name ||
         ReasonOf(status) == reason::kGameOver.name;
}

}  // namespace

struct QuickMatch::Request {
  const std::string& player_id() const { return setup.settings.players[0].id; }

  GameSetup setup;
  std::string_view request_id;
  const Caller& caller;
  bool may_group = true;
  std::coroutine_handle<> coroutine;
  std::vector<Request*> group;  // In order of arrival, with this one last.
  std::optional<absl::StatusOr<Seated>> result;  // Of its group's write.
};

Task<absl::StatusOr<Seated>> QuickMatch::Seat(GameSetup setup,
                                              std::string_view request_id,
                                              const Caller& caller) {
  setup.quick = true;
  const std::string pool = PoolOf(setup.settings);
  Request request = {std::move(setup), request_id, caller};
  while (true) {
    co_await Suspend([&](std::coroutine_handle<> self) {
      request.coroutine = self;
      Enter(pool, request);
    });
    if (!request.group.empty()) co_await SeatGroup(request);
    if (!request.result) break;
    if (!absl::IsAborted(request.result->status()))
      co_return *std::move(request.result);
    // One of the group's requests was a retry, so each goes by itself.
    request.may_group = false;
    request.result.reset();
  }
  absl::StatusOr<Seated> seated = co_await SeatAlone(pool, request);
  PassTurn(pool);
  co_return seated;
}

void QuickMatch::Enter(const std::string& pool, Request& request) {
  {
    MutexLock lock(mu_);
    const auto [entry, has_turn] = lines_.try_emplace(pool);
    if (!has_turn) {
      Line& line = entry->second;
      line.push_back(&request);
      std::vector<Request*> group;
      for (Request* const one : line) {
        if (one->may_group && !one->caller.gone &&
            std::ranges::count(group, one->player_id(), &Request::player_id) ==
                0)
          group.push_back(one);
      }
      // No group was complete before, so a complete one ends with this request.
      if (group.size() < request.setup.settings.players.size()) return;
      for (Request* const one : group) line.remove(one);
      request.group = std::move(group);
    }
  }
  Resume(request.coroutine);
}

void QuickMatch::PassTurn(const std::string& pool) {
  std::coroutine_handle<> next;
  {
    MutexLock lock(mu_);
    const auto line = lines_.find(pool);
    if (line->second.empty()) return lines_.erase(line);
    next = line->second.front()->coroutine;
    line->second.pop_front();
  }
  Resume(next);
}

Task<> QuickMatch::SeatGroup(Request& last) {
  const std::vector<Request*> group = std::exchange(last.group, {});
  std::vector<Command> joins;
  for (const Request* const one : std::span(group).subspan(1))
    joins.push_back(
        {one->player_id(), action::Join{.quick = true}, one->request_id});
  const absl::StatusOr<LockedGame> game =
      co_await keeper_.CreateFull(group[0]->setup, group[0]->request_id, joins);
  // Each is answered as if the players had come one after another.
  for (int64_t version = 1; Request* const one : group) {
    if (game.ok()) {
      one->result =
          Seated{game->log().HistoryTo(version++).Replay(), /*repeated=*/false};
    } else {
      one->result = game.status();
    }
    if (one != &last) Resume(one->coroutine);
  }
}

Task<absl::StatusOr<Seated>> QuickMatch::SeatAlone(const std::string& pool,
                                                   const Request& request) {
  // The tries run out only if a claim in the store has outlived its game.
  for (int tries = 1000; tries > 0; --tries) {
    if (request.caller.gone) co_return CallerGone();
    absl::StatusOr<Seated> result = co_await Try(
        keeper_, pool, request.setup, request.request_id, request.caller);
    if (!LostARace(result.status())) co_return result;
  }
  co_return StoreFailure(absl::UnavailableError(
      "the waiting game can neither be joined nor replaced"));
}

}  // namespace tictactoe
