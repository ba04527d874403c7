#include "service/live/following/feeds.h"

#include <algorithm>
#include <iterator>

#include "base/status_macros.h"
#include "service/async/clock.h"
#include "service/referee/refusal.h"

namespace tictactoe {

Task<absl::StatusOr<Results>> Feeds::Read(const FeedQuery& query,
                                          absl::Duration wait, Caller& caller) {
  if (wait == absl::ZeroDuration()) co_return co_await ReadNow(query, caller);
  const absl::Time until = SteadyNow() + wait;
  Changes::Waiter waiter(changes_, ResultsTopic(query.label), caller);
  while (true) {
    CO_ASSIGN_OR_RETURN(Results results, co_await ReadNow(query, caller));
    if (!results.games.empty() || SteadyNow() >= until) co_return results;
    CO_RETURN_IF_ERROR(co_await waiter.Woken(until - SteadyNow()));
  }
}

Task<absl::StatusOr<Results>> Feeds::ReadNow(const FeedQuery& query,
                                             const Caller& caller) {
  CO_ASSIGN_OR_RETURN(Results results, co_await pages_.Read(query, caller));
  if (results.full || !store_.shared()) co_return results;
  const absl::Status numbered = co_await store_.NumberFeed();
  const int room = query.limit - static_cast<int>(results.games.size());
  absl::StatusOr<Results> rest =
      numbered.ok() ? co_await pages_.Read(
                          FeedQuery{query.label, results.end, room}, caller)
                    : StoreFailure(numbered);
  if (results.games.empty()) co_return rest;
  // Return the results that we have. The next call will report the error.
  if (!rest.ok()) co_return results;
  std::ranges::move(rest->games, std::back_inserter(results.games));
  results.end = rest->end;
  co_return results;
}

}  // namespace tictactoe
