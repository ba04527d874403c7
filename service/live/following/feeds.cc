#include "service/live/following/feeds.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/status_macros.h"
#include "service/async/clock.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

bool IsWorthGiving(const Results& page) { return !page.games.empty(); }

bool IsWorthGiving(const EventPage& page) {
  return !page.entries().empty() || !page.caught_up();
}

}  // namespace

template <typename Page, typename Query>
Task<absl::StatusOr<Page>> Feeds::Await(Query query, std::string topic,
                                        absl::Duration wait, Caller& caller) {
  const absl::Time until = SteadyNow() + wait;
  std::optional<Changes::Waiter> waiter;
  if (wait > absl::ZeroDuration())
    waiter.emplace(changes_, std::move(topic), caller);
  while (true) {
    CO_ASSIGN_OR_RETURN(Page page, co_await ReadNow(query, caller));
    if (!waiter || IsWorthGiving(page) || SteadyNow() >= until) co_return page;
    CO_RETURN_IF_ERROR(co_await waiter->Woken(until - SteadyNow()));
  }
}

Task<absl::StatusOr<Results>> Feeds::Read(FeedQuery query, absl::Duration wait,
                                          Caller& caller) {
  std::string topic = ResultsTopic(query.label);
  return Await<Results>(std::move(query), std::move(topic), wait, caller);
}

Task<absl::StatusOr<EventPage>> Feeds::Read(EventQuery query,
                                            absl::Duration wait,
                                            Caller& caller) {
  std::string topic = EventsTopic(query.label);
  return Await<EventPage>(std::move(query), std::move(topic), wait, caller);
}

Task<absl::StatusOr<Results>> Feeds::ReadNow(FeedQuery& query,
                                             const Caller& caller) {
  CO_ASSIGN_OR_RETURN(Results results, co_await pages_.Read(query, caller));
  if (results.full || !store_.shared()) co_return results;
  const absl::Status numbered = co_await Number();
  const int room = query.limit - static_cast<int>(results.games.size());
  absl::StatusOr<Results> rest =
      numbered.ok() ? co_await pages_.Read(
                          FeedQuery{query.label, results.end, room}, caller)
                    : numbered;
  if (results.games.empty()) co_return rest;
  // Return the results that we have. The next call will report the error.
  if (!rest.ok()) co_return results;
  std::ranges::move(rest->games, std::back_inserter(results.games));
  results.end = rest->end;
  co_return results;
}

Task<absl::StatusOr<EventPage>> Feeds::ReadNow(EventQuery& query,
                                               const Caller& caller) {
  EventPage page(query);
  CO_RETURN_IF_ERROR(co_await page.Choose(store_));
  if (page.caught_up() && store_.shared()) {
    absl::Status rest = co_await Number();
    if (rest.ok()) rest = co_await page.Choose(store_);
    if (page.entries().empty()) CO_RETURN_IF_ERROR(rest);
    if (!rest.ok()) page.MoreMayFollow();
  }
  query.after = page.end();
  if (page.entries().empty()) co_return page;
  co_await AsyncLock::Acquire(events_turn_);
  const absl::Cleanup release = [this] { events_turn_.Release(); };
  if (caller.gone) co_return CallerGone();
  CO_RETURN_IF_ERROR(co_await page.Load(store_));
  co_await events_thread_.Enter();
  co_return page;
}

Task<absl::StatusOr<FeedPlace>> Feeds::End() {
  CO_RETURN_IF_ERROR(co_await Number());
  const absl::StatusOr<FeedPart> part = co_await store_.ReadFeed({}, 0);
  if (!part.ok()) co_return StoreFailure(part.status());
  co_return part->newest;
}

Task<absl::Status> Feeds::Number() {
  const absl::Status numbered = co_await store_.NumberFeed();
  co_return numbered.ok() ? numbered : StoreFailure(numbered);
}

}  // namespace tictactoe
