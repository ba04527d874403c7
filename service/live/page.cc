#include "service/live/page.h"

#include "absl/log/log.h"
#include "service/live/game_log.h"
#include "service/referee/refusal.h"

namespace tictactoe {

Task<absl::StatusOr<Page>> ReadPage(Store& store, ListQuery query) {
  // One more than the page tells whether there is another.
  ++query.limit;
  absl::StatusOr<std::vector<StoredGame>> listed = co_await store.List(query);
  if (!listed.ok()) co_return StoreFailure(listed.status());
  Page page;
  if (std::ssize(*listed) == query.limit) {
    listed->pop_back();
    page.next = listed->back().key;
  }
  for (const StoredGame& stored : *listed) {
    const absl::StatusOr<GameLog> log = GameLog::Replay(stored);
    if (log.ok()) {
      page.games.push_back(log->state());
    } else if (absl::IsUnimplemented(log.status())) {
      // Another server can show the whole page.
      co_return StoreFailure(log.status());
    } else {
      LOG_EVERY_N_SEC(ERROR, 10) << log.status().message();
    }
  }
  co_return page;
}

}  // namespace tictactoe
